import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const offerToUpdateCallers = defineSetting({
  key: "finishChange.offer",
  schema: z.boolean(),
  default: true,
  description: 'When you change a signature or rename a route, show "Update N callers" above it.',
  scope: "window",
});
