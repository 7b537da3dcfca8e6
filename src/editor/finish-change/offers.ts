import { existsSync, readFileSync } from "node:fs";
import * as vscode from "vscode";
import { Queue } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { stampOfFile } from "../../base/file-stamp";
import { decodeText } from "../../base/text";
import { count } from "../../base/words";
import { isCodeFile } from "../../languages";
import type { WorkspacePath } from "../../workspace/workspace";
import type { Chat } from "../chat/chat";
import { notify } from "../host/dialogs";
import { mayAskUnprompted } from "../insight/saved-file";
import { EditSession, type Offer } from "./edit-session";
import { placesOf, requestFor, titleOf } from "./request";
import { offerToUpdateCallers } from "./settings";

const pauseMs = 600;
const largestFile = 500_000;

interface Watched {
  document: vscode.TextDocument;
  file: WorkspacePath;
  session: EditSession;
  /** The document's version after the user's last edit. A later one is the agent's, or came from the disk. */
  usersVersion: number;
  timer?: NodeJS.Timeout;
}

/** Watches what the user edits, and offers above a changed signature or route to update the code that uses it. */
export class Offers implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly watched = new Map<string, Watched>();
  private readonly ownVersions = new WeakMap<vscode.TextDocument, number>();
  /** The keys of the offers that the agent is working on. */
  private readonly running = new Set<string>();
  private readonly checks = new Queue();
  private readonly ending = new AbortController();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly chat: Chat) {
    this.listeners = vscode.Disposable.from(
      this.changed,
      vscode.languages.registerCodeLensProvider({ scheme: "file" }, this),
      chat.core.host.settings.onDidChange(() => this.changed.fire()),
      // Any saved file may hold a caller that has now been updated.
      vscode.workspace.onDidSaveTextDocument(() => this.watched.forEach((it) => this.checkSoon(it))),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.forget(uri)),
    );
  }

  /** A first key is reported twice: as a change to a clean document, and then as the document becoming dirty. */
  documentChanged(document: vscode.TextDocument, change: { isOwn: boolean; isDirty: boolean; version: number }): void {
    if (change.isOwn) this.ownVersions.set(document, change.version);
    const isUsers = change.isDirty && this.ownVersions.get(document) !== change.version;
    const watched = this.watched.get(document.uri.toString()) ?? (isUsers ? this.watch(document) : undefined);
    if (!watched) return;
    if (isUsers) watched.usersVersion = change.version;
    this.checkSoon(watched);
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const offers = this.chat.core.host.settings.get(offerToUpdateCallers) ? this.offersIn(uri) : [];
    return offers.flatMap((offer) => {
      const lens = (title: string, command: string, tooltip?: string): vscode.CodeLens => {
        const range = new vscode.Range(offer.line - 1, 0, offer.line - 1, 0);
        return new vscode.CodeLens(range, { title, command, tooltip, arguments: [uri, offer.key] });
      };
      if (this.running.has(offer.key)) return [lens("Updating…", "codebuddy.openChat")];
      const { callers, overrides, possible } = offer;
      const title = titleOf(offer) + (possible.length ? ` (${possible.length} more possible)` : "");
      return [
        lens(`$(sparkle) ${title}`, "codebuddy.finishChange", placesOf([...callers, ...overrides])),
        lens("Dismiss", "codebuddy.dismissChange"),
      ];
    });
  }

  /** From a lens, or without arguments for the change nearest to the cursor. */
  async finish(given: unknown, key: unknown): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const uri = given instanceof vscode.Uri ? given : editor?.document.uri;
    const watched = uri && this.watched.get(uri.toString());
    // The agent's checks, and the lines of the callers in this file, go by what is saved.
    if (watched?.document.isDirty) await watched.document.save();
    if (watched) await this.check(watched);
    const distance = ({ line }: Offer): number => Math.abs(line - 1 - (editor?.selection.active.line ?? 0));
    const offers = watched?.session.offers.toSorted((a, b) => distance(a) - distance(b)) ?? [];
    const offer = offers.find((it) => it.key === key) ?? offers[0];
    if (!watched || !offer)
      throw new ToolError("No caller is out of date. Change a signature or rename a route in this file first.");
    if (this.running.has(offer.key)) return;
    await this.chat.requireModel();
    const { workspace } = this.chat.core;
    const stamps = (): string =>
      [...offer.callers, ...offer.overrides].map(({ path }) => stampOfFile(workspace.absolute(path))).join();
    const before = stamps();
    this.running.add(offer.key);
    this.changed.fire();
    const afterTurn = async (isDone: boolean): Promise<void> => {
      await this.check(watched).catch(() => undefined);
      this.running.delete(offer.key);
      this.changed.fire();
      if (!isDone || stamps() === before) return;
      const left = watched.session.offers.find((it) => it.key === offer.key)?.callers ?? [];
      if (left.length && left.length < offer.callers.length)
        notify("info", `${count(left.length, "call")} of ${offer.name} stayed unchanged: ${placesOf(left)}.`);
      this.dismiss(uri, offer.key);
    };
    try {
      await this.chat.ask(requestFor(offer, watched.file.display), (end) => void afterTurn(end === "done"));
    } catch (error) {
      await afterTurn(false);
      throw error;
    }
  }

  dismiss(uri: unknown, key: unknown): void {
    const watched = this.watched.get(String(uri));
    if (!watched) return;
    watched.session.dismiss(String(key));
    this.changed.fire();
    this.checkSoon(watched);
  }

  dispose(): void {
    this.ending.abort();
    for (const { timer } of this.watched.values()) clearTimeout(timer);
    this.listeners.dispose();
  }

  private offersIn(uri: vscode.Uri): Offer[] {
    return this.watched.get(uri.toString())?.session.offers ?? [];
  }

  /** At the first key the disk still holds the text from before it. */
  private watch(document: vscode.TextDocument): Watched | undefined {
    const { host, workspace } = this.chat.core;
    const verdict = isCodeFile(document.uri.path) ? workspace.judge(document.uri.fsPath, "read") : undefined;
    if (verdict?.kind !== "allowed" || document.getText().length > largestFile) return undefined;
    const { absolute } = verdict.path;
    if (!existsSync(absolute)) return undefined;
    const session = new EditSession(decodeText(readFileSync(absolute), host.settings.fileEncoding(absolute)).text);
    const watched = { document, file: verdict.path, session, usersVersion: document.version };
    this.watched.set(document.uri.toString(), watched);
    return watched;
  }

  private forget(uri: vscode.Uri): void {
    clearTimeout(this.watched.get(uri.toString())?.timer);
    this.watched.delete(uri.toString());
  }

  private checkSoon(watched: Watched): void {
    const { core } = this.chat;
    clearTimeout(watched.timer);
    if (!core.host.settings.get(offerToUpdateCallers) || !mayAskUnprompted(core)) return;
    const report = (error: unknown): unknown => this.ending.signal.aborted || core.host.log("warn", messageOf(error));
    watched.timer = setTimeout(() => void this.check(watched).catch(report), pauseMs);
  }

  private check(watched: Watched): Promise<void> {
    return this.checks.run(async () => {
      const { document, file, session, usersVersion } = watched;
      const { version } = document;
      const edited = { path: file.display, before: session.before, after: document.getText() };
      const options = { target: { root: file.root.path }, paths: [edited.path], signal: this.ending.signal };
      const { index } = this.chat.core;
      const { changes, isHalfWritten } = (await index.call("outdatedCallers", edited, options)).result;
      const routes = isHalfWritten ? [] : (await index.call("outdatedClients", edited, options)).result;
      if (document.version !== version) return;
      session.update([...changes, ...routes], version !== usersVersion);
      this.changed.fire();
      // With nothing left to finish, the next edit starts from the text as it is now.
      const isOver = !session.offers.length && !isHalfWritten && !document.isDirty;
      if (isOver && this.watched.get(document.uri.toString()) === watched) this.forget(document.uri);
    });
  }
}
