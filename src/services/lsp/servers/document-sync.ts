import { stat } from "node:fs/promises";
import type * as lsp from "vscode-languageserver-protocol";
import { Queue } from "../../../base/async";
import { stampOfStats } from "../../../base/file-stamp";
import type { Workspace } from "../../../workspace/workspace";
import { sourceFiles } from "../source-files";
import { endingOf, type ServerDefinition } from "./catalogue";
import type { ServerConnection } from "./connection";
import { fileOf, uriOf } from "./convert";

/** A file's text, from its unsaved buffer first; undefined if there is no such file. */
export type ReadText = (file: string) => Promise<string | undefined>;

const maxOpenDocuments = 60;
const watchedFiles = "workspace/didChangeWatchedFiles";
const fileEvent = { created: 1, changed: 2, deleted: 3 } as const;

/** Keeps a server's view of the files in step with ours. */
export class DocumentSync {
  /** Oldest first. */
  private readonly open = new Map<string, { text: string; version: number }>();
  private readonly published = new Map<string, { diagnostics: lsp.Diagnostic[]; time: number }>();
  private readonly queue = new Queue();
  private stamps: Map<string, string> | undefined;
  private waitingRefresh: Promise<void> | undefined;
  private lastVersion = 0;
  /** When the server was last told of a change. */
  changedAt = 0;

  constructor(
    private readonly connection: ServerConnection,
    private readonly definition: ServerDefinition,
    private readonly workspace: Workspace,
    private readonly read: ReadText,
  ) {
    connection.published.event(({ uri, version, diagnostics }) => {
      const file = fileOf(uri);
      if (version == null || version === this.open.get(file)?.version)
        this.published.set(file, { diagnostics, time: Date.now() });
    });
  }

  /** What the server last said of the text that it has now. */
  publishedFor(file: string): { diagnostics: lsp.Diagnostic[]; time: number } | undefined {
    return this.published.get(file);
  }

  /** Tells the server of all that changed, opens `file`, and gives its text. */
  async load(file: string): Promise<string | undefined> {
    // Files that are loaded together share one look at the disk.
    await (this.waitingRefresh ??= this.queue.run(() => {
      this.waitingRefresh = undefined;
      return this.refresh();
    }));
    return this.queue.run(async () => {
      const text = await this.read(file);
      this.set(file, text);
      for (const oldest of [...this.open.keys()].slice(0, -maxOpenDocuments)) this.set(oldest, undefined);
      return text;
    });
  }

  /** Shows the server another text for a file while `work` runs. */
  withText<T>(file: string, text: string, work: () => Promise<T>): Promise<T> {
    return this.queue.run(async () => {
      const real = this.open.get(file)?.text;
      this.set(file, text);
      return work().finally(() => this.set(file, real));
    });
  }

  private async refresh(): Promise<void> {
    for (const file of [...this.open.keys()]) this.set(file, await this.read(file).catch(() => undefined));
    if (this.stamps && !this.connection.hasRegistered(watchedFiles)) return;
    const before = this.stamps;
    const now = (this.stamps = await this.scan());
    if (!before) return;
    const changes = [...new Set([...before.keys(), ...now.keys()])]
      .filter((file) => before.get(file) !== now.get(file))
      .map((file) => ({
        uri: uriOf(file),
        type: fileEvent[!before.has(file) ? "created" : now.has(file) ? "changed" : "deleted"],
      }));
    if (changes.length) this.tell(watchedFiles, { changes });
  }

  /** A look at each file when it matters costs less than a watcher on every folder, and misses nothing. */
  private async scan(): Promise<Map<string, string>> {
    const { languageIds, configFiles = [] } = this.definition;
    const stamps = new Map<string, string>();
    const files = await sourceFiles(this.workspace, [...Object.keys(languageIds), ...configFiles]);
    await Promise.all(
      files.map((file) =>
        stat(file).then(
          (stats) => stamps.set(file, stampOfStats(stats)),
          () => undefined,
        ),
      ),
    );
    return stamps;
  }

  private set(file: string, text: string | undefined): void {
    const uri = uriOf(file);
    const known = this.open.get(file);
    this.open.delete(file);
    if (known && known.text === text) return void this.open.set(file, known);
    this.published.delete(file);
    if (text === undefined) return known && this.tell("textDocument/didClose", { textDocument: { uri } });
    const version = ++this.lastVersion;
    this.open.set(file, { text, version });
    if (known)
      return this.tell("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    this.tell("textDocument/didOpen", {
      textDocument: { uri, version, text, languageId: this.definition.languageIds[endingOf(file)] },
    });
  }

  private tell(method: string, params: object): void {
    this.changedAt = Date.now();
    this.connection.notify(method, params);
  }
}
