import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import type { Rewritten } from "../../services/changes/contract";
import { editNotebook } from "../../services/changes/structure/notebook";
import { defineTool } from "../tool";
import { renamed } from "../translation";
import { dryRun, propose, type EditContext } from "./proposal";

export const notebookEdit = defineTool({
  name: "notebook_edit",
  group: "edit",
  effect: "edit",
  description: "Replace, insert or delete one cell of a Jupyter notebook. Other cells and their outputs stay.",
  input: z.object({
    filePath: z.string().min(1),
    // A string that takes numbers too, since some providers reject a union.
    cell: z
      .preprocess((cell) => (typeof cell === "number" ? String(cell) : cell), z.string().min(1))
      .describe("Position from 1, or id. insert goes before it; one past the last appends"),
    operation: z.enum(["replace", "insert", "delete"]),
    after: z.boolean().optional().describe("insert goes after the cell"),
    cellType: z.enum(["code", "markdown", "raw"]).optional(),
    source: z.string().optional(),
    dryRun,
  }),
  display: { icon: "notebook", label: "Edit", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  aliases: ["notebookedit"],
  // Claude Code counts cells from 0.
  translate: ({ cell_number, ...args }, calledAs) => ({
    ...(calledAs === "notebookedit" && { operation: "replace", cell: Number(cell_number ?? 0) + 1 }),
    ...renamed(args, { cell_id: "cell", new_source: "source", edit_mode: "operation" }),
    ...(args.edit_mode === "insert" && args.cell_id !== undefined && { after: true }),
    ...(args.edit_mode === "delete" && { source: undefined, cell_type: undefined }),
  }),
  run({ filePath: path, dryRun, ...edit }, context: EditContext) {
    const { operation, source, cellType } = edit;
    if (operation === "delete" && (source || cellType)) {
      throw new ArgumentError(`${source ? "source" : "cellType"} does not belong to operation delete. Leave it out.`);
    }
    if (source === undefined && (operation === "insert" || (operation === "replace" && !cellType))) {
      throw new ToolError(`Operation ${operation} needs source.`);
    }
    const update = (text: string): Rewritten => editNotebook(text, edit, path);
    return propose(`Edit cell ${edit.cell} of ${path}`, [{ kind: "update", path, update }], context, dryRun);
  },
});
