import { z } from "zod";
import { shorten } from "../../base/words";
import { toFileEdits } from "../../services/lsp/file-edits";
import { planRename } from "../../services/lsp/rename";
import { dryRun, propose } from "../edit/proposal";
import { defineTool } from "../tool";
import { filePath, target, type EditingContext } from "./arguments";

export const rename = defineTool({
  name: "rename",
  group: "language",
  effect: "edit",
  description: "Rename a symbol and all its uses across the workspace, by the language server.",
  input: z.object({
    filePath,
    ...target,
    newName: z
      .string()
      .regex(/^[^\s\d.,;()[\]{}"=][^\s.,;()[\]{}"=]*$/, "must be one name, without spaces or punctuation"),
    dryRun,
  }),
  display: {
    icon: "replace-all",
    label: "Rename",
    subject: ({ symbol, filePath, newName }) => `${symbol ?? filePath} to ${newName}`,
  },
  paths: ({ filePath }) => [filePath],
  async run({ filePath, newName, dryRun, ...target }, context: EditingContext) {
    const { language, workspace, signal } = context;
    const file = workspace.resolve(filePath, "write").absolute;
    const plan = await planRename({ file, target, newName }, language, workspace, signal);
    const edits = await toFileEdits(plan.changes, language, workspace);
    if (!edits.length) return `It is already named ${newName}.`;
    const { text, data, isError } = await propose(`Rename ${plan.oldName} to ${newName}`, edits, context, dryRun);
    const untouched = plan.untouched.map((path) => workspace.display(path));
    const note = `\nThe word ${plan.oldName} is also in ${shorten(untouched.join(", "), 300)}, where the language server sees no use of this symbol.`;
    return { text: untouched.length ? text + note : text, data: { ...data, untouched }, isError };
  },
});
