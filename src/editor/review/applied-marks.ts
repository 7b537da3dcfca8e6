import * as vscode from "vscode";
import { count } from "../../base/words";
import type { OpenHunk, Reviews } from "../../services/changes/reviews";
import { fileOf } from "./documents";

const SETTLE_MS = 150;
const MAX_HOVER_LINES = 40;

/** Marks the changes that were applied without review, each with Keep and Undo above it. */
export class AppliedMarks implements vscode.Disposable {
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  private readonly added = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("diffEditor.insertedLineBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.addedForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  private readonly removed = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: new vscode.ThemeColor("editorGutter.deletedBackground"),
    borderStyle: "solid",
    borderWidth: "1px 0 0 0",
  });
  private readonly parts: vscode.Disposable;
  private readonly marked = new WeakSet<vscode.TextDocument>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly reviews: Reviews) {
    this.parts = vscode.Disposable.from(
      this.lensesChanged,
      this.added,
      this.removed,
      vscode.languages.registerCodeLensProvider(
        { scheme: "file" },
        {
          onDidChangeCodeLenses: this.lensesChanged.event,
          provideCodeLenses: (document) => this.hunksIn(document).flatMap((hunk) => lensesFor(document, hunk)),
        },
      ),
      vscode.window.onDidChangeVisibleTextEditors(() => this.decorate()),
      // A change that leaves a document clean is a reload, which may bring an edit in.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === "file" && (this.marked.has(document) || !document.isDirty)) this.refresh();
      }),
    );
    this.refresh();
  }

  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.decorate();
      this.lensesChanged.fire();
    }, SETTLE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.parts.dispose();
  }

  private hunksIn(document: vscode.TextDocument): OpenHunk[] {
    const file = fileOf(document);
    try {
      return file ? this.reviews.openHunks(file, () => document.getText()) : [];
    } catch {
      // Undo data that cannot be read is reported by the next edit, not on each keystroke.
      return [];
    }
  }

  private decorate(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const hunks = this.hunksIn(document);
      if (hunks.length) this.marked.add(document);
      const changes = hunks.flatMap((hunk) => hunk.changes);
      const mark = ({ start, end, removed }: OpenHunk["changes"][number]): vscode.DecorationOptions => ({
        range: document.validateRange(new vscode.Range(start, 0, Math.max(start, end - 1), Number.MAX_SAFE_INTEGER)),
        hoverMessage: removed.length ? describeRemoved(removed, document.languageId) : undefined,
      });
      editor.setDecorations(this.added, changes.filter(({ start, end }) => end > start).map(mark));
      editor.setDecorations(this.removed, changes.filter(({ start, end }) => end === start).map(mark));
    }
  }
}

function describeRemoved(lines: string[], language: string): vscode.MarkdownString {
  return new vscode.MarkdownString()
    .appendText(`CodeBuddy removed ${count(lines.length, "line")}:`)
    .appendCodeblock(lines.slice(0, MAX_HOVER_LINES).join("\n").replaceAll("```", "`\u200b``"), language);
}

function lensesFor(document: vscode.TextDocument, { changeSetId, hunkId, path, changes }: OpenHunk): vscode.CodeLens[] {
  const { range } = document.lineAt(Math.min(changes[0]!.start, document.lineCount - 1));
  const lens = (title: string, name: string, second: string): vscode.CodeLens =>
    new vscode.CodeLens(range, { title, command: `codebuddy.review.${name}`, arguments: [changeSetId, second] });
  return [
    lens("$(check) Keep", "keepHunk", hunkId),
    lens("$(discard) Undo", "undoHunk", hunkId),
    lens("Show diff", "openDiff", path),
  ];
}
