import * as vscode from "vscode";
import { messageOf } from "../../base/errors";
import { pathsIn } from "../../index/process/references";
import {
  exportGraph,
  focusChanged,
  followCursor,
  graphOutdated,
  loadFocus,
  loadGraph,
  openCode,
  type GraphFocus,
  type GraphQuestion,
  type GraphView,
  type PanelGraph,
} from "../../protocol/graph";
import { realPath } from "../../workspace/paths";
import type { EditorApp } from "../app";
import { uriOf } from "../host/uris";
import { PageChannel } from "../webview/page-channel";
import { onDidChangeFile, onDidMoveHead } from "./file-changes";
import { MovedSubjects } from "./moved-subjects";
import { savedFileOf, subjectAtCursor } from "./saved-file";

export const graphViewType = "codebuddy.graph";

/** The graph's webview. There is one, beside the code. */
export class GraphPanel implements vscode.WebviewPanelSerializer, vscode.Disposable {
  readonly channel: PageChannel;
  private panel?: vscode.WebviewPanel;
  private focus: GraphFocus = {};
  private readonly subjects: MovedSubjects;
  private follows = false;
  /** The file that the panel opened last, until the user moves the cursor. That opening is not followed. */
  private opened?: string;
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly app: EditorApp,
    private readonly signal: AbortSignal,
  ) {
    this.channel = new PageChannel(app.context.extensionUri, "graph");
    this.subjects = new MovedSubjects(app.core);
    this.channel.handle(loadFocus, () => this.focus);
    this.channel.handle(loadGraph, (question, signal) => this.load(question, signal));
    this.channel.handle(openCode, (place) => this.open(place));
    this.channel.handle(exportGraph, ({ format, question, view }) => this.export(format, question, view));
    this.channel.handle(followCursor, ({ on }) => {
      this.follows = on;
      this.follow(vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0]);
    });
  }

  show(focus: GraphFocus): void {
    this.focus = focus;
    const options = { retainContextWhenHidden: true };
    if (!this.panel)
      return this.adopt(
        vscode.window.createWebviewPanel(graphViewType, "Code Graph", vscode.ViewColumn.Beside, options),
      );
    this.panel.reveal();
    this.channel.emit(focusChanged, focus);
  }

  /** The panel of the window's last run. Its page remembers what it showed. */
  async deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  async open({ path, line }: { path: string; line: number }): Promise<void> {
    const { core } = this.app;
    const uri = uriOf(core.workspace.resolve(path || ".", "read").absolute);
    if (!line) return vscode.commands.executeCommand("revealInExplorer", uri);
    const document = await vscode.workspace.openTextDocument(uri);
    const shown = (await savedFileOf(core, document))?.shownLine(line) ?? line - 1;
    const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== this.panel?.viewColumn);
    this.opened = uri.toString();
    await vscode.window.showTextDocument(document, {
      viewColumn: this.panel?.active ? (other?.viewColumn ?? vscode.ViewColumn.Beside) : undefined,
      preserveFocus: this.panel?.active,
      selection: new vscode.Range(shown, 0, shown, 0),
    });
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.channel.attach((this.panel = panel));
    const outdate = (): void =>
      this.soon("outdate", 400, () => panel.visible && this.channel.emit(graphOutdated, null));
    let unsaved = this.unsavedFiles().join();
    const listeners = vscode.Disposable.from(
      onDidChangeFile(outdate),
      ...this.app.core.workspace.roots.map(({ path }) => onDidMoveHead(path, outdate)),
      panel.onDidChangeViewState(() => !panel.visible || outdate()),
      vscode.workspace.onDidChangeTextDocument(() => unsaved !== (unsaved = this.unsavedFiles().join()) && outdate()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        if (kind && kind !== vscode.TextEditorSelectionChangeKind.Command) this.opened = undefined;
        this.follow(textEditor);
      }),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      for (const timer of this.timers.values()) clearTimeout(timer);
      [this.panel, this.follows] = [undefined, false];
    });
  }

  private async load(question: GraphQuestion, cancelled: AbortSignal): Promise<PanelGraph> {
    const { index, workspace } = this.app.core;
    const signal = AbortSignal.any([this.signal, cancelled]);
    const located = question.subject && (await this.subjects.locate(question.subject, signal));
    const { roots } = workspace;
    const ownRoot = located && workspace.locate(workspace.absolute(located.path))?.root;
    const root = roots.find(({ name }) => name === question.folder) ?? ownRoot ?? roots[0]!;
    const subject = question.folder && root !== ownRoot ? undefined : located;
    const { result, notes, freshness } = await index.call(
      "panelGraph",
      { ...question, subject },
      { target: { root: root.path }, paths: pathsIn(subject?.path), signal },
    );
    if (freshness?.mode === "refresh_running") this.soon("outdate", 1000, () => this.channel.emit(graphOutdated, null));
    const isOneOfSeveral = roots.length > 1 && (question.mode === "modules" || question.mode === "diff");
    const drawn = new Set(result.nodes.map(({ path }) => path));
    const unsaved = this.unsavedFiles().filter((path) => drawn.has(path));
    return {
      ...result,
      folders: isOneOfSeveral ? { shown: root.name, all: roots.map(({ name }) => name) } : undefined,
      nodes: result.nodes.map((node) => (unsaved.includes(node.path) ? { ...node, stale: true } : node)),
      notes: [...result.notes, ...notes, ...(unsaved.length ? [`Drawn as last saved: ${unsaved.join(", ")}`] : [])],
    };
  }

  private unsavedFiles(): string[] {
    return vscode.workspace.textDocuments
      .filter(({ isDirty, uri }) => isDirty && uri.scheme === "file")
      .map(({ uri }) => this.app.core.workspace.display(realPath(uri.fsPath)));
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!this.follows || !this.panel?.visible || !editor || editor.document.uri.toString() === this.opened) return;
    this.soon("follow", 200, async () => {
      const subject = await subjectAtCursor(this.app.core, editor, this.signal);
      if (subject && this.follows) this.channel.emit(focusChanged, { subject });
    });
  }

  private async export(format: "svg" | "html", question: GraphQuestion, view: GraphView): Promise<void> {
    const [graph, { asHtml, asSvg }] = await Promise.all([
      this.load(question, this.signal),
      import("../../index/insight/export/picture"),
    ]);
    const file = await vscode.window.showSaveDialog({
      defaultUri: vscode.Uri.joinPath(uriOf(this.app.core.workspace.root), `graph.${format}`),
      filters: { [format.toUpperCase()]: [format] },
    });
    if (file) await vscode.workspace.fs.writeFile(file, Buffer.from((format === "svg" ? asSvg : asHtml)(graph, view)));
  }

  /** Does `work` once a burst of calls with this name has ended. */
  private soon(name: string, ms: number, work: () => unknown): void {
    clearTimeout(this.timers.get(name));
    const report = (error: unknown): void => this.app.core.host.log("warn", messageOf(error));
    this.timers.set(
      name,
      setTimeout(() => Promise.resolve(work()).catch(report), ms),
    );
  }
}
