// What the diff review shows beside its hunks: the receipt's findings, and which hunks call each other.
import { linesOf } from "../../base/lines";
import { isCodeFile } from "../../languages";
import { extractFile } from "../../languages/extract-file";
import type { Definition } from "../../languages/shared/facts";
import { mentionsIn } from "../../languages/shared/mentions";
import { lineMap } from "../../index/insight/line-map";
import type { HunkCall, HunkFinding, HunkMarks, Receipt } from "../../protocol/receipt";
import type { ReviewHunk, ReviewSource } from "../../protocol/review";
import type { Reviews } from "../changes/reviews";

const holds = ({ newStart, newLines }: ReviewHunk, line: number): boolean =>
  newStart <= line && line < newStart + newLines;

/** `checkedText` gives a file as the receipt saw it. */
export function findingsByHunk(
  reviews: Reviews,
  source: ReviewSource,
  receipt: Receipt,
  checkedText: (path: string) => string | undefined,
): HunkMarks["findings"] {
  const found = reviews.view(source).files.flatMap(({ path, hunks }) => {
    const text = checkedText(path);
    const own = receipt.hunks.filter((finding) => finding.path === path);
    if (text === undefined || !own.length) return [];
    const toChecked = lineMap(linesOf(reviews.texts(source, path).after), linesOf(text));
    const findingsOf = ({ newStart, newLines }: ReviewHunk): HunkFinding[] => {
      const lines = Array.from({ length: newLines || 1 }, (_, at) => toChecked(newStart + at));
      // Lines that were edited again are not the ones that were tested.
      return own.filter(({ line, endLine }) =>
        lines.some((each) => each.isSame && line <= each.line && each.line <= Math.max(line, endLine)),
      );
    };
    return hunks.filter(({ state }) => state !== "rejected").map((hunk) => [hunk.id, findingsOf(hunk)] as const);
  });
  return Object.fromEntries(found);
}

/** The uses, on the new lines of one hunk, of a function or class whose definition another hunk writes. */
export async function callsBetweenHunks(reviews: Reviews, changeSetId: string): Promise<HunkCall[]> {
  const source = { kind: "changeSet", id: changeSetId } as const;
  const files = [];
  for (const { path, hunks, binary } of reviews.view(source).files) {
    if (binary || !isCodeFile(path)) continue;
    const { before, after } = reviews.texts(source, path);
    const { definitions } = await extractFile(path, after);
    const [was, lines] = [`\n${linesOf(before).join("\n")}\n`, linesOf(after)];
    const isEdited = ({ startLine, endLine }: Definition): boolean =>
      !was.includes(`\n${lines.slice(startLine - 1, endLine).join("\n")}\n`);
    files.push({ path, hunks, after, definitions, edited: definitions.filter(isEdited) });
  }
  const touches = ({ newStart, newLines }: ReviewHunk, { startLine, endLine, label }: Definition): boolean =>
    label === "Function" || label === "Method"
      ? newStart <= endLine && startLine < newStart + newLines
      : label === "Class" && newStart <= startLine && startLine < newStart + newLines;
  const written = Map.groupBy(
    files.flatMap(({ hunks, edited }) =>
      edited.flatMap((definition) =>
        hunks.filter((hunk) => !definition.isTest && touches(hunk, definition)).map((hunk) => ({ hunk, definition })),
      ),
    ),
    ({ definition }) => definition.name,
  );
  const calls = new Map<string, HunkCall>();
  for (const { path, hunks, after, definitions } of files) {
    for (const { word, line, kind } of mentionsIn(path, after)) {
      const from = written.has(word) && kind !== "string" && hunks.find((hunk) => holds(hunk, line));
      if (!from || definitions.some(({ name, nameLine }) => name === word && nameLine === line)) continue;
      const around = definitions.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
      const caller = around.findLast(({ label }) => label === "Function" || label === "Method") ?? around.at(-1);
      for (const { hunk, definition } of written.get(word)!) {
        if (hunk === from || definition === caller) continue;
        const names = { caller: caller?.symbolId ?? "(top level)", callee: definition.symbolId };
        const key = JSON.stringify([from.id, hunk.id, names]);
        if (!calls.has(key)) calls.set(key, { from: from.id, to: hunk.id, ...names, path, line });
      }
    }
  }
  return [...calls.values()];
}
