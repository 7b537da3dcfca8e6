import { z } from "zod";
import { ToolError } from "../../base/errors";
import { applyTextEdits, indentationOf } from "../../services/lsp/text-edits";
import { dryRun, propose } from "../edit/proposal";
import { defineTool } from "../tool";
import { filePath, type EditingContext } from "./arguments";

export const format = defineTool({
  name: "format",
  group: "language",
  effect: "edit",
  description: "Format a file with its language's formatter.",
  input: z.object({ filePath, dryRun }),
  display: { icon: "list-flat", label: "Format", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  async run({ filePath, dryRun }, context: EditingContext) {
    const { language, workspace, signal } = context;
    const { absolute, display } = workspace.resolve(filePath, "write");
    const { base, edits } = await language.use(absolute, signal, async (document) => {
      const base = (await language.read(absolute)) ?? "";
      return { base, edits: await document.format(base, indentationOf(base)) };
    });
    if (!edits)
      throw new ToolError(
        `The language server for ${display} has no formatter. Run the project's own formatter as a command.`,
      );
    const formatted = applyTextEdits(base, edits);
    if (formatted === base) return `Formatting changes nothing in ${display}.`;
    return propose(`Format ${display}`, [{ kind: "write", path: display, text: formatted, base }], context, dryRun);
  },
});
