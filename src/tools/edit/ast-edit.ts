import { z } from "zod";
import { ArgumentError, messageOf, ToolError } from "../../base/errors";
import { some } from "../../base/words";
import type { UnresolvedUses } from "../../index/graph/queries/unresolved-text";
import type { Index } from "../../index/process/contract";
import type { Rewritten } from "../../services/changes/contract";
import type { SyntaxEdit } from "../../services/changes/structure/declaration-editor";
import type { WorkspacePath } from "../../workspace/workspace";
import { defineTool } from "../tool";
import { dryRun, propose, type EditContext } from "./proposal";

type Lines = { start: number; end: number };
type Context = EditContext<{
  index: Index;
  language: {
    formatText(file: WorkspacePath, text: string, lines: Lines, signal: AbortSignal): Promise<string | undefined>;
  };
}>;

export const astEdit = defineTool({
  name: "ast_edit",
  group: "edit",
  effect: "edit",
  description:
    "Edit a declaration by name: replace its body, insert code before or after it, delete it, or rename it within its file. Re-indents, and refuses a result that does not parse.",
  input: z.object({
    filePath: z.string().min(1),
    nodeType: z
      .string()
      .min(1)
      .describe("function, method, class, interface, struct, enum, type, variable, or a tree-sitter node type"),
    nodeName: z.string().min(1).describe("A name, or Class.method"),
    operation: z.enum(["replace", "insert_before", "insert_after", "delete", "rename"]).default("replace"),
    newBody: z.string().optional().describe("The new body or whole declaration, or the code to insert"),
    newName: z.string().optional(),
    line: z.int().min(1).optional().describe("Chooses between declarations of one name"),
    format: z.boolean().default(true),
    force: z.boolean().default(false).describe("Delete although it has callers"),
    dryRun,
  }),
  display: { icon: "edit", label: "Edit", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  aliases: ["bb_edit"],
  run({ filePath, format, force, dryRun, ...edit }, context: Context) {
    checkArguments(edit);
    const file = context.workspace.resolve(filePath, "write");
    const update = async (before: string): Promise<Rewritten> => {
      const { editSyntax, formatChangedLines } = await import("../../services/changes/structure/syntax-edit");
      const { text, notes = [], ...target } = await editSyntax(before, edit, file.display);
      if (edit.operation === "rename")
        return { text, notes: [...notes, ...(await callersElsewhere(file, target, context))] };
      if (edit.operation === "delete") return { text, notes: force ? [] : await protectCallers(file, target, context) };
      const formatter = (lines: Lines): Promise<string | undefined> =>
        context.language.formatText(file, text, lines, context.signal);
      return { text: format ? await formatChangedLines(before, text, formatter) : text, notes };
    };
    return propose(
      `Edit ${edit.nodeName} in ${filePath}`,
      [{ kind: "update", path: filePath, update }],
      context,
      dryRun,
    );
  },
});

function checkArguments(edit: SyntaxEdit): void {
  const needed = edit.operation === "delete" ? undefined : edit.operation === "rename" ? "newName" : "newBody";
  for (const name of ["newBody", "newName"] as const) {
    if (name === needed && edit[name] === undefined) throw new ToolError(`Operation ${edit.operation} needs ${name}.`);
    if (name !== needed && edit[name])
      throw new ArgumentError(`${name} does not belong to operation ${edit.operation}. Leave it out.`);
  }
  if (needed === "newName" && !/^[#$\p{ID_Start}_][$\p{ID_Continue}]*[?!]?$/u.test(edit.newName!)) {
    throw new ToolError(`newName "${edit.newName}" is not an identifier.`);
  }
}

type Target = { name: string; line: number };
type Place = { path: string; line: number };

const places = (callers: Place[]): string => some([...new Set(callers.map(({ path, line }) => `${path}:${line}`))]);

async function callersOf(
  file: WorkspacePath,
  target: Target,
  { index, signal }: Context,
): Promise<{ callers: Place[]; possible: Place[]; unresolved: UnresolvedUses }> {
  return (await index.call("callersOf", { path: file.display, ...target }, { paths: [file.display], signal })).result;
}

async function protectCallers(file: WorkspacePath, target: Target, context: Context): Promise<string[]> {
  const { callers, possible, unresolved } = await callersOf(file, target, context).catch((cause) => {
    context.signal.throwIfAborted();
    throw new ToolError(`The callers of ${target.name} could not be checked (${messageOf(cause)}).`, {
      cause,
      advice: { model: "Search for them, then set force." },
    });
  });
  if (callers.length) {
    throw new ToolError(`${target.name} is still called at ${places(callers)}, so it was not deleted.`, {
      advice: { model: "Change those first, or set force." },
    });
  }
  const unparsed = unresolved.uses.filter(({ reason }) => reason === "not parsed");
  if (unparsed.length) {
    throw new ToolError(
      `${target.name} is named in code that was not parsed, at ${places(unparsed)}, so it was not deleted. Check those, then set force.`,
    );
  }
  const doubtful = [...possible, ...unresolved.uses];
  return [
    ...(doubtful.length ? [`calls of the same name, which may have meant it, are at ${places(doubtful)}`] : []),
    ...(unresolved.implicit ? [`it may have been in use. ${unresolved.implicit.slice(0, -1)}`] : []),
  ];
}

async function callersElsewhere(file: WorkspacePath, target: Target, context: Context): Promise<string[]> {
  const found = await callersOf(file, target, context).catch(() => undefined);
  if (!found) return ["other files were not checked or changed"];
  const elsewhere = found.callers.filter(({ path }) => path !== file.display);
  return elsewhere.length
    ? [`callers at ${places(elsewhere)} still use the old name (the rename tool changes every file)`]
    : [];
}
