import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const languageServers = defineSetting({
  key: "language.servers",
  schema: z.array(
    z.object({
      command: z.string().min(1),
      args: z.array(z.string()).default([]),
      extensions: z.array(z.string().min(1)).min(1).describe('The files that it serves, such as [".py"].'),
      languageId: z.string().optional(),
      initializationOptions: z.record(z.string(), z.unknown()).optional(),
    }),
  ),
  default: [],
  description:
    'Language servers to start for languages that have no extension installed, such as `{"command": "pyright-langserver", "args": ["--stdio"], "extensions": [".py"]}`.',
  scope: "machine",
});

export const languageTimeout = defineSetting({
  key: "language.timeout",
  schema: z.number().int().min(1).max(600_000),
  default: 60_000,
  description: "How long a language tool waits for a language server, in milliseconds.",
  scope: "window",
});

export const editCheckTimeout = defineSetting({
  key: "language.editCheckTimeout",
  schema: z.number().int().min(0).max(600_000),
  default: 4000,
  description:
    "How long to wait for a language server, before and again after an edit, to tell the agent which errors the edit brought in. In milliseconds; 0 turns the check off. On the command line, a server that is starting gets five times as long.",
  scope: "window",
});
