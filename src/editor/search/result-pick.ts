import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { Queue } from "../../base/async";
import { messageOf } from "../../base/errors";
import { splitLines } from "../../base/lines";
import { shorten } from "../../base/words";
import type { Hit } from "../../index/search/request";
import { textTabs } from "../host/tabs";
import { iconOf, locationOf, nameOf, type WorkspaceResults } from "./hits";

interface Item extends vscode.QuickPickItem {
  hit?: Hit;
}

/** `$(name)` in a row would be drawn as an icon, and code is full of it. */
function literal(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

function firstLineOfCode({ content = "", isDocumentation }: Hit): string {
  const lines = splitLines(content).map((line) => line.trim());
  const skipped = isDocumentation ? /^#/ : /^(\/\*|\*|\/\/|#|@)/;
  return shorten(lines.find((line) => line && !skipped.test(line)) ?? "", 200);
}

/** A list of results that previews the one in focus. Leaving it without a choice puts the editor back as it was. */
export class ResultPick {
  readonly input = vscode.window.createQuickPick<Item>();
  private readonly origin = vscode.window.tabGroups.activeTabGroup.activeTab;
  private readonly originEditor = vscode.window.activeTextEditor;
  private readonly originTop = this.originEditor?.visibleRanges[0];
  private readonly openBefore = new Set(textTabs().map(({ uri }) => uri.toString()));
  private readonly previewed = new Set<string>();
  private readonly editors = new Queue();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });
  private searching = new AbortController();
  private chosen?: Hit;
  private opensFirstResult = false;
  private isClosed = false;

  constructor(
    private readonly core: Core,
    private readonly options: { title: string; placeholder: string; showsSimilarity?: boolean },
  ) {
    const { input } = this;
    // Without `sortByLabel`, which the typings lack, rows whose label holds the typed text jump ahead of better ones.
    Object.assign(input, { title: options.title, placeholder: options.placeholder, sortByLabel: false });
    input.onDidChangeActive(() => this.enqueue(() => this.preview()));
    input.onDidAccept(() => {
      const [item] = input.selectedItems;
      // The first row has the focus after typing, but until the search ends it answers an earlier query.
      if (input.busy && (!item || item === input.items[0])) this.opensFirstResult = true;
      else this.choose(item?.hit);
    });
    input.onDidHide(() => {
      this.isClosed = true;
      this.searching.abort();
      this.enqueue(() => this.close());
    });
    input.show();
  }

  /** Shows what `search` finds, in place of any search that is still running. */
  async show(search: (signal: AbortSignal) => Promise<WorkspaceResults | undefined>): Promise<void> {
    this.searching.abort();
    const { signal } = (this.searching = new AbortController());
    this.input.busy = true;
    this.opensFirstResult = false;
    const found = await search(signal).catch((error: unknown) => ({ hits: [], notes: [messageOf(error)] }));
    if (signal.aborted) return;
    this.input.busy = false;
    const notes = found ? [...(found.hits.length ? [] : ["Nothing matches."]), ...found.notes] : [];
    this.input.items = [
      ...(found?.hits ?? []).map((hit) => this.itemOf(hit)),
      ...notes.map((note) => ({
        label: "",
        description: literal(note),
        iconPath: new vscode.ThemeIcon("info"),
        alwaysShow: true,
      })),
    ];
    this.input.title = found?.notes[0] ? `${this.options.title}: ${shorten(found.notes[0], 70)}` : this.options.title;
    if (this.opensFirstResult) this.choose(found?.hits[0]);
  }

  private choose(hit: Hit | undefined): void {
    this.chosen = hit;
    if (hit) this.input.hide();
  }

  private itemOf(hit: Hit): Item {
    const likeness =
      this.options.showsSimilarity && hit.similarity ? `${Math.round(hit.score * 100)}% alike` : undefined;
    return {
      hit,
      label: literal(nameOf(hit)),
      description: literal([`${hit.path}:${hit.startLine}`, likeness ?? hit.why].filter(Boolean).join(" · ")),
      detail: literal(firstLineOfCode(hit)),
      iconPath: iconOf(hit),
      alwaysShow: !this.options.showsSimilarity,
    };
  }

  private enqueue(step: () => Promise<void>): void {
    this.editors.run(step).catch((error: unknown) => this.core.host.log("warn", messageOf(error)));
  }

  private async preview(): Promise<void> {
    const hit = this.isClosed ? undefined : this.input.activeItems[0]?.hit;
    if (!hit) return;
    const { uri, range } = locationOf(this.core, hit);
    this.previewed.add(uri.toString());
    const editor = await vscode.window.showTextDocument(uri, { preview: true, preserveFocus: true });
    editor.setDecorations(this.highlight, [range]);
    // The list covers the top of the editor.
    editor.revealRange(range.with({ end: range.start }), vscode.TextEditorRevealType.InCenter);
  }

  private async close(): Promise<void> {
    this.input.dispose();
    this.highlight.dispose();
    const target = this.chosen && locationOf(this.core, this.chosen);
    if (target) {
      const selection = target.range.with({ end: target.range.start });
      await vscode.window.showTextDocument(target.uri, { preview: false, selection });
    }
    const strays = textTabs().filter(({ tab, uri: shown }) => {
      const uri = shown.toString();
      return this.previewed.has(uri) && !this.openBefore.has(uri) && uri !== target?.uri.toString() && !tab.isDirty;
    });
    await vscode.window.tabGroups.close(strays.map(({ tab }) => tab));
    if (target || !this.originEditor || !this.previewed.size) return;
    const { document, viewColumn, selection } = this.originEditor;
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn,
      selection,
      preview: this.origin?.isPreview,
    });
    if (this.originTop) editor.revealRange(this.originTop, vscode.TextEditorRevealType.AtTop);
  }
}
