import * as vscode from "vscode";

const scheme = "codebuddy-format";

/** Lets formatters see a text that is not in its file yet, without touching the file's buffer or opening a tab. */
export class Proposals {
  private readonly texts = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(scheme, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query),
  });

  async with<T>(original: vscode.Uri, text: string, work: (uri: vscode.Uri) => Promise<T>): Promise<T> {
    const id = crypto.randomUUID();
    this.texts.set(id, text);
    try {
      return await work((await vscode.workspace.openTextDocument(original.with({ scheme, query: id }))).uri);
    } finally {
      this.texts.delete(id);
    }
  }

  dispose(): void {
    this.provider.dispose();
  }
}
