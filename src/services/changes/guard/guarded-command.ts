import { closeSync, openSync, type Stats } from "node:fs";
import path from "node:path";
import { messageOf } from "../../../base/errors";
import { megabytes } from "../../../base/words";
import { relativeInside } from "../../../workspace/paths";
import { Walker } from "../../files/walker";
import type { GitStateCache } from "../../git/state";
import { CommandRecord } from "../commands/command-record";
import { GitRecord } from "../commands/git-record";
import type { Coverage } from "../commands/coverage";
import { roomForCopies } from "../store/room";
import type { Author, UndoStore } from "../store/undo-store";
import { inGitFolder, judgeGitWrite } from "./git-folder-rules";
import { filesOpenForWriting, HeldCalls, mayBeInCall, type HeldCall } from "./held-calls";
import { PendingWrites, statsOf } from "./pending-writes";
import type { Settle, Watch } from "./protocol";

export interface GuardServices {
  store: UndoStore;
  coverage: Coverage;
  repositories: GitStateCache[];
  knownIds: ConstructorParameters<typeof PendingWrites>[2];
  confirmLoss(files: string[], reason: string): Promise<boolean>;
  onRefused(file: string, reason: string): void;
}

/** The last call that named a path. */
interface Touch {
  call: Pick<HeldCall, "thread" | "number">;
  time: number;
  /** It has a second name, through which it can be written unseen, so it stays pending to the end. */
  linked?: boolean;
}

const [FIRST_TICK_MS, LAST_TICK_MS] = [10, 500];
/** No call takes longer, unless its thread is shown as blocked in it. */
const CALL_PATIENCE_MS = 1000;
const GIT_QUIET_MS = 300;
/** A file that is written again and again is recorded less often the larger it is. */
const WAIT_MS_PER_MB = 200;

/**
 * Sees each write of one sandboxed command before it happens, and saves the file first. Once the command has let go of a
 * file, its change is recorded, so that a later save by anyone else is not taken for the command's.
 */
export class GuardedCommand {
  private readonly calls: HeldCalls;
  private readonly pending: PendingWrites;
  private record: CommandRecord;
  private readonly touches = new Map<string, Touch>();
  private readonly lastCalls = new Map<number, Touch["call"]>();
  private readonly git = new Map<GitStateCache, { record: GitRecord; time: number }>();
  /** Each file counts once against the limit, however often it is saved. */
  private readonly sizes = new Map<string, number>();
  private savedBytes = 0;
  private lossAllowed?: Promise<boolean>;
  private proc?: number;
  private timer?: NodeJS.Timeout;
  private delay = FIRST_TICK_MS;

  constructor(
    private readonly watch: Watch,
    private readonly services: GuardServices,
  ) {
    this.pending = new PendingWrites(services.store, watch.id, services.knownIds);
    this.record = new CommandRecord(services.store, watch.author);
    this.calls = new HeldCalls(watch.filter, (call) => void this.receive(call));
  }

  settle({ only, foreign }: Settle = {}): void {
    const isWanted = (file: string): boolean => !only || only.some((each) => relativeInside(each, file) !== undefined);
    const files = [...this.pending.originals.keys()].filter(isWanted);
    const inUse = this.inUse(files);
    if (foreign) this.pending.discard(files);
    else if (files.length) this.pending.end(files, this.record);
    for (const file of files) {
      if (inUse.has(file)) this.saveAgain(file);
      else this.touches.delete(file);
    }
    if (!only) for (const { record } of this.git.values()) record.settle(this.record);
  }

  reassign(author: Author): void {
    this.settle();
    this.record = new CommandRecord(this.services.store, author);
    this.sizes.clear();
    [this.savedBytes, this.lossAllowed] = [0, undefined];
  }

  close(): void {
    clearTimeout(this.timer);
    this.calls.close();
    if (this.proc !== undefined) closeSync(this.proc);
    const files = [...this.pending.originals.keys()];
    if (files.length) this.pending.end(files, this.record);
    for (const { record } of this.git.values()) record.end(this.record);
  }

  private async receive(call: HeldCall): Promise<void> {
    this.lastCalls.set(call.thread, call);
    let files = call.files.filter((file) => file !== undefined);
    try {
      const refusal = this.checkRules(call);
      if (refusal) return this.refuse(call, files.at(-1)!, refusal);
      files = this.filesChangedBy(call);
      this.save(files);
    } catch (error) {
      const reason = `undo cannot keep a copy (${messageOf(error)})`;
      if (!(await (this.lossAllowed ??= this.services.confirmLoss(files, reason))))
        return this.refuse(call, files[0]!, reason);
      for (const file of files) if (!this.pending.originals.has(file)) this.saveAgain(file);
    }
    for (const file of files) {
      const linked = this.touches.get(file)?.linked || (call.action === "link" && file === call.files[0]);
      this.touches.set(file, { call, time: Date.now(), linked });
    }
    if (files.length) this.findProcesses(call.thread);
    call.answer(true);
    if (files.length || this.git.size) this.tickSoon();
  }

  private refuse(call: HeldCall, file: string, reason: string): void {
    this.services.onRefused(file, reason);
    call.answer(false);
  }

  /** Why a call may not go on whatever is saved, if it may not. */
  private checkRules(call: HeldCall): string | undefined {
    for (const file of call.files.filter((file) => file !== undefined)) {
      const movesPinned =
        call.action === "rename" && this.watch.pinned.some((each) => each.startsWith(file + path.sep));
      if (movesPinned) return "that would move a secret, an ignored file or a repository";
      for (const cache of this.services.repositories) {
        const relative = inGitFolder(cache.repository, file);
        const verdict = relative === undefined ? "free" : judgeGitWrite(relative, file, call);
        if (verdict === "refused") return "in .git, the sandbox allows only staging, commits and branches";
        if (verdict !== "state") continue;
        const record = this.git.get(cache)?.record ?? new GitRecord(this.services.store, cache, this.watch.id);
        this.git.set(cache, { record, time: Date.now() });
      }
    }
    return undefined;
  }

  /** The paths that a call may change, as far as undo covers them. */
  private filesChangedBy({ action, files }: HeldCall): string[] {
    const { coverage } = this.services;
    const [first, second] = files;
    if (action === "link") return this.covered(files.filter((file) => file !== undefined));
    if (!first || (action === "rename" && !second)) return [];
    if ((action === "make-folder" || action === "create") && statsOf(first)) return [];
    if (action === "open" && statsOf(first)?.isDirectory()) return [];
    if (action === "make-folder") return coverage.covers(first, true) ? [first] : [];
    const named = files.filter((file) => file !== undefined);
    if (action !== "rename") return this.covered(named);
    // A folder takes all that is in it along. The two may also be exchanged.
    const moved = named.flatMap((folder) => this.pathsUnder(folder, named));
    const isFolder = statsOf(first)?.isDirectory() ?? false;
    return [...named.filter((file) => coverage.covers(file, statsOf(file)?.isDirectory() ?? isFolder)), ...moved];
  }

  private covered(files: string[]): string[] {
    return files.filter((file) => this.services.coverage.covers(file, statsOf(file)?.isDirectory() ?? false));
  }

  /** All that is in `folder`, under each of the folder's `names`. */
  private pathsUnder(folder: string, names: string[]): string[] {
    const { coverage } = this.services;
    const found: string[] = [];
    if (!statsOf(folder)?.isDirectory() || !names.some((name) => coverage.covers(name, true))) return found;
    new Walker(folder).top().walk((entry, parent) => {
      const paths = names.map((name) => path.join(name, parent.prefix, entry.name));
      const covered = paths.filter((file) => coverage.covers(file, entry.isDirectory()));
      found.push(...covered);
      return covered.length > 0;
    });
    return found;
  }

  private save(files: string[]): void {
    const fresh = files
      .filter((file) => !this.pending.originals.has(file))
      .map((file) => ({ file, stats: statsOf(file) }));
    const growth = ({ file, stats }: { file: string; stats?: Stats }): number =>
      stats?.isFile() && !this.pending.isSaved(file, stats) ? Math.max(0, stats.size - (this.sizes.get(file) ?? 0)) : 0;
    const needed = fresh.reduce((sum, each) => sum + growth(each), 0);
    const room = needed && roomForCopies(this.services.store.database, this.watch.maxStoreBytes, this.savedBytes);
    if (needed > room) throw new Error(`it needs ${megabytes(needed)} and has room for ${megabytes(room)}`);
    for (const each of fresh) {
      const bytes = growth(each);
      this.pending.begin(each.file, each.stats);
      this.savedBytes += bytes;
      if (bytes) this.sizes.set(each.file, each.stats!.size);
    }
  }

  /** Where a write can no longer be held back: with a copy if one can be made, and else with a note that there is none. */
  private saveAgain(file: string): void {
    try {
      this.save([file]);
    } catch {
      try {
        this.pending.begin(file, statsOf(file), false);
      } catch {
        // The store itself cannot be written to, as the user has been told.
      }
    }
  }

  private findProcesses(thread: number): void {
    try {
      this.proc ??= openSync(`/proc/${thread}/root/proc`, "r");
    } catch {
      // The thread has been killed, so its call will not happen.
    }
  }

  private inUse(files: string[]): Set<string> {
    if (files.length === 0 || this.proc === undefined) return new Set();
    const inCall = ({ call, time }: Touch): boolean =>
      this.lastCalls.get(call.thread) === call &&
      Date.now() - time < CALL_PATIENCE_MS &&
      mayBeInCall(call.thread, call.number);
    // The calls are looked at first: once one has returned, its file is among the open ones.
    const busy = files.filter((file) => {
      const touch = this.touches.get(file);
      return touch && (touch.linked || inCall(touch));
    });
    return new Set([...busy, ...filesOpenForWriting(`/proc/self/fd/${this.proc}`)]);
  }

  private tickSoon(): void {
    if (this.timer && this.delay === FIRST_TICK_MS) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.tick(), (this.delay = FIRST_TICK_MS));
  }

  private tick(): void {
    this.timer = undefined;
    const started = performance.now();
    const isDue = (file: string): boolean =>
      Date.now() - (this.touches.get(file)?.time ?? 0) >=
      Math.floor((this.sizes.get(file) ?? 0) / 2 ** 20) * WAIT_MS_PER_MB;
    const due = [...this.pending.originals.keys()].filter(isDue);
    const inUse = this.inUse(due);
    const done = due.filter((file) => !inUse.has(file));
    try {
      if (done.length) this.pending.end(done, this.record);
      for (const file of done) this.touches.delete(file);
      for (const [cache, { record, time }] of this.git) {
        if (Date.now() - time < GIT_QUIET_MS || record.isLocked()) continue;
        record.end(this.record);
        this.git.delete(cache);
      }
      if (done.length) this.services.store.trim(this.watch.maxStoreBytes);
    } catch {
      // They stay pending, and the end of the command reports the fault.
    }
    if (this.touches.size === 0) this.lastCalls.clear();
    if (this.pending.originals.size === 0 && this.git.size === 0) return;
    this.delay = Math.min(Math.max(this.delay * 2, 4 * (performance.now() - started)), LAST_TICK_MS);
    this.timer = setTimeout(() => this.tick(), this.delay);
  }
}
