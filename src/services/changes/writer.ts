import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { Queue } from "../../base/async";
import { codeOf, messageOf, ToolError } from "../../base/errors";
import type { Disposable } from "../../base/events";
import { withLock } from "../../base/lock";
import type { Host } from "../../host/host";
import { foldersAbove } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import { NEW_FILE_MODE, readAnyContent, readContent, sameBytes, textOf, withText, type Content } from "./content";
import type { EditObserver } from "./contract";
import { WriteJournal, removeEmptyFolders } from "./journal";
import { maxStoreBytes } from "./settings";
import type { Change, UndoStore } from "./store/undo-store";

/** What to write, worked out from the files as they are under the lock. */
export interface Commit {
  /** For a file that is deleted, `newFolders` of the folders above it go too if they are empty. */
  changes: Change<Content>[];
  /** Changes to what is on disk under a document with unsaved typing. They are not recorded. */
  beneathBuffers?: Change<Content>[];
  /** Notes the commit in the store. The change counts from the moment this is stored. */
  record(): void;
  /** Runs once the files are written, still under the lock. */
  finish?(): void;
}

/** `buffer` changes an unsaved document only, `editor` changes a document and saves it, `disk` replaces the file. */
type Route = "buffer" | "editor" | "disk";

class ChangedMeanwhile extends ToolError {}

const ATTEMPTS = 5;

/** Changes files, all or none. Edits, undo and redo all come through here. */
export class Writer {
  private readonly observers = new Set<EditObserver>();
  private readonly queue = new Queue();
  private readonly journalFile: string;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly store: UndoStore,
    /** Keeps a write from being put down to a command that runs at the same time. */
    private readonly apartFromCommands: <T>(files: string[], write: () => Promise<T>) => Promise<T>,
  ) {
    this.journalFile = path.join(store.database.folder, "journal.json");
  }

  observe(observer: EditObserver): Disposable {
    this.observers.add(observer);
    return { dispose: () => void this.observers.delete(observer) };
  }

  /** What the user sees in a file: its unsaved buffer, or else the disk. */
  async current(file: string): Promise<Content | undefined> {
    return this.withBuffer(file, this.withEncoding(file, await readContent(file, this.workspace.display(file))));
  }

  /** What is on disk, whatever its size. A folder counts as nothing. */
  async saved(file: string): Promise<Content | undefined> {
    return this.withEncoding(file, await readAnyContent(file));
  }

  withBuffer(file: string, disk: Content | undefined): Content | undefined {
    const document = this.host.editor?.documents.get(file);
    if (!document?.dirty) return disk;
    try {
      return { ...withText(disk, document.text, file), unsaved: true };
    } catch {
      // The user has typed something that the file's encoding cannot hold.
      return { bytes: Buffer.from(document.text), mode: disk?.mode ?? NEW_FILE_MODE, unsaved: true };
    }
  }

  /** Finishes or takes back a change that a killed process left. */
  async recover(): Promise<void> {
    if (existsSync(this.journalFile)) await this.exclusively(async () => undefined);
  }

  /** Gives what the observers of `files` had to say. `prepare` is called again if a file changes under it. */
  async commit(files: string[], signal: AbortSignal, prepare: () => Promise<Commit>): Promise<string[]> {
    const failed = (error: unknown): undefined => {
      if (!signal.aborted) this.host.log("warn", `An observer of edits failed: ${messageOf(error)}`);
    };
    const observers = files.length ? [...this.observers] : [];
    const followUps = await Promise.all(observers.map((observer) => observer(files, signal).catch(failed)));
    await this.exclusively(() =>
      this.apartFromCommands(files, async () => {
        for (let attempt = 1; ; attempt++) {
          const commit = await prepare();
          signal.throwIfAborted();
          try {
            return await this.write(commit);
          } catch (error) {
            if (!(error instanceof ChangedMeanwhile) || attempt === ATTEMPTS) throw explain(error);
          }
        }
      }),
    );

    const remarks = await Promise.all(followUps.map((followUp) => followUp?.().catch(failed)));
    return remarks.filter((remark) => remark !== undefined);
  }

  private withEncoding(file: string, content: Content | undefined): Content | undefined {
    return content && { ...content, encoding: this.host.settings.fileEncoding(file) };
  }

  private exclusively(work: () => Promise<void>): Promise<void> {
    mkdirSync(this.store.database.folder, { recursive: true, mode: 0o700 });
    return this.queue.run(() =>
      withLock(this.journalFile, async () => {
        const abandoned = await WriteJournal.find(this.journalFile, this.workspace.root);
        const sql = "SELECT 1 FROM meta WHERE key = 'commit' AND value = ?";
        if (abandoned && this.store.database.all(sql, abandoned.token).length) await abandoned.finish();
        else if (abandoned) {
          await abandoned.rollBack();
          this.host.notify("warn", "CodeBuddy was stopped in the middle of an edit. Its files are back as they were.");
        }
        await work();
      }),
    );
  }

  private async write({ changes, beneathBuffers = [], record, finish }: Commit): Promise<void> {
    const { database } = this.store;
    const routed = blockersFirst(changes).map((change) => ({ ...change, route: this.route(change) }));
    const onDisk = routed.filter(({ route }) => route !== "buffer");
    const journal = await WriteJournal.begin(
      this.journalFile,
      this.workspace.root,
      onDisk.map((change) => ({ ...change, inPlace: change.route === "editor" })),
    );
    const edited: typeof routed = [];
    try {
      for (const [index, { after, route }] of onDisk.entries()) await journal.stage(index, after, route === "editor");
      for (const change of routed.filter(({ route }) => route !== "disk")) {
        if (!(await this.editDocument(change.file, change.before, change.after))) throw this.changedMeanwhile(change);
        edited.push(change);
        if (change.route === "editor") await this.host.editor!.documents.save(change.file);
      }
      for (const [index, change] of onDisk.entries()) {
        if (change.route !== "disk") continue;
        const now = this.withBuffer(change.file, await this.saved(change.file));
        if (now?.unsaved || !sameBytes(now, change.before)) throw this.changedMeanwhile(change);
        await journal.swap(index);
      }
      database.transaction(() => {
        record();
        database.run("INSERT OR REPLACE INTO meta VALUES ('commit', ?)", journal.token);
      });
    } catch (error) {
      for (const { file, before, after, route } of edited) {
        const reverted = await this.editDocument(file, after, before);
        if (reverted && route === "editor") await this.host.editor!.documents.save(file).catch(() => undefined);
      }
      await journal.rollBack();
      throw error;
    }
    await this.tidy(journal, onDisk).catch((error) => this.host.log("warn", `After an edit: ${messageOf(error)}`));
    finish?.();
    for (const change of beneathBuffers) await this.writeBeneathBuffer(change);
  }

  /**
   * A file that changes under an unsaved document makes the editor refuse its next save. So the document is given the
   * text for the disk, saved, and given the user's typing again. Where a save would not be exact, the file is replaced.
   */
  private async writeBeneathBuffer(change: Change<Content>): Promise<void> {
    const { file, before, after } = change;
    const { documents } = this.host.editor!;
    const [typed, text] = [documents.get(file)?.text, textOf(after)];
    const isExact =
      before && after && text !== undefined && encodesTo(before, text, after) && documents.savesExactly(file, text);
    if (isExact && typed !== undefined && (await documents.edit(file, typed, text))) {
      try {
        await documents.save(file);
      } finally {
        await documents.edit(file, text, typed);
      }
      return;
    }
    const journal = await WriteJournal.begin(this.journalFile, this.workspace.root, [{ ...change, inPlace: false }]);
    await journal.stage(0, after, false);
    await journal.swap(0);
    await journal.finish();
  }

  private async tidy(journal: WriteJournal, changes: (Change<Content> & { route: Route })[]): Promise<void> {
    await journal.finish();
    for (const { file, after, newFolders } of changes) if (!after) await removeEmptyFolders(file, newFolders ?? 0);
    this.store.trim(maxStoreBytes(this.host));
    const documents = this.host.editor?.documents;
    const stale = changes.filter(({ file, after, route }) => route === "disk" && after && documents?.get(file));
    await Promise.all(stale.map(({ file, after }) => documents!.reloaded(file, textOf(after) ?? "")));
  }

  /** Where a save would change other bytes, the file is replaced, and the editor loads that as a step of its undo. */
  private route({ file, before, after }: Change<Content>): Route {
    if (before?.unsaved) return "buffer";
    const documents = this.host.editor?.documents;
    if (documents?.isUnsavedElsewhere(file)) throw this.unsaved(file);
    const document = documents?.get(file);
    if (!document || !before || !after || before.mode !== after.mode) return "disk";
    const text = textOf(after);
    if (text === undefined || document.text !== textOf(before) || document.text.includes("\ufffd")) return "disk";
    return encodesTo(before, text, after) && documents!.savesExactly(file, text) ? "editor" : "disk";
  }

  private editDocument(file: string, from: Content | undefined, to: Content | undefined): Promise<boolean> {
    const [expected, text] = [textOf(from), textOf(to)];
    if (expected === undefined || text === undefined) throw this.unsaved(file);
    return this.host.editor!.documents.edit(file, expected, text);
  }

  private unsaved(file: string): ToolError {
    return new ToolError(
      `${this.workspace.display(file)} has unsaved changes in the editor. It must be saved or closed first.`,
    );
  }

  private changedMeanwhile({ file }: Change<Content>): ToolError {
    return new ChangedMeanwhile(`${this.workspace.display(file)} keeps changing, so nothing was written. Try again.`);
  }
}

/** A deletion that makes way for another file, as when a folder becomes a file again, must come before it. */
function blockersFirst(changes: Change<Content>[]): Change<Content>[] {
  const written = new Set(changes.filter(({ after }) => after).map(({ file }) => file));
  const needed = new Set([...written].flatMap(foldersAbove));
  const blocks = ({ file, after }: Change<Content>): boolean =>
    !after && (needed.has(file) || foldersAbove(file).some((folder) => written.has(folder)));
  return [...changes.filter(blocks), ...changes.filter((change) => !blocks(change))];
}

function encodesTo(before: Content, text: string, after: Content): boolean {
  try {
    return sameBytes(withText(before, text, ""), after);
  } catch {
    return false;
  }
}

function explain(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  const full = ["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "") || /disk is full/.test(messageOf(error));
  const cause = full ? "The disk is full" : `A file could not be written (${messageOf(error)})`;
  const advice = full ? "Free some space" : "Check the path and its permissions";
  return new ToolError(`${cause}, so no file was changed. ${advice}, then try again.`, { cause: error });
}
