import { randomUUID } from "node:crypto";
import path from "node:path";
import { DeniedError, messageOf } from "../../../base/errors";
import { some } from "../../../base/words";
import type { Caller } from "../../../host/caller";
import type { Host } from "../../../host/host";
import type { Grant, GuardedProcess, Recording } from "../../../permissions/access";
import { removePlaceholders } from "../../../permissions/sandbox/placeholders";
import { realPath, relativeInside } from "../../../workspace/paths";
import type { Workspace } from "../../../workspace/workspace";
import { PendingWrites, statsOf } from "../guard/pending-writes";
import type { GuardOptions, Watch } from "../guard/protocol";
import type { WriteGuard } from "../guard/write-guard";
import { maxStoreBytes } from "../settings";
import type { BaselineOptions } from "../snapshot/baseline";
import { SnapshotRecorder } from "../snapshot/recorder";
import type { Author, UndoStore } from "../store/undo-store";
import { CommandRecord } from "./command-record";
import { GitRecord } from "./git-record";
import { RunningCommands, type Marker } from "./running-commands";

/** Where writes are not guarded, a job in the sandbox has what the user saves meanwhile copied this often. */
const RESCAN_MS = 3000;

/** Adds what commands change to their turns: through the write guard where there is one, and else by snapshots. */
export class CommandTracker {
  private readonly running: RunningCommands;
  private readonly snapshots: SnapshotRecorder;
  private guard?: Promise<WriteGuard>;
  /** The call that each guarded process last worked for. Its caller answers the guard's questions. */
  private readonly guarded = new Map<GuardedProcess, { id: string; grant: Grant }>();
  private readonly finishing = new Set<Promise<unknown>>();
  private recovery = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly store: UndoStore,
  ) {
    this.running = new RunningCommands(store.database.folder);
    const options = (): Omit<BaselineOptions, "share"> => ({
      ...this.folders(),
      processId: this.running.processId,
      maxStoreBytes: maxStoreBytes(host),
    });
    this.snapshots = new SnapshotRecorder(host, store, options, async () => (await this.guard)?.settle({}));
  }

  /** Records what commands had done when their CodeBuddy was killed. */
  recover(): Promise<void> {
    return (this.recovery = this.recovery
      .then(() =>
        this.running.recoverAbandoned((command, processId, ended) => this.recoverCommand(command, processId, ended)),
      )
      .catch((error) => this.warn(error)));
  }

  async track<T>(caller: Caller, grant: Grant, work: (grant: Grant) => Promise<T>): Promise<T> {
    await this.recover();
    const author = { conversation: caller.conversationId, turn: caller.turnId, label: "Command" };
    const { recording, finish } = grant.guarded
      ? this.guarding(author, grant)
      : await this.scanning(author, grant, caller.signal);
    try {
      return await work({ ...grant, recording });
    } finally {
      await finish().catch((error) => this.warn(error));
    }
  }

  /** Records all that has been changed so far, also by jobs that are still running. */
  async settle(): Promise<void> {
    await this.recover();
    await Promise.all(this.finishing);
    await (await this.guard)?.settle({}).catch((error) => this.warn(error));
    await this.snapshots.settle();
  }

  /** Runs a write to `files` that is not the work of a command. */
  async apart<T>(files: string[], write: () => Promise<T>): Promise<T> {
    await this.recovery;
    const settle = async (foreign: boolean): Promise<void> =>
      (await this.guard)?.settle({ only: files, foreign }).catch((error) => this.warn(error));
    await settle(false);
    return this.snapshots.apart(files, () => write().finally(() => settle(true)));
  }

  async dispose(): Promise<void> {
    await this.recovery;
    await Promise.all([...this.guarded.keys()].map((process) => process.end()));
    await Promise.all(this.finishing);
    await this.snapshots.settle();
    await this.snapshots.dispose();
    await (await this.guard)?.dispose();
    this.running.dispose();
  }

  private guarding(author: Author, grant: Grant): { recording: Recording; finish(): Promise<void> } {
    const guard = this.openGuard();
    const recording: Recording = {
      readOnly: [],
      extend: () => undefined,
      guard: async (filter, pinned) => this.guardProcess(await guard, { author, filter, pinned }, grant),
      takeOver: async (process) => {
        const owner = this.guarded.get(process);
        if (!owner) return;
        owner.grant = grant;
        this.running.add({ id: owner.id, author, started: Date.now() });
        await (await guard).reassign(owner.id, author);
      },
    };
    const finish = async (): Promise<void> => {
      await Promise.all(this.finishing);
      for (const owner of this.guarded.values())
        if (owner.grant === grant) await (await guard).settle({ id: owner.id });
      if (this.host.editor) this.store.announce();
    };
    return { recording, finish };
  }

  private async guardProcess(
    guard: WriteGuard,
    watch: Omit<Watch, "id" | "maxStoreBytes">,
    grant: Grant,
  ): Promise<GuardedProcess> {
    const owner = { id: randomUUID(), grant };
    const { id } = owner;
    const refusals = new Map<string, Set<string>>();
    const nameOf = (file: string): string => this.workspace.locate(file)?.display ?? file;
    const process: GuardedProcess = {
      takeRefusals: () => {
        const notes = [...refusals].map(
          ([reason, files]) => `It was not allowed to change ${some([...files])}: ${reason}.`,
        );
        refusals.clear();
        return notes;
      },
      end: async () => {
        if (this.guarded.delete(process))
          await this.inBackground(guard.unwatch(id).then(() => this.running.remove(id)));
      },
    };
    try {
      this.running.add({ id, author: watch.author, started: Date.now() });
    } catch {
      // The store cannot be written to, so the guard will ask before the first change.
    }
    this.guarded.set(process, owner);
    await guard.watch(
      { ...watch, id, maxStoreBytes: maxStoreBytes(this.host) },
      {
        confirmLoss: async (files, reason) =>
          (await owner.grant.confirm?.({
            title: "Let the command go on, although it cannot be undone?",
            subject: some(files.map(nameOf), 20, "\n"),
            reason: `It is about to change this, and ${reason}. A yes holds for the rest of the command.`,
          })) ?? false,
        onRefused: (file, reason) => void refusals.set(reason, (refusals.get(reason) ?? new Set()).add(nameOf(file))),
      },
    );
    return process;
  }

  private async scanning(
    author: Author,
    grant: Grant,
    signal: AbortSignal,
  ): Promise<{ recording: Recording; finish(): Promise<void> }> {
    const command = { id: randomUUID(), author, intent: grant.intent ?? noIntent, started: Date.now() };
    const end = (): Promise<void> => this.snapshots.end(command).then(() => this.running.remove(command.id));
    let uncopied: string[] = [];
    try {
      uncopied = await this.snapshots.begin(command, signal);
      this.running.add(command);
    } catch (error) {
      const reason = `Undo cannot cover what it changes: ${messageOf(error)}`;
      const question = {
        title: "Run the command, although it cannot be undone?",
        subject: some([...command.intent.writes, ...command.intent.deletes]),
        reason,
      };
      // A command that the user has approved still runs, as it may be the one that frees the disk.
      if (signal.aborted || (grant.sandboxed && !(await grant.confirm?.(question)))) {
        void this.inBackground(end());
        throw signal.aborted ? error : new DeniedError(`The command was not run. ${reason}`);
      }
      if (!grant.sandboxed) this.warn(error);
    }
    const lasting: Promise<unknown>[] = [];
    const finish = async (): Promise<void> => {
      if (lasting.length === 0) return end();
      const timer = grant.sandboxed ? setInterval(() => void this.snapshots.settle(), RESCAN_MS).unref() : undefined;
      void Promise.allSettled(lasting).then(() => (clearInterval(timer), this.inBackground(end())));
      await this.snapshots.settle();
    };
    return { recording: { readOnly: fewest(uncopied), extend: (until) => void lasting.push(until) }, finish };
  }

  private async recoverCommand(
    { id, author, intent, started }: Marker,
    processId: string,
    ended: number,
  ): Promise<void> {
    const record = new CommandRecord(this.store, author);
    if (this.guarded.size === 0) removePlaceholders(this.workspace);
    const changedLater = (file: string): boolean => (statsOf(file)?.ctimeMs ?? 0) > ended;
    const isUncertain = (gitFolder: string): boolean => intent?.runsGit === false || changedLater(gitFolder);
    GitRecord.recover(this.store, intent ? processId : id, record, isUncertain);
    if (intent) return this.snapshots.recover({ author, intent }, started, ended);
    const pending = PendingWrites.load(this.store, id);
    pending.end([...pending.originals.keys()], record, changedLater);
  }

  private openGuard(): Promise<WriteGuard> {
    const open = async (): Promise<WriteGuard> => new (await import("../guard/write-guard")).WriteGuard(this.folders());
    return (this.guard = this.guard?.then((guard) => (guard.failure ? open() : guard)) ?? open());
  }

  private inBackground(work: Promise<unknown>): Promise<unknown> {
    const done = work.catch((error) => this.warn(error)).finally(() => this.finishing.delete(done));
    this.finishing.add(done);
    return done;
  }

  private folders(): GuardOptions {
    const all = [...new Set(this.workspace.roots.map((root) => root.path))];
    return {
      roots: all.filter((root) => !all.some((other) => relativeInside(other, root))),
      root: this.workspace.root,
      storeFolder: this.store.database.folder,
      dataHome: realPath(this.host.dataHome),
    };
  }

  private warn(error: unknown): void {
    this.host.notify("warn", `Undo may not cover what a command has changed: ${messageOf(error)}`);
  }
}

const noIntent = { writes: [], deletes: [], runsGit: false };
const MAX_MOUNTS = 200;

/** A sandbox takes only so many rules, so where there are too many paths, the folders with the most stand for theirs. */
function fewest(paths: string[]): string[] {
  while (paths.length > MAX_MOUNTS) {
    const groups = [...Map.groupBy(paths, (file) => path.dirname(file))];
    const [folder] = groups.reduce((a, b) => (b[1].length > a[1].length ? b : a));
    paths = [folder, ...paths.filter((file) => relativeInside(folder, file) === undefined)];
  }
  return paths;
}
