import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const worktreeSetup = defineSetting({
  key: "worktree.setupCommand",
  schema: z.string(),
  default: "",
  description:
    "Runs in each new worktree, once you have confirmed it, such as `npm ci && cp ${workspaceFolder}/.env .`. `${workspaceFolder}` is your own checkout.",
  scope: "window",
});
