import { stat } from "node:fs/promises";
import type { Stats } from "node:fs";
import path from "node:path";
import { isMissing, ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import type { Workspace, WorkspacePath } from "../../workspace/workspace";
import { workspaceFiles } from "./ripgrep";

/** A path's facts, or an error with the files that were probably meant. */
export async function statOrSuggest(place: WorkspacePath, workspace: Workspace, signal: AbortSignal): Promise<Stats> {
  try {
    return await stat(place.absolute);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  const files = await workspaceFiles(workspace, signal);
  const name = path.posix.basename(place.display).toLowerCase();
  const sameName = files.filter((file) => path.posix.basename(file).toLowerCase() === name).slice(0, 3);
  const near = sameName.length ? sameName : similarNames(place.display, files, 3);
  const advice = near.length ? {} : { model: "Look for it with find_files." };
  throw new ToolError(`${place.display} does not exist.${didYouMean(near)}`, { advice });
}
