import { z } from "zod";
import { defineTool } from "../tool";
import { objectsIn, renamed } from "../translation";
import { dryRun, modeOf, propose, toFileEdit, type EditContext } from "./proposal";

const replaceDescription = "Replace text that occurs once in a file.";
const replacement = { file_path: z.string(), old_string: z.string(), new_string: z.string() };
const wholeFile = {
  description: "Create a file, or overwrite one that you have read.",
  input: z.object({ file_path: z.string(), content: z.string() }),
};

function ownNames({ expected_replacements: expected, ...args }: Record<string, unknown>): Record<string, unknown> {
  return {
    ...(Number(expected) > 1 && { replaceAll: true }),
    ...renamed(args, {
      ...{ old_string: "search", oldString: "search", old_str: "search", oldText: "search" },
      ...{ new_string: "replace", newString: "replace", new_str: "replace", newText: "replace" },
      ...{ allow_multiple: "replaceAll", file_text: "content" },
    }),
  };
}

export const editFile = defineTool({
  name: "edit_file",
  group: "edit",
  effect: "edit",
  core: true,
  coreArgs: ["filePath", "content", "search", "replace", "replaceAll", "edits"],
  description: "Replace unique text in a file (several places with edits), or create or overwrite it with content.",
  input: z.object({
    filePath: z.string().min(1),
    mode: z.enum(["overwrite", "replace"]).optional().describe("Follows from the other arguments"),
    content: z.string().optional(),
    search: z.string().optional(),
    replace: z.string().optional(),
    replaceAll: z.boolean().optional(),
    edits: z
      .array(z.strictObject({ search: z.string(), replace: z.string(), replaceAll: z.boolean().optional() }))
      .optional(),
    verbatim: z.boolean().optional().describe("Do not adapt line endings, indentation and final newline to the file"),
    dryRun,
  }),
  display: { icon: "edit", label: "Edit", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  aliases: ["edit", "multiedit", "replace", "str_replace", "write", "write_file"],
  translate: ({ edits, ...args }) => ({ ...ownNames(args), edits: objectsIn(edits)?.map(ownNames) ?? edits }),
  forms: {
    claude: [
      {
        name: "Edit",
        description: replaceDescription,
        input: z.object({ ...replacement, replace_all: z.boolean().optional() }),
      },
      { name: "Write", ...wholeFile },
    ],
    codex: [],
    gemini: [
      {
        name: "replace",
        description: replaceDescription,
        input: z.object({ ...replacement, allow_multiple: z.boolean().optional() }),
      },
      { name: "write_file", ...wholeFile },
    ],
  },
  run: ({ dryRun, ...edit }, context: EditContext) =>
    propose(`${modeOf(edit) === "replace" ? "Edit" : "Write"} ${edit.filePath}`, [toFileEdit(edit)], context, dryRun),
});
