import { count, shorten, some } from "../../base/words";
import type { FileDiff, Hunk } from "./hunks";

const MAX_PREVIEW = 8000;

/** `Edited src/a.ts (+2 -1)`, and how the edit was read. */
export function describeChange(diff: FileDiff, hunks: Hunk[], notes: string[], dryRun = false): string {
  const verbs = dryRun
    ? { create: "Would create", modify: "Would edit", delete: "Would delete", move: "Would move" }
    : { create: "Created", modify: "Edited", delete: "Deleted", move: "Moved" };
  const { added, removed } = diff.totals(hunks);
  const subject = diff.source ? `${diff.source.name} to ${diff.name}` : diff.name;
  const size = added + removed ? ` (+${added} -${removed})` : "";
  return `${verbs[diff.kind]} ${subject}${size}${notes.length ? `: ${[...new Set(notes)].join("; ")}` : ""}.`;
}

/** Quotes a line of each rejected hunk, since the model does not know how its edit was cut up. */
export function describeRejection(diff: FileDiff, hunks: Hunk[]): string {
  if (hunks.length === diff.hunks.length) return `The user rejected the change to ${diff.name}.`;
  const quotes = hunks.map((hunk) => {
    const lines = diff.lines(hunk).filter(({ text }) => text.trim());
    const line = lines.find(({ sign }) => sign === "+") ?? lines.find(({ sign }) => sign === "-");
    return `  at line ${hunk.oldStart + 1}${line ? `: ${line.sign} ${shorten(line.text.trim(), 100)}` : ""}`;
  });
  return `The user rejected ${hunks.length} of ${count(diff.hunks.length, "hunk")} in ${diff.name}:\n${some(quotes, 10, "\n")}`;
}

export function preview(diffs: FileDiff[]): string {
  const text = diffs.map((diff) => diff.unified()).join("");
  if (text.length <= MAX_PREVIEW) return text.trimEnd();
  return `${shorten(text, MAX_PREVIEW)}\n[${count(text.length - MAX_PREVIEW, "more character")} of the diff not shown]`;
}
