import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { messageOf } from "../../base/errors";
import { count } from "../../base/words";
import type { PresetName } from "../../index/search/ranking/presets";
import type { Hit, SearchRequest } from "../../index/search/request";
import { historyOf } from "../../tools/search/format";
import { iconOf, locationOf, nameOf, searchWorkspace } from "./hits";

const rankings: { preset: PresetName; label: string; detail: string }[] = [
  { preset: "hotspots", label: "Churn", detail: "Functions that change often, lately and unevenly" },
  { preset: "dangerous", label: "Danger", detail: "Many bug fixes and few authors" },
  { preset: "techDebt", label: "Technical debt", detail: "Old code that keeps needing fixes" },
  { preset: "refactoring", label: "Size", detail: "Long functions that also change" },
];

const viewId = "codebuddy.hotspots";
const refreshDelayMs = 2000;

/** The functions that the history marks as most troubled, as `rank_chunks` ranks them. */
export class HotspotsView implements vscode.TreeDataProvider<Hit>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
  private readonly listeners: { dispose(): unknown }[];
  private ranking = rankings[0]!;
  private loading = new AbortController();
  private timer?: NodeJS.Timeout;

  constructor(private readonly core: Core) {
    this.listeners = [
      this.view.onDidChangeVisibility(({ visible }) => visible && this.refreshSoon()),
      vscode.workspace.onDidSaveTextDocument(() => this.refreshSoon()),
      // Commits, pulls and branch switches end in indexing work.
      core.index.onProgress(({ progress }) => progress || this.refreshSoon()),
    ];
  }

  /** Ranks again, and opens the view, which is collapsed at first. */
  async reveal(): Promise<void> {
    this.changed.fire();
    await vscode.commands.executeCommand(`${viewId}.focus`);
  }

  async chooseRanking(): Promise<void> {
    const chosen = await vscode.window.showQuickPick(rankings, { title: "Rank Hotspots By" });
    if (!chosen) return;
    this.ranking = chosen;
    await this.reveal();
  }

  async getChildren(parent?: Hit): Promise<Hit[]> {
    if (parent) return [];
    this.loading.abort();
    const { signal } = (this.loading = new AbortController());
    const { preset, label } = this.ranking;
    const request: SearchRequest = {
      subject: { kind: "everything" },
      rerank: preset,
      chunkType: "function",
      testFile: "exclude",
      level: "chunk",
      minCommitCount: 1,
      metaOnly: true,
      limit: 30,
      offset: 0,
    };
    this.view.description = label;
    try {
      const { hits, notes } = await searchWorkspace(this.core, request, signal);
      this.view.message =
        notes.join(" ") || (hits.length ? undefined : "No function was changed by a commit in the last six months.");
      return hits;
    } catch (error) {
      if (!signal.aborted) this.view.message = messageOf(error);
      return [];
    }
  }

  getTreeItem(hit: Hit): vscode.TreeItem {
    const { uri, range } = locationOf(this.core, hit);
    const own = hit.git?.chunk?.commitCount;
    const commits = own ? `${count(own, "commit")} · ` : "";
    return {
      id: `${hit.path} ${hit.chunkId}`,
      label: nameOf(hit),
      description: commits + hit.path,
      tooltip: `${hit.path}:${hit.startLine}\n${historyOf(hit)}`,
      iconPath: iconOf(hit),
      command: {
        title: "Open",
        command: "vscode.open",
        arguments: [uri, { selection: range.with({ end: range.start }) }],
      },
    };
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.loading.abort();
    for (const part of [...this.listeners, this.view, this.changed]) part.dispose();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    if (this.view.visible) this.timer = setTimeout(() => this.changed.fire(), refreshDelayMs);
  }
}
