import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../../../base/errors";
import { languageOf } from "../../../languages";
import { readSource } from "../tree/source-text";
import type { ParsedFile } from "./parse-file";

/** Where SCIP indexers write by default. It is usually git-ignored, so it is looked for by name. */
export const scipName = "index.scip";

export function scipStamp(root: string): string {
  const stats = statSync(root + path.sep + scipName, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.size} ${stats.mtimeMs}` : "";
}

/** Adds facts to a file that no language reads, if the index has it. */
export type ScipFacts = (file: ParsedFile) => ParsedFile;

export async function loadScip(root: string): Promise<{ withFacts?: ScipFacts; problem?: string }> {
  if (!scipStamp(root)) return {};
  const { ScipIndex } = await import("../../../languages/shared/scip/facts");
  try {
    const file = path.join(root, scipName);
    const { mtimeMs } = statSync(file);
    const index = new ScipIndex(readFileSync(file), (it) => !languageOf(it));
    return {
      withFacts(parsed) {
        const source = index.has(parsed.path) ? readSource(root, parsed.path) : undefined;
        if (source === undefined) return parsed;
        const json = JSON.stringify(index.factsOf(parsed.path, source, parsed.mtime > mtimeMs));
        return { ...parsed, skipped: undefined, words: undefined, json };
      },
    };
  } catch (error) {
    return {
      problem: `${scipName} could not be read (${messageOf(error)}), so it is not used. Run its indexer again, or delete it.`,
    };
  }
}
