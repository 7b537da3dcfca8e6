import { z } from "zod";
import { ToolError } from "../../base/errors";
import type { CodeAction } from "../../host/language";
import { toFileEdits } from "../../services/lsp/file-edits";
import { fromOneBased } from "../../services/lsp/target";
import { comparePositions } from "../../services/lsp/text-edits";
import { dryRun, propose } from "../edit/proposal";
import { defineTool } from "../tool";
import { filePath, position, type EditingContext } from "./arguments";

function list(actions: CodeAction[]): string {
  return (
    actions.map(({ title, kind }) => `- ${title}${kind ? ` [${kind}]` : ""}`).join("\n") ||
    "There are no code actions for that range."
  );
}

function choose(actions: CodeAction[], wanted: string): CodeAction {
  const near = actions.filter(({ title }) => title.toLowerCase().includes(wanted.toLowerCase()));
  const chosen = near.find(({ title }) => title === wanted) ?? (near.length === 1 ? near[0] : undefined);
  if (!chosen)
    throw new ToolError(
      `${near.length ? "Several actions match" : "No action matches"} "${wanted}".\n${list(near.length ? near : actions)}`,
    );
  return chosen;
}

export const codeactions = defineTool({
  name: "codeactions",
  group: "language",
  effect: "read",
  effectOf: ({ apply }) => (apply ? "edit" : "read"),
  live: true,
  description: "List the quick fixes and refactorings for a range, or apply one.",
  input: z.object({
    filePath,
    range: z
      .strictObject({ start: position, end: position.optional() })
      .describe("Counted from 1; without end, to the line's end"),
    apply: z.string().min(1).optional().describe("A title from the list"),
    dryRun,
  }),
  display: { icon: "lightbulb-autofix", label: "Code actions", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  async run({ filePath, range, apply, dryRun }, context: EditingContext) {
    const { language, workspace, signal } = context;
    const file = workspace.resolve(filePath, apply ? "write" : "read");
    const result = await language.use(file.absolute, signal, async (document) => {
      const start = fromOneBased(document.text, range.start);
      const end = fromOneBased(document.text, range.end ?? { line: range.start.line, character: Infinity });
      if (comparePositions(start, end) > 0) throw new ToolError("The range ends before it starts.");
      const actions = await document.codeActions({ start, end });
      if (!apply) return actions;
      const action = choose(actions, apply);
      return { title: action.title, steps: await action.changes() };
    });
    if (Array.isArray(result))
      return { text: list(result), data: { actions: result.map(({ title, kind }) => ({ title, kind })) } };
    if (!result.steps)
      throw new ToolError(`"${result.title}" acts by itself, so it cannot be reviewed or undone.`, {
        advice: { model: "Make the change with edit_file." },
      });
    const edits = await toFileEdits(result.steps, language, workspace);
    if (!edits.length) return `"${result.title}" changes nothing.`;
    return propose(result.title, edits, context, dryRun);
  },
});
