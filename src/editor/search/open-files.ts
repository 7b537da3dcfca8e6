import type * as vscode from "vscode";
import type { Core } from "../../app/core";
import { messageOf } from "../../base/errors";
import { stageNames } from "../../index/search/stage-names";
import { realPath } from "../../workspace/paths";
import { textTabs } from "../host/tabs";

/** While vectors are being made, tells the index which files are open, so that those get theirs first. */
export function embedOpenFilesFirst({ host, index, workspace }: Core): vscode.Disposable {
  const told = new Map<string, string>();
  return index.onProgress(({ root, progress }) => {
    if (progress?.step !== stageNames.embeddings) return;
    const paths = textTabs().flatMap(({ uri }) => {
      const found = workspace.locate(realPath(uri.fsPath));
      return found?.root.path === root ? found.relative : [];
    });
    const state = `${index.pid} ${paths.join("\n")}`;
    if (told.get(root) === state) return;
    told.set(root, state);
    index
      .call("embedFirst", { paths }, { target: { root }, signal: AbortSignal.timeout(60_000) })
      .catch((error: unknown) => host.log("warn", messageOf(error)));
  });
}
