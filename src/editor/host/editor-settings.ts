import * as vscode from "vscode";
import { z } from "zod";
import { configuredEncoding } from "../../base/text";
import type { Settings } from "../../host/settings";

export function createEditorSettings(log: vscode.LogOutputChannel): Settings {
  const section = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("codebuddy");
  const reported = new Set<string>();
  return {
    get(setting) {
      const value = section().get(setting.key);
      if (value === undefined) return setting.default;
      const parsed = setting.schema.safeParse(value);
      if (parsed.success) return parsed.data;
      const problem = `The setting codebuddy.${setting.key} is not valid, so its default is used. ${z.prettifyError(parsed.error)}`;
      if (!reported.has(problem)) log.warn(problem);
      reported.add(problem);
      return setting.default;
    },
    set: async (setting, value) => section().update(setting.key, value, vscode.ConfigurationTarget.Global),
    fileEncoding(file) {
      const uri = vscode.Uri.file(file);
      // An open document has the setting for its language, or what the user chose with Reopen with Encoding.
      const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
      return configuredEncoding(open?.encoding ?? vscode.workspace.getConfiguration("files", uri).get("encoding"));
    },
    onDidChange: (listener) =>
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("codebuddy") || change.affectsConfiguration("files.encoding")) listener();
      }),
  };
}
