import { ToolError } from "../../../base/errors";
import { foldLookalikes } from "../../../base/lookalikes";
import { escapeRegExp } from "../../../base/regexp";
import type { FileEdit, Rewritten } from "../contract";
import { refuseElision } from "./elision";
import { endingNear, endingOf, keepLineEndings, linesWithEndings, withoutEnding } from "./lines";
import { describeNearest } from "./nearest";
import { parsePatch, type FilePatch, type PatchHunk } from "./patch-parser";
import { indentLike } from "./replace";

/** The files that a diff names. One that cannot be read names none. */
export function patchedPaths(diff: string): string[] {
  try {
    return [...new Set(parsePatch(diff).flatMap(({ from, to }) => [from, to].filter((path) => path !== undefined)))];
  } catch {
    return [];
  }
}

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
      throw new ToolError(`The diff deletes ${from}, which has lines that the diff does not show.`, {
        advice: { model: "Read it again." },
      });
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
    const previous = placed.at(-1);
    const cursor = previous ? previous.start + previous.hunk.before.length : 0;
    const anchor = hunk.start === undefined ? findAnchor(hunk, bare, previous?.start ?? 0, which) : undefined;
    const { places, note } = hunk.before.length
      ? matchesOf(hunk, bare)
      : { places: [{ start: insertionPoint(hunk, anchor, bare, previous), replacement: hunk.after }] };
    if (note) notes.push(note);
    if (places.length === 0)
      throw new ToolError(`${which} does not match, so nothing was changed.`, {
        advice: { model: describeNearest(lines, hunk.before) },
      });
    const place = choose(places, hunk, { drift, anchor, cursor, lines: bare });
    if (!place && anchor !== undefined && places.every(({ start }) => start < anchor))
      throw new ToolError(
        `${which} matches only above its @@ line, at line ${places[0]!.start + 1}, so nothing was changed.`,
      );
    if (!place) {
      const where = places
        .slice(0, 8)
        .map(({ start }) => start + 1)
        .join(", ");
      throw new ToolError(`${which} matches at lines ${where}, so nothing was changed.`, {
        advice: { model: "Give it more context lines." },
      });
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
      throw new ToolError(`Two hunks of ${name} overlap at line ${start + 1}, so nothing was changed.`, {
        advice: { model: "Join them." },
      });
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

interface Match {
  start: number;
  replacement: string[];
}

/** Ways to compare lines, strictest first. */
const comparisons: { key(line: string): string; note?: string }[] = [
  { key: (line) => line },
  {
    key: (line) => foldLookalikes(line).normalize().trimEnd(),
    note: "matched with other spaces, quotes or dashes, and the file's are kept",
  },
  {
    key: (line) => foldLookalikes(line).normalize().trim(),
    note: "matched with other indentation, and the file's is kept",
  },
];

function matchesOf({ before, after }: PatchHunk, lines: string[]): { places: Match[]; note?: string } {
  for (const { key, note } of comparisons) {
    const [keys, wanted] = [lines.map(key), before.map(key)];
    const starts = [...keys.keys()].filter((start) => wanted.every((line, offset) => keys[start + offset] === line));
    const places = starts.flatMap((start) => {
      const replacement = note ? indentLike(before, lines.slice(start, start + before.length), after, lines) : after;
      return replacement ? { start, replacement } : [];
    });
    if (places.length) return { places, note };
  }
  return { places: [] };
}

/**
 * The line of a hunk's innermost anchor, each being looked for below the one before. A hunk with lines of its own can
 * do without an anchor that is not there; one that only adds cannot.
 */
function findAnchor({ anchors, before }: PatchHunk, lines: string[], from: number, which: string): number | undefined {
  const plain = lines.map((line) => foldLookalikes(line).trim());
  let found: number | undefined;
  for (const anchor of anchors.map(foldLookalikes)) {
    // `def go` is the start of `def go(self):`, and not of `def gone():`.
    const partial = new RegExp(`(^|\\s)${escapeRegExp(anchor)}${/\w$/.test(anchor) ? "(?!\\w)" : ""}`);
    const below = (isMatch: (line: string) => boolean): number[] =>
      plain.flatMap((line, at) => (at > (found ?? -1) && isMatch(line) ? at : []));
    const exact = below((line) => line === anchor);
    const all = exact.length ? exact : below((line) => partial.test(line));
    const candidates = found === undefined && all.some((at) => at >= from) ? all.filter((at) => at >= from) : all;
    const isUnclear = candidates.length > 1 && found === undefined && !from && anchors.length === 1;
    if (candidates.length && !isUnclear) found = candidates[0];
    else if (before.length) return undefined;
    else {
      const why = isUnclear ? `is at lines ${candidates.map((at) => at + 1).join(", ")}` : "is not in the file";
      throw new ToolError(`${which} adds lines after "${anchor}", which ${why}, so nothing was changed.`, {
        advice: { model: "Give it context lines." },
      });
    }
  }
  return found;
}

/** Where a hunk that only adds goes: by its line number, after its anchor or a hunk of context alone, or else at the end. */
function insertionPoint(
  hunk: PatchHunk,
  anchor: number | undefined,
  lines: string[],
  previous?: { start: number; hunk: PatchHunk },
): number {
  if (hunk.start !== undefined || hunk.isAtEnd) return Math.min(hunk.start ?? Infinity, lines.length);
  if (anchor !== undefined) return anchor + 1;
  const isContext = previous && previous.hunk.before.join("\n") === previous.hunk.after.join("\n");
  return isContext ? previous.start + previous.hunk.before.length : lines.length;
}

/** Undefined when the hunk does not say which of its matches it means. */
function choose(
  places: Match[],
  hunk: PatchHunk,
  { drift, anchor, cursor, lines }: { drift: number; anchor?: number; cursor: number; lines: string[] },
): Match | undefined {
  const at = (line: number): Match | undefined => places.find(({ start }) => start === line);
  const firstFrom = (line: number): Match | undefined => places.find(({ start }) => start + hunk.before.length > line);
  if (!hunk.before.length) return places[0];
  const last = hunk.isAtEnd ? at(lines.length - hunk.before.length) : undefined;
  if (last) return last;
  if (anchor !== undefined) return (cursor > anchor ? firstFrom(cursor) : undefined) ?? firstFrom(anchor);
  if (places.length === 1) return places[0];
  if (hunk.start === undefined) {
    // Hunks come in the file's order.
    const later = places.filter(({ start }) => start >= cursor);
    return later.length === 1 ? later[0] : undefined;
  }
  const headings = lines.flatMap((line, index) =>
    hunk.anchors[0] && line.trim().startsWith(hunk.anchors[0]) ? index : [],
  );
  return at(hunk.start + drift) ?? at(hunk.start) ?? (headings.length === 1 ? firstFrom(headings[0]!) : undefined);
}
