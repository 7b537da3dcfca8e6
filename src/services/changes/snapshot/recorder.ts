import { abortable, Queue } from "../../../base/async";
import { messageOf } from "../../../base/errors";
import type { Disposable } from "../../../base/events";
import type { Documents } from "../../../host/documents";
import type { Host } from "../../../host/host";
import type { CommandIntent } from "../../../permissions/access";
import { foldersAbove, relativeInside } from "../../../workspace/paths";
import { CommandRecord } from "../commands/command-record";
import { sameVersion, type Author, type Change, type UndoStore, type Version } from "../store/undo-store";
import type { BaselineOptions, Difference } from "./baseline";
import { Scanners } from "./scanners";

export interface ScannedCommand {
  author: Author;
  intent: CommandIntent;
}

const IDLE_MS = 10 * 60 * 1000;
/** A save that fails is never reported as done. */
const SAVE_PATIENCE_MS = 10_000;

/**
 * Finds what commands change where their writes cannot be guarded, by comparing the workspace before and after. Saves in
 * the editor and what other turns have recorded are left out. Of the rest, what the command does not name is uncertain.
 */
export class SnapshotRecorder {
  private readonly queue = new Queue();
  private readonly running: ScannedCommand[] = [];
  /** Writes under way that are not a command's. */
  private readonly foreign = new Set<{ files: string[]; until: number; user?: boolean }>();
  private listeners: Disposable[] = [];
  private scanners?: Scanners;
  private idle?: NodeJS.Timeout;
  /** The store's last entry at the last scan. */
  private lastEntry = 0;
  private disposed = false;

  constructor(
    private readonly host: Host,
    private readonly store: UndoStore,
    private readonly options: () => Omit<BaselineOptions, "share">,
    /** Has guarded commands record what they have changed so far. */
    private readonly settleGuarded: () => Promise<void>,
  ) {}

  /** Gives the paths of which there is no copy. If it throws there is none of anything, and `end` is still due. */
  begin(command: ScannedCommand, signal: AbortSignal): Promise<string[]> {
    const named = [...command.intent.writes, ...command.intent.deletes];
    const begun = this.queue.run(async () => {
      await this.compare();
      const joins = this.running.push(command) > 1 && this.scanners;
      if (joins) return this.scan((scanners) => scanners.all("cover", named));
      clearTimeout(this.idle);
      if (this.host.editor && !this.listeners.length) this.listen(this.host.editor.documents);
      const uncopied = await this.scan((scanners) => scanners.all("refresh", named));
      this.lastEntry = this.store.lastEntry;
      return uncopied;
    });
    // The first scan of a large workspace takes a while, and a stop need not wait for it.
    return abortable(begun, signal);
  }

  end(command: ScannedCommand): Promise<void> {
    return this.queue.run(async () => {
      await this.compare(command, this.running.length === 1);
      this.running.splice(this.running.indexOf(command), 1);
      if (this.running.length === 0) this.rest();
    });
  }

  settle(): Promise<void> {
    return this.queue.run(() => this.compare());
  }

  /** Runs a write to `files` that is not the work of a command. */
  async apart<T>(files: string[], write: () => Promise<T>): Promise<T> {
    const foreign = { files, until: Infinity };
    await this.queue.run(() => this.compare().then(() => this.foreign.add(foreign)));
    try {
      return await write();
    } finally {
      await this.queue.run(() => this.compare().then(() => this.foreign.delete(foreign)));
    }
  }

  /** Records what a command had changed when its process was killed. It wrote nothing after `ended`. */
  recover(command: ScannedCommand, started: number, ended: number): Promise<void> {
    return this.queue.run(async () => {
      const found = await this.scan((scanners) => scanners.all("recover", started));
      const changes = withoutMovedIn(found).flatMap((change) => {
        const [named, late] = [names(command.intent, change), (change.time ?? 0) > ended];
        return late && !named ? [] : { ...change, uncertain: late || !named };
      });
      this.record(command, changes);
      this.rest();
    });
  }

  async dispose(): Promise<void> {
    await this.queue.run(() => (this.disposed = true));
    this.rest();
    clearTimeout(this.idle);
    await this.stopScanners();
  }

  private listen(documents: Documents): void {
    this.listeners = [
      documents.onWillWrite(({ files, waitUntil }) => waitUntil(this.userWillWrite(files))),
      documents.onDidWrite((files) => this.userDidWrite(files)),
    ];
  }

  private rest(): void {
    for (const listener of this.listeners.splice(0)) void listener.dispose();
    clearTimeout(this.idle);
    this.idle = setTimeout(
      () => this.queue.run(() => (this.running.length ? undefined : this.stopScanners())),
      IDLE_MS,
    ).unref();
  }

  private async userWillWrite(files: string[]): Promise<void> {
    // The editor waits only so long, so what a late scan finds may be the user's already.
    const foreign = { files, until: Date.now() + SAVE_PATIENCE_MS, user: true };
    const late = setTimeout(() => this.foreign.add(foreign), 1000);
    await this.queue.run(() => this.compare().then(() => this.foreign.add(foreign)));
    clearTimeout(late);
  }

  private userDidWrite(files: string[]): void {
    const ended = [...this.foreign].filter((write) => write.user && write.files.some((file) => files.includes(file)));
    const foreign = { files, until: Infinity };
    this.foreign.add(foreign);
    void this.queue.run(async () => {
      await this.compare();
      for (const write of [foreign, ...ended]) this.foreign.delete(write);
    });
  }

  /** Adds each change to the turn of the command that names it, or else of `likeliest`. */
  private async compare(likeliest = this.running.at(-1), last = false): Promise<void> {
    if (!likeliest || !this.scanners) return;
    try {
      await this.settleGuarded();
      const gitUser = [likeliest, ...this.running].find(({ intent }) => intent.runsGit);
      const git = { author: (gitUser ?? likeliest).author, uncertain: !gitUser, last };
      const found = this.withoutForeign(await this.scan((scanners) => scanners.all("differences", git)));
      const byGit = new Set(gitUser && found.length ? await this.scanners.all("writtenByGit", found) : []);
      const authorOf = (change: Change<Version>): ScannedCommand | undefined =>
        byGit.has(change.file) ? gitUser : [likeliest, ...this.running].find(({ intent }) => names(intent, change));
      for (const [author, changes] of Map.groupBy(found, authorOf))
        this.record(
          author ?? likeliest,
          changes.map((change) => ({ ...change, uncertain: !author })),
        );
      this.lastEntry = this.store.lastEntry;
    } catch (error) {
      if (!this.disposed)
        this.host.notify("warn", `Undo will not cover what this command changed: ${messageOf(error)}`);
    }
  }

  private withoutForeign(found: Difference[]): Change<Version>[] {
    for (const write of this.foreign) if (write.until < Date.now()) this.foreign.delete(write);
    const others = [...this.foreign].flatMap(({ files }) => files);
    return withoutMovedIn(found)
      .filter(({ file }) => others.every((other) => relativeInside(other, file) === undefined))
      .flatMap((change) => around(change, this.store.changesTo(change.file, this.lastEntry)));
  }

  private record({ author }: ScannedCommand, changes: Change<Version>[]): void {
    new CommandRecord(this.store, author).add((id) => this.store.addEntries(id, "applied", changes));
    this.store.trim(this.options().maxStoreBytes);
  }

  private async scan<T>(work: (scanners: Scanners) => Promise<T>): Promise<T> {
    try {
      if (this.disposed) throw new Error("CodeBuddy is closing.");
      return await work((this.scanners ??= new Scanners(this.options())));
    } catch (error) {
      await this.stopScanners();
      throw error;
    }
  }

  private async stopScanners(): Promise<void> {
    const { scanners } = this;
    this.scanners = undefined;
    await scanners?.dispose();
  }
}

function names({ writes, deletes }: CommandIntent, { file, after }: Change<Version>): boolean {
  return [file, ...foldersAbove(file)].some((each) => writes.includes(each) || (!after && deletes.includes(each)));
}

/** A file that came from a place that undo does not cover cannot be put back there, so it is left where it is. */
function withoutMovedIn(found: Difference[]): Difference[] {
  const replaced = new Set(found.map(({ before }) => before?.blob));
  return found.filter(({ movedIn, after }) => !movedIn || replaced.has(after?.blob));
}

/** The parts of a change that lie before, between and after the changes that others have recorded meanwhile. */
function around(change: Change<Version>, recorded: Change<Version>[]): Change<Version>[] {
  const starts = [change.before, ...recorded.map(({ after }) => after)];
  const ends = [...recorded.map(({ before }) => before), change.after];
  // An edit records a new file without permissions, so only content is compared where one is involved.
  const same = (a?: Version, b?: Version): boolean => (recorded.length ? a?.blob === b?.blob : sameVersion(a, b));
  return starts.flatMap((before, index) =>
    same(before, ends[index]) ? [] : { ...change, before, after: ends[index] },
  );
}
