import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const debugPython = defineSetting({
  key: "debug.python",
  schema: z.string(),
  default: "",
  description:
    "The Python that the agent debugs with. When empty: the project's virtual environment, then the one on PATH.",
  scope: "machine",
});

export const debugTimeout = defineSetting({
  key: "debug.timeout",
  schema: z.number().int().min(100).max(600_000),
  default: 30_000,
  description:
    "How long a debugger tool waits for the program to stop before it answers that it is still running, in milliseconds.",
  scope: "window",
});

export const offerExplanation = defineSetting({
  key: "debug.offerExplanation",
  schema: z.boolean(),
  default: true,
  description: 'Offer "Ask CodeBuddy why" when your own debug session stops on an exception.',
  scope: "window",
});
