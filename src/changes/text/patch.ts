import { ToolError } from "../../base/errors";
import type { FileEdit, Rewritten } from "../contract";
import { refuseElision } from "./elision";
import { endingNear, endingOf, keepLineEndings, linesWithEndings, withoutEnding } from "./lines";
import { describeNearest } from "./nearest";
import { parsePatch, type FilePatch, type PatchHunk } from "./patch-parser";
import { indentLike } from "./replace";

/** The edits that a multi-file diff stands for. */
export function patchToEdits(diff: string): FileEdit[] {
  return parsePatch(diff).flatMap(toEdits);
}

function toEdits({ from, to, hunks }: FilePatch): FileEdit[] {
  if (!from) {
    const text = hunks.flatMap(({ after }) => after.map((line) => `${line}\n`)).join("");
    return [{ kind: "create", path: to!, text: hunks.at(-1)?.finalNewline === false ? withoutEnding(text) : text }];
  }
  const update = (text: string): Rewritten => {
    const patched = applyHunks(text, hunks, from);
    if (!to && patched.text.trim()) {
      throw new ToolError(`The diff deletes ${from}, which has lines that the diff does not show. Read it again.`);
    }
    return patched;
  };
  const edits: FileEdit[] = hunks.length ? [{ kind: "update", path: from, update }] : [];
  if (!to) edits.push({ kind: "delete", path: from });
  else if (to !== from) edits.push({ kind: "move", path: from, to });
  return edits;
}

/** Hunks are found by their text. A line number only chooses between places that match equally well. */
function applyHunks(text: string, hunks: PatchHunk[], name: string): Rewritten {
  const lines = linesWithEndings(text);
  const bare = lines.map(withoutEnding);
  const notes: string[] = [];
  const placed: { start: number; hunk: PatchHunk; replacement: string[] }[] = [];
  let drift = 0;
  for (const [index, hunk] of hunks.entries()) {
    const which = `Hunk ${index + 1} of ${name}`;
    refuseElision(hunk.before.join("\n"), hunk.after.join("\n"), name);
    let places = placesOf(hunk, bare, (line) => line).map((start) => ({ start, replacement: hunk.after }));
    if (places.length === 0) {
      notes.push("matched with other indentation, and the file's is kept");
      places = placesOf(hunk, bare, (line) => line.trimStart()).flatMap((start) => {
        const replacement = indentLike(hunk.before, bare.slice(start, start + hunk.before.length), hunk.after, bare);
        return replacement ? { start, replacement } : [];
      });
    }
    if (places.length === 0)
      throw new ToolError(`${which} does not match, so nothing was changed. ${describeNearest(lines, hunk.before)}`);
    const place = places.length === 1 ? places[0] : choose(places, hunk, drift, bare);
    if (!place) {
      const where = places
        .slice(0, 8)
        .map(({ start }) => start + 1)
        .join(", ");
      throw new ToolError(`${which} matches at lines ${where}, so nothing was changed. Give it more context lines.`);
    }
    if (hunk.start !== undefined) drift = place.start - hunk.start;
    if (drift) notes.push("hunks were placed by their text, as the line numbers were off");
    placed.push({ ...place, hunk });
  }

  placed.sort((a, b) => a.start - b.start);
  const result: string[][] = [];
  let at = 0;
  for (const { start, hunk, replacement } of placed) {
    // Neighbouring hunks may repeat each other's context.
    const shared = Math.max(0, at - start);
    const isContext = (line: string, index: number): boolean =>
      line === replacement[index] && line === withoutEnding(result.at(-1)!.at(index - shared) ?? "");
    if (!bare.slice(start, at).every(isContext) || shared > hunk.before.length) {
      throw new ToolError(`Two hunks of ${name} overlap at line ${start + 1}, so nothing was changed. Join them.`);
    }
    const old = lines.slice(start + shared, start + hunk.before.length).join("");
    const fresh = replacement
      .slice(shared)
      .map((line) => `${line}\n`)
      .join("");
    result.push(lines.slice(at, start), linesWithEndings(keepLineEndings(old, fresh, endingNear(lines, start))));
    at = start + hunk.before.length;
  }
  const all = [...result, lines.slice(at)].flat();
  const closed = all.map((line, index) => (endingOf(line) ? line : line + endingNear(all, index))).join("");
  const stated = at >= lines.length ? placed.at(-1)?.hunk.finalNewline : undefined;
  const finalNewline = stated ?? (!text || endingOf(text) !== "");
  return { text: finalNewline ? closed : withoutEnding(closed), notes };
}

function placesOf(hunk: PatchHunk, lines: string[], key: (line: string) => string): number[] {
  if (hunk.before.length === 0) return [Math.min(hunk.start ?? lines.length, lines.length)];
  const [keys, wanted] = [lines.map(key), hunk.before.map(key)];
  return [...keys.keys()].filter((start) => wanted.every((line, offset) => keys[start + offset] === line));
}

function choose<Place extends { start: number }>(
  places: Place[],
  hunk: PatchHunk,
  drift: number,
  lines: string[],
): Place | undefined {
  const at = (line: number): Place | undefined => places.find(({ start }) => start === line);
  const numbered = hunk.start === undefined ? undefined : (at(hunk.start + drift) ?? at(hunk.start));
  if (numbered || !hunk.heading) return numbered;
  const headings = lines.flatMap((line, index) => (line.trim().startsWith(hunk.heading) ? index : []));
  return headings.length === 1 ? places.find(({ start }) => start >= headings[0]!) : undefined;
}
