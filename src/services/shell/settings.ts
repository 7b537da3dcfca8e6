import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const shellPath = defineSetting({
  key: "terminal.shell",
  schema: z.string(),
  default: "",
  description: "The shell that runs the agent's commands. Empty means your `SHELL`, or PowerShell on Windows.",
  scope: "machine",
});

export const commandTimeout = defineSetting({
  key: "terminal.timeout",
  schema: z.number().int().min(1).max(86_400_000),
  default: 120_000,
  description: "Milliseconds after which a command is stopped, unless the agent asks for longer or starts it as a job.",
  scope: "window",
});

export const passedVariables = defineSetting({
  key: "sandbox.passVariables",
  schema: z.array(z.string().min(1)),
  default: [],
  description:
    "Variables that hold credentials are kept from commands that run unasked in mode `auto`. Name those that they need, such as `NPM_TOKEN`.",
  scope: "machine",
});
