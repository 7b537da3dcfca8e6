import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const verifyTurns = defineSetting({
  key: "verify.turns",
  schema: z.boolean(),
  default: true,
  description:
    "When the agent says that it is done, run the tests that reach its change and hand a breakage back. In the `ask` mode, offer a button.",
  scope: "window",
});

export const turnBudget = defineSetting({
  key: "verify.timeout",
  schema: z.number().int().min(1).max(86_400_000),
  default: 180_000,
  description: "Milliseconds that the check at the end of a turn may take.",
  scope: "window",
});
