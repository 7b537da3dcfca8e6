import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Core } from "../../app/core";
import { messageOf } from "../../base/errors";
import { hoverCommands, hoverText } from "../../index/insight/hover-text";
import { describeAuthor } from "../../services/knowledge/annotations";
import { mayAskUnprompted, savedFileOf, signalOf, wordAt } from "./saved-file";
import { showHover } from "./settings";

/** The editor shows "Loading…" until every provider has answered, so a busy index gives no hover rather than a late one. */
const deadlineMs = 350;

export class GraphHover implements vscode.HoverProvider {
  constructor(private readonly core: Core) {}

  provideHover(
    document: vscode.TextDocument,
    position: vscode.Position,
    token: vscode.CancellationToken,
  ): Promise<vscode.Hover | undefined> | undefined {
    const { host } = this.core;
    const range = document.getWordRangeAtPosition(position);
    if (!range || !host.settings.get(showHover) || !mayAskUnprompted(this.core)) return undefined;
    const hover = this.describe(document, range, signalOf(token)).catch((error: unknown) => {
      if (!token.isCancellationRequested) host.log("warn", `No hover: ${messageOf(error)}`);
      return undefined;
    });
    return Promise.race([hover, delay(deadlineMs, undefined)]);
  }

  private async describe(
    document: vscode.TextDocument,
    range: vscode.Range,
    signal: AbortSignal,
  ): Promise<vscode.Hover | undefined> {
    const file = await savedFileOf(this.core, document);
    if (!file?.savedLine(range.start.line).isSame) return undefined;
    const options = { target: { root: file.root }, signal };
    const { result: facts, notes } = await this.core.index.factsAt(wordAt(file, document, range.start), options);
    if (!facts) return undefined;
    const { annotations } = await this.core.annotations.list(signal, facts);
    const text = new vscode.MarkdownString(
      hoverText(
        facts,
        annotations.map((annotation) => ({ ...annotation, by: describeAuthor(annotation.author) })),
        [...notes, ...(document.isDirty ? ["As last saved."] : [])],
      ),
    );
    text.isTrusted = { enabledCommands: Object.values(hoverCommands) };
    return new vscode.Hover(text, range);
  }
}
