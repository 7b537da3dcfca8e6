import { diffLines } from "../../services/changes/text/lines";

/** Where each line of one version of a file is in another. Lines count from 1; a changed line gives the nearest. */
export function lineMap(from: string[], to: string[]): (line: number) => { line: number; isSame: boolean } {
  const changes = diffLines(from, to);
  return (line) => {
    const change = changes.findLast(({ oldStart }) => oldStart < line);
    if (!change) return { line, isSame: true };
    if (line > change.oldEnd) return { line: line + change.newEnd - change.oldEnd, isSame: true };
    return { line: Math.min(change.newStart + line - change.oldStart, change.newEnd), isSame: false };
  };
}
