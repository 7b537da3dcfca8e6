import type { Node } from "web-tree-sitter";
import { ToolError } from "../../../base/errors";
import { shorten } from "../../../base/words";
import { languageOf } from "../../../languages";
import { languages } from "../../../languages/registry";
import type { Language } from "../../../languages/shared/language";
import { withTree } from "../../../languages/shared/syntax/parsers";
import type { Rewritten } from "../contract";
import { refuseElision } from "../text/elision";
import {
  applyChanges,
  applySplices,
  diffLines,
  keepFinalNewline,
  keepLineEndings,
  linesWithEndings,
  toLineFeeds,
} from "../text/lines";
import { DeclarationEditor, type SyntaxEdit } from "./declaration-editor";
import { errorLines, findDeclaration } from "./declarations";

/** Edits a declaration by its name. Also gives that name, unqualified, and its line before the edit. */
export async function editSyntax(
  real: string,
  edit: SyntaxEdit,
  file: string,
): Promise<Rewritten & { name: string; line: number }> {
  const grammar = languageOf(file);
  if (!grammar?.grammar)
    throw new ToolError(`There is no grammar for ${file}.`, {
      advice: { model: `Use edit_file. Grammars: ${languages.flatMap((it) => (it.grammar ? it.id : [])).join(", ")}.` },
    });
  const text = toLineFeeds(real);
  const newBody = toLineFeeds(edit.newBody ?? "")
    .replace(/^\s*\n/, "")
    .trimEnd();
  const literals = await literalLines(grammar, newBody);
  const { attempts, errors, ...target } = await withTree(grammar, text, ({ rootNode }) => {
    const declaration = findDeclaration(rootNode, edit, file);
    return {
      attempts: new DeclarationEditor(text, rootNode, declaration, literals).attempts({ ...edit, newBody }),
      errors: errorLines(rootNode),
      name: declaration.name.text,
      line: declaration.name.startPosition.row + 1,
    };
  });

  let failure = "";
  for (const { splices, confirms, notes } of attempts) {
    const result = applySplices(text, splices);
    const [broken, fits] = await withTree(
      grammar,
      result,
      ({ rootNode }) => [problemLines(grammar, rootNode), confirms?.(rootNode) ?? true] as const,
    );
    if (fits && broken.length <= errors.length) {
      refuseElision(text, result, file);
      return { ...target, text: keepLineEndings(real, keepFinalNewline(text, result)), notes };
    }
    const line = broken.find((number) => !errors.includes(number)) ?? target.line;
    failure = `${line}|${shorten(result.split("\n")[line - 1] ?? "", 160)}`;
  }
  throw new ToolError(`${file} would no longer parse, so nothing was changed. The error is at:\n${failure}`);
}

/** The Python grammar lets an empty block through. */
export function problemLines(grammar: Language, root: Node): number[] {
  const blocks = grammar.id === "python" ? root.descendantsOfType("block") : [];
  const empty = blocks.filter((block) => block.namedChildren.every(({ type }) => type === "comment"));
  return [...errorLines(root), ...empty.map((block) => block.parent!.startPosition.row + 1)];
}

/** `edited`, with those of a formatter's changes that lie within the lines that the edit changed. */
export async function formatChangedLines(
  before: string,
  edited: string,
  format: (lines: { start: number; end: number }) => Promise<string | undefined>,
): Promise<string> {
  const lines = linesWithEndings(edited);
  const changes = diffLines(linesWithEndings(before), lines);
  const [start, end] = [changes[0]?.newStart ?? 0, changes.at(-1)?.newEnd ?? 0];
  const formatted = end > start ? await format({ start: start + 1, end }) : undefined;
  if (formatted === undefined) return edited;
  const wanted = linesWithEndings(keepLineEndings(edited, keepFinalNewline(edited, formatted)));
  const all = diffLines(lines, wanted);
  const within = all.filter(({ oldStart, oldEnd }) => oldStart >= start && oldEnd <= end);
  // Half of a reflow that crosses the edge would change the code.
  const code = (text: string): string => text.replace(/[^\w{}[\]]/g, "");
  const result = applyChanges(lines, wanted, within);
  return within.length === all.length || code(result) === code(edited) ? result : edited;
}

/** The lines, from 0, that begin inside a string, whose indentation is data. A docstring's is not. */
function literalLines(grammar: Language, code: string): Promise<Set<number>> {
  return withTree(grammar, code, ({ rootNode }) => {
    const rows = new Set<number>();
    const visit = (node: Node): void => {
      if (node.startPosition.row === node.endPosition.row) return;
      if (!/string|heredoc_body|text_block/.test(node.type)) return node.namedChildren.forEach(visit);
      if (grammar.id === "python" && node.parent?.type === "expression_statement") return;
      for (let row = node.startPosition.row + 1; row <= node.endPosition.row; row++) rows.add(row);
    };
    visit(rootNode);
    return rows;
  });
}
