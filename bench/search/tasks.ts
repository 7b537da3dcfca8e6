// Tasks that ask where a change belongs, and how a search's answers to them are scored.
import { readFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "../../src/base/hash";
import type { Hit } from "../../src/index/search/request";

export interface ChangedFunction {
  file: string;
  name: string;
  startLine: number;
  endLine: number;
}

export interface Task {
  id: string;
  issue: string;
  files: string[];
  functions: ChangedFunction[];
}

export interface Outcome {
  fileFirst: boolean;
  filesInFive: boolean;
  /** Absent where no function changed, or only files were ranked. */
  functionsInTen?: boolean;
}

export type Result = Pick<Hit, "path" | "startLine" | "endLine">;

/** A result that is longer than a function by more lines than this does not name it. */
const maxExtraLines = 40;

/** About half of any set. Weights are chosen on the others. */
export function isHeldOut({ id }: Pick<Task, "id">) {
  return parseInt(sha256(id)[0]!, 16) % 2 === 1;
}

export function names(result: Result, { file, startLine, endLine }: ChangedFunction) {
  const overlaps = result.path === file && result.startLine <= endLine && result.endLine >= startLine;
  return overlaps && result.endLine - result.startLine <= endLine - startLine + maxExtraLines;
}

export function scoreFiles(task: Task, files: string[]): Outcome {
  const firstFive = [...new Set(files)].slice(0, 5);
  return {
    fileFirst: task.files.includes(firstFive[0]!),
    filesInFive: task.files.every((file) => firstFive.includes(file)),
  };
}

export function scoreResults(task: Task, results: Result[]): Outcome {
  const isFound = (changed: ChangedFunction) => results.slice(0, 10).some((result) => names(result, changed));
  return {
    ...scoreFiles(
      task,
      results.map((result) => result.path),
    ),
    functionsInTen: task.functions.length ? task.functions.every(isFound) : undefined,
  };
}

const plainWords = (text: string) =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z]{2,}/g) ?? [];

/** Ranks whole files by plain BM25. */
export function bm25OverFiles(root: string, paths: string[]) {
  const holders = new Map<string, number>();
  const files = paths.map((file) => {
    const words = plainWords(`${file} ${readFileSync(path.join(root, file), "utf8")}`);
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const word of counts.keys()) holders.set(word, (holders.get(word) ?? 0) + 1);
    return { file, counts, length: words.length };
  });
  const meanLength = files.reduce((sum, { length }) => sum + length, 0) / files.length;
  return (query: string) => {
    const asked = plainWords(query);
    const scored = files.map(({ file, counts, length }) => {
      const score = asked.reduce((sum, word) => {
        const [count, held] = [counts.get(word) ?? 0, holders.get(word) ?? 0];
        const idf = Math.log(1 + (files.length - held + 0.5) / (held + 0.5));
        return sum + (idf * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / meanLength));
      }, 0);
      return { file, score };
    });
    return scored.sort((a, b) => b.score - a.score).map(({ file }) => file);
  };
}
