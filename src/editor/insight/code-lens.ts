import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { count } from "../../base/words";
import { describeImpact } from "../../index/insight/counts";
import { hoverCommands } from "../../index/insight/hover-text";
import { pathsIn } from "../../index/process/references";
import type { GraphFocus } from "../../protocol/graph";
import { savedFileOf, signalOf } from "./saved-file";
import { showCodeLens } from "./settings";

class SymbolLens extends vscode.CodeLens {
  constructor(
    line: number,
    readonly focus: Required<GraphFocus>,
  ) {
    super(new vscode.Range(line, 0, line, 0));
  }
}

/** Callers and impact above each definition. Only the lenses in sight are counted. */
export class GraphLenses implements vscode.CodeLensProvider<SymbolLens>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly core: Core) {
    this.listeners = vscode.Disposable.from(
      this.changed,
      core.host.settings.onDidChange(() => this.changed.fire()),
      vscode.workspace.onDidSaveTextDocument(() => core.host.settings.get(showCodeLens) && this.changed.fire()),
    );
  }

  async provideCodeLenses(document: vscode.TextDocument, token: vscode.CancellationToken): Promise<SymbolLens[]> {
    const file = this.core.host.settings.get(showCodeLens) && (await savedFileOf(this.core, document));
    if (!file) return [];
    const options = { target: { root: file.root }, paths: [file.path], signal: signalOf(token) };
    const { result } = await this.core.index.call("symbolsIn", { path: file.path }, options);
    return result
      .filter(({ label, isTest }) => !isTest && ["Function", "Method", "Class"].includes(label))
      .flatMap(({ path, symbolId, startLine }) =>
        (["calls", "impact"] as const).map(
          (mode) => new SymbolLens(file.shownLine(startLine), { mode, subject: { path, symbol: symbolId } }),
        ),
      );
  }

  async resolveCodeLens(lens: SymbolLens, token: vscode.CancellationToken): Promise<SymbolLens> {
    const { mode, subject } = lens.focus;
    const symbol = `${subject.path}:${subject.symbol}`;
    const { result } = await this.core.index.call(
      "countsOf",
      { symbol },
      { paths: pathsIn(symbol), signal: signalOf(token) },
    );
    const title = mode === "calls" ? count(result.callers, "caller") : describeImpact(result);
    return Object.assign(lens, { command: { title, command: hoverCommands.graph, arguments: [lens.focus] } });
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
