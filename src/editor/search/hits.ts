import * as vscode from "vscode";
import type { Core } from "../../app/core";
import type { Hit, SearchRequest } from "../../index/search/request";
import { uriOf } from "../host/uris";

export interface WorkspaceResults {
  hits: Hit[];
  notes: string[];
}

/** Asks what the tools ask, of every folder in the workspace, and merges the answers by score. */
export async function searchWorkspace(
  { index, workspace }: Core,
  request: SearchRequest,
  signal: AbortSignal,
): Promise<WorkspaceResults> {
  const found: WorkspaceResults = { hits: [], notes: [] };
  for (const { path: root } of workspace.roots) {
    const { result, notes } = await index.call("searchChunks", request, { target: { root }, signal });
    found.hits.push(...result.results);
    found.notes.push(...result.notes, ...notes);
  }
  const hits = found.hits.sort((a, b) => b.score - a.score).slice(0, request.limit);
  return { hits, notes: [...new Set(found.notes)] };
}

const icons: Record<Hit["chunkType"], string> = {
  function: "symbol-method",
  class: "symbol-class",
  interface: "symbol-interface",
  enum: "symbol-enum",
  type: "symbol-interface",
  variable: "symbol-variable",
  block: "code",
  section: "book",
  test: "beaker",
  test_setup: "beaker",
  document: "file",
};

export function iconOf({ chunkType }: Hit): vscode.ThemeIcon {
  return new vscode.ThemeIcon(icons[chunkType]);
}

export function nameOf({ chunkType, name, symbolId, path }: Hit): string {
  return (chunkType === "section" ? name : symbolId) ?? path.slice(path.lastIndexOf("/") + 1);
}

export function locationOf({ workspace }: Core, { path, startLine, endLine }: Hit): vscode.Location {
  const lines = new vscode.Range(startLine - 1, 0, endLine - 1, 0);
  return new vscode.Location(uriOf(workspace.absolute(path)), lines);
}
