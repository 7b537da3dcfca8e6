import { randomUUID } from "node:crypto";
import { chmodSync, createReadStream, lstatSync, mkdirSync, rmdirSync } from "node:fs";
import { Readable } from "node:stream";
import { ToolError } from "../../base/errors";
import { nativePath } from "../../base/file-names";
import type { HealthCheck } from "../../base/health";
import { count, some } from "../../base/words";
import type { Caller } from "../../host/caller";
import type { Host } from "../../host/host";
import type { Grant } from "../../permissions/access";
import type { Workspace } from "../../workspace/workspace";
import type { CommandTracker } from "./commands/tracker";
import { permissionsOf, type Content } from "./content";
import type { Checkpoints, FileVersion, Restore, RestoreOptions, UndoableTurn } from "./contract";
import { applyGitChanges, describeGitChange, inverse, reverseGitChanges, type GitReversal } from "./git-reversal";
import { blockerOf, isInWorkingTree, reverseChanges, type Reversal } from "./reversal";
import { maxStoreBytes } from "./settings";
import { checkStoreHealth } from "./store/room";
import type { Change, ChangeSet, UndoStore, Version } from "./store/undo-store";
import type { Commit, Writer } from "./writer";

interface Plan {
  /** Asked again under the lock, since another window may have been first. */
  sets(): ChangeSet[];
  kind: "restore" | "redo";
  conversation: string;
  withUncertain: boolean;
  mark(sets: ChangeSet[], id: string): void;
  /** Whether the very same has just been done. */
  isRepeat(): boolean;
}

/** Takes turns back, and brings them back again. Each of the two is recorded, so nothing that it replaces is lost. */
export class TurnCheckpoints implements Checkpoints {
  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly store: UndoStore,
    private readonly writer: Writer,
    private readonly commands: CommandTracker,
  ) {}

  track<T>(caller: Caller, grant: Grant, work: (grant: Grant) => Promise<T>): Promise<T> {
    return this.commands.track(caller, grant, work);
  }

  async list(): Promise<UndoableTurn[]> {
    await this.commands.settle();
    // By their first change, since a job may go on writing long after its turn.
    const turns = [...Map.groupBy(this.store.inEffect(), ({ turn }) => turn)].reverse();
    return turns.map(([turnId, sets]) => ({ turnId, time: sets.at(-1)!.time, paths: this.subjectsOf(sets) }));
  }

  async restore(turnIds: string[], { conversationId = "", confirm }: RestoreOptions = {}): Promise<Restore> {
    await this.commands.settle();
    const sets = (): ChangeSet[] => this.store.inEffect({ turns: turnIds });
    const uncertain = this.subjectsOf(sets(), ({ uncertain }) => !!uncertain);
    const withUncertain = uncertain.length === 0 || ((await confirm?.(uncertain)) ?? false);
    const mark = (restored: ChangeSet[], id: string): void => this.store.markRestored(restored, id);
    const isRepeat = (): boolean => sets().length === 0 && this.store.wereRestoredLast(turnIds);
    const result = await this.reverse({
      sets,
      kind: "restore",
      conversation: conversationId,
      withUncertain,
      mark,
      isRepeat,
    });
    if (withUncertain) return result;
    const left = `Left ${some(uncertain)}, which changed while a command ran, but perhaps not by it.`;
    return { text: `${result.text} ${left}`, complete: false, leftUncertain: true };
  }

  async redo(conversation?: string): Promise<Restore> {
    const restore = this.store.lastRestore(conversation);
    if (!restore) return { text: "There is nothing to redo.", complete: true };
    const isRepeat = (): boolean => this.store.get(restore.id)?.restored ?? true;
    const sets = (): ChangeSet[] => (isRepeat() ? [] : [restore]);
    const mark = (redone: ChangeSet[], id: string): void => redone.forEach((set) => this.store.markRedone(set, id));
    return this.reverse({
      sets,
      kind: "redo",
      conversation: restore.conversation,
      withUncertain: true,
      mark,
      isRepeat,
    });
  }

  async versionsOf(file: string): Promise<FileVersion[]> {
    await this.commands.settle();
    return this.store.versionsOf(file).map((version) => ({
      ...version,
      read: () => {
        const { bytes, large } = this.store.load({ blob: version.id, mode: 0 }, file)!;
        return large?.file ? createReadStream(large.file) : Readable.from([bytes]);
      },
    }));
  }

  async checkHealth(): Promise<HealthCheck[]> {
    return [checkStoreHealth(this.store.database.folder, maxStoreBytes(this.host))];
  }

  async dispose(): Promise<void> {
    await this.commands.dispose();
    this.store.database.close();
  }

  /** The files, and the parts of a repository, that sets have changed. */
  private subjectsOf(sets: ChangeSet[], wanted = (_change: { uncertain?: boolean }) => true): string[] {
    const names = (role: "applied" | "folder"): string[] =>
      sets.flatMap(({ id }) => this.store.entries(id, role).filter(wanted)).map(({ file }) => this.nameOf(file));
    const files = names("applied");
    const git = sets.flatMap(({ id }) => this.store.repositoryChanges(id).filter(wanted));
    const inGit = git.flatMap(({ change }) => describeGitChange(change).map((part) => `git: ${part}`));
    return [...new Set([...(files.length ? files : names("folder").map((name) => `${name}/`)), ...inGit])];
  }

  private async reverse({
    sets: currentSets,
    kind,
    conversation,
    withUncertain,
    mark,
    isRepeat,
  }: Plan): Promise<Restore> {
    const { store, workspace, writer } = this;
    const wanted = ({ uncertain }: { uncertain?: boolean }): boolean => withUncertain || !uncertain;
    const entriesOf = (sets: ChangeSet[], role: "applied" | "folder"): Change<Version>[][] =>
      sets.map(({ id }) => store.entries(id, role).filter(wanted));
    const files = [...new Set(entriesOf(currentSets(), "applied").flatMap((all) => all.map(({ file }) => file)))];
    let reversal!: Reversal;
    let repeated = false;
    let git: GitReversal | undefined;
    let folders: Change<Version>[] = [];
    const prepare = async (): Promise<Commit> => {
      const sets = currentSets();
      repeated = isRepeat();
      if (sets.some(({ status }) => status === "expired")) throw expired();
      reversal = await reverseChanges(entriesOf(sets, "applied"), { workspace, store, writer });
      for (const { before } of reversal.changes) this.keepCopy(before);
      folders = netChanges(entriesOf(sets, "folder").flat());
      if (!git) {
        // Git goes first: it is the more likely to refuse, and after a kill a second undo finds its part done.
        const planned = reverseGitChanges(sets.flatMap(({ id }) => store.repositoryChanges(id).filter(wanted)));
        await applyGitChanges(planned.changes);
        git = planned;
      }
      const record = (): void => {
        if (repeated) return;
        // Even a restore of nothing is noted, or a redo would take back an older one.
        const id = randomUUID();
        const label = kind === "restore" ? "Undo" : "Redo";
        store.saveSet({ id, kind, status: "applied", hunks: {}, conversation, turn: id, label, time: Date.now() });
        store.addChanges(id, "applied", reversal.changes);
        store.addEntries(
          id,
          "folder",
          folders.map(({ file, before, after }) => ({ file, before: after, after: before })),
        );
        store.addRepositoryChanges(id, git!.changes);
        mark(sets, id);
      };
      return { ...reversal, record, finish: () => this.reverseFolders(folders) };
    };
    try {
      await writer.commit(files, new AbortController().signal, prepare);
    } catch (error) {
      await applyGitChanges(git?.changes.map(inverse) ?? []);
      throw error;
    }
    if (repeated) return { text: "That has been done already.", complete: true, repeated };
    return this.describe(kind === "restore" ? "Restored" : "Redid the changes to", reversal, git!, folders.length);
  }

  /** Content that is not in memory is saved before it is replaced. Only the agent's own can be lost if that fails. */
  private keepCopy(content: Content | undefined): void {
    const file = content?.large?.file;
    try {
      if (file) this.store.blobs.putFile(file, lstatSync(nativePath(file)));
    } catch {
      // A redo will say that it has no copy.
    }
  }

  /** Brings back removed folders, which may have been empty, and removes those that were made, if they are empty now. */
  private reverseFolders(folders: Change<Version>[]): void {
    for (const { file, before } of folders) {
      try {
        if (!isInWorkingTree(this.workspace, file) || blockerOf(this.workspace, file)) continue;
        if (!before) rmdirSync(nativePath(file));
        else {
          mkdirSync(nativePath(file), { recursive: true });
          chmodSync(nativePath(file), permissionsOf(before.mode));
        }
      } catch {
        // Other files are in it, or in its place.
      }
    }
  }

  private describe(verb: string, reversal: Reversal, git: GitReversal, folders: number): Restore {
    const names = [...new Set([...reversal.changes, ...reversal.beneathBuffers].map(({ file }) => this.nameOf(file)))];
    const kept = reversal.kept.map((file) => this.nameOf(file));
    const skipped = [...reversal.skipped].map(([file, cause]) => `${this.nameOf(file)} (${cause})`);
    const inGit = git.changes.flatMap(({ change }) => describeGitChange(change));
    const nothing = folders ? `${verb} ${count(folders, "folder")}.` : inGit.length ? "" : "No file was changed.";
    const sentences = [
      names.length ? `${verb} ${count(names.length, "file")}: ${some(names)}.` : nothing,
      inGit.length && `In git: ${inGit.join("; ")}.`,
      kept.length && `Kept later edits that overlap the change in ${some(kept)}.`,
      git.kept.length && `In git, kept later changes to ${some(git.kept)}.`,
      skipped.length && `Could not put back ${some(skipped)}.`,
      kept.length && "`codebuddy undo --versions FILE` lists the saved versions of a file.",
    ];
    return { text: sentences.filter(Boolean).join(" "), complete: !kept.length && !skipped.length && !git.kept.length };
  }

  private nameOf(file: string): string {
    return (this.workspace.locate(file)?.display ?? file).toWellFormed();
  }
}

/** Each folder from its first state to its last, in the order for reversing: removals from within, then creations from without. */
function netChanges(entries: Change<Version>[]): Change<Version>[] {
  const rank = ({ file, before }: Change<Version>): number => (before ? file.length : -file.length);
  return [...Map.groupBy(entries, ({ file }) => file)]
    .map(([file, steps]) => ({ file, before: steps[0]!.before, after: steps.at(-1)!.after }))
    .filter(({ before, after }) => before?.mode !== after?.mode)
    .sort((a, b) => rank(a) - rank(b));
}

function expired(): ToolError {
  return new ToolError(
    "That checkpoint was dropped to keep the undo data under its size cap, so nothing was changed. Restore a later one, and raise codebuddy.undo.maxMegabytes to keep more.",
  );
}
