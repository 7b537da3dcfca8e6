import type { ProjectFiles } from "../../../languages/shared/facts";
import { readSource } from "../tree/source-text";
import type { FactsStore } from "./facts-store";
import type { FileRecords } from "./files";

/** The stored project as a resolver sees it. */
export function storedFiles(root: string, files: FileRecords, store: FactsStore): ProjectFiles {
  return {
    // Sorted, so that a resolver's choices cannot rest on the order in which files were added.
    paths: () => [...files.keys()].sort(),
    has: (file) => files.has(file),
    facts: (file) => {
      const known = files.get(file);
      return known && !known.skipped ? store.facts(known.id) : undefined;
    },
    readConfig: (file) =>
      files.get(file)?.skipped === "oversized" || !files.has(file) ? undefined : readSource(root, file),
  };
}
