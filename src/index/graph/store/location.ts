import path from "node:path";
import { projectDataFolder } from "../../../workspace/paths";

/** Holds only what can be made again from the project's files. */
export function indexFolderOf(dataHome: string, root: string): string {
  return path.join(projectDataFolder(dataHome, root), "index");
}

/** A log of what a user gave, such as traces. It lies beside the index, so that a rebuild leaves it alone. */
export function recordsFileOf({ dataHome, root }: { dataHome: string; root: string }, name: string): string {
  return path.join(projectDataFolder(dataHome, root), "analysis", `${name}.jsonl`);
}

export function graphFileIn(indexFolder: string): string {
  return path.join(indexFolder, "graph.db");
}

/** Written after each update, so that a list of projects needs no database opened. */
export function summaryFileIn(indexFolder: string): string {
  return path.join(indexFolder, "summary.json");
}

export interface IndexSummary {
  files: number;
  indexedAt: string;
}
