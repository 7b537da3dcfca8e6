import { z } from "zod";
import { patchedPaths, patchToEdits } from "../../services/changes/text/patch";
import { defineTool } from "../tool";
import { renamed } from "../translation";
import { dryRun, propose, type EditContext } from "./proposal";

export const patch = defineTool({
  name: "patch",
  group: "edit",
  effect: "edit",
  description: "Apply a unified diff to one or more files, all or nothing. Hunks are found by their context lines.",
  input: z.object({ diff: z.string().min(1), dryRun }),
  display: { icon: "diff", label: "Patch", subject: ({ diff }) => patchedPaths(diff).join(", ") },
  paths: ({ diff }) => patchedPaths(diff),
  aliases: ["apply_patch"],
  translate: (args) => renamed(args, { input: "diff", patch: "diff", patchText: "diff" }),
  forms: {
    codex: [
      {
        name: "apply_patch",
        description:
          "Add, update, move and delete files, all or nothing, with a patch from *** Begin Patch to *** End Patch.",
        input: z.object({ input: z.string() }),
      },
    ],
  },
  run: ({ diff, dryRun }, context: EditContext) => propose("Apply a patch", patchToEdits(diff), context, dryRun),
});
