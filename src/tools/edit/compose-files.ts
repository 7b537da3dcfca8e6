import { z } from "zod";
import { defineTool } from "../tool";
import { dryRun, propose, toFileEdit, type EditContext } from "./proposal";

export const composeFiles = defineTool({
  name: "compose_files",
  group: "edit",
  effect: "edit",
  description: "Edit, create, delete and move several files as one change: in order, with one review, all or nothing.",
  input: z.object({
    label: z.string().min(1).describe("What the change does, for the user"),
    edits: z
      .array(
        z.strictObject({
          filePath: z.string().min(1),
          mode: z.enum(["overwrite", "replace", "delete", "move"]).optional().describe("Needed only for delete"),
          content: z.string().optional(),
          search: z.string().optional(),
          replace: z.string().optional(),
          replaceAll: z.boolean().optional(),
          to: z.string().optional().describe("The new path, for move"),
        }),
      )
      .min(1),
    dryRun,
  }),
  display: { icon: "edit", label: "Edit files", subject: ({ label }) => label },
  paths: ({ edits }) => edits.flatMap((edit) => [edit.filePath, edit.to]),
  run: ({ label, edits, dryRun }, context: EditContext) => propose(label, edits.map(toFileEdit), context, dryRun),
});
