import { some } from "../../base/words";
import type { Index } from "../../index/process/contract";
import { isCodeFile } from "../../languages";
import type { FileEdit } from "../../services/changes/contract";
import type { ToolContext } from "../tool";

const maxFilesAsked = 50;

/**
 * Notes who imports the files that a change set moves or deletes, while the graph still knows. What it gives is told
 * the paths that changed, and names the importers that were left as they were.
 */
export async function watchImporters(
  edits: FileEdit[],
  { index, workspace, signal }: ToolContext<{ index: Index }>,
): Promise<(changed: string[]) => string[]> {
  const leaving = edits
    .filter(({ kind, path }) => (kind === "move" || kind === "delete") && isCodeFile(path))
    .slice(0, maxFilesAsked);
  const known = await Promise.all(
    leaving.map(async ({ path }) => {
      const filePath = workspace.display(workspace.absolute(path));
      // A file that the index cannot speak of may still be moved.
      const answer = await index
        .call("imports", { filePath, direction: "inbound", limit: 200, offset: 0 }, { paths: [filePath], signal })
        .catch(() => undefined);
      return { filePath, importers: answer?.result.results ?? [] };
    }),
  );
  return (changed) =>
    known.flatMap(({ filePath, importers }) => {
      const places = importers.filter(({ path }) => !changed.includes(path)).map(({ path, line }) => `${path}:${line}`);
      return changed.includes(filePath) && places.length
        ? [`${filePath} is gone, but is still imported at ${some(places, 20)}.`]
        : [];
    });
}
