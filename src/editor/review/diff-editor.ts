import path from "node:path";
import * as vscode from "vscode";
import type { Reviews } from "../../services/changes/reviews";
import type { ReviewSource } from "../../protocol/review";

const SCHEME = "codebuddy-review";

/** Shows one file of a review in the editor's own diff view. Both sides come from the undo store and are read-only. */
export class DiffEditor implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly registration: vscode.Disposable;

  constructor(reviewsOf: (source: ReviewSource) => Promise<Reviews>) {
    this.registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.changed.event,
      async provideTextDocumentContent(uri) {
        const { side, ...source } = JSON.parse(uri.query) as ReviewSource & { side: "before" | "after" };
        return (await reviewsOf(source)).texts(source, uri.path.slice(1))[side];
      },
    });
  }

  async open(source: ReviewSource, file: string): Promise<void> {
    const sides = ["before", "after"].map((side) =>
      vscode.Uri.from({ scheme: SCHEME, path: `/${file}`, query: JSON.stringify({ ...source, side }) }),
    );
    // A conversation's sum may have grown since it was last opened.
    for (const uri of sides) this.changed.fire(uri);
    await vscode.commands.executeCommand("vscode.diff", ...sides, `${path.posix.basename(file)} (CodeBuddy's change)`);
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
