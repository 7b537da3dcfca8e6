import { existsSync } from "node:fs";
import path from "node:path";
import { repositoryAt } from "../../git/layout";
import { GitState, type GitStateCache } from "../../git/state";
import type { StoredPath, UndoStore } from "../store/undo-store";
import type { CommandRecord } from "./command-record";

/** A repository's row in `pending` goes by this name after the command's id. */
const rowOf = (commandId: string): string => `${commandId}/git`;

const blobIds = new WeakMap<GitState, string>();

/** A repository's state from before a command wrote to it. It is in the store, so that a kill does not lose it. */
export class GitRecord {
  private before: GitState;

  constructor(
    private readonly store: UndoStore,
    private readonly cache: GitStateCache,
    private readonly commandId: string,
  ) {
    this.before = this.keep(cache.read());
  }

  /** Records what a command that was killed had done to repositories. */
  static recover(
    store: UndoStore,
    commandId: string,
    record: CommandRecord,
    isUncertain: (gitFolder: string) => boolean,
  ): void {
    const sql = "DELETE FROM pending WHERE command = ? RETURNING path, blob";
    record.add((setId) => {
      for (const row of store.database.all<{ path: StoredPath; blob: string }>(sql, rowOf(commandId))) {
        const [repository, saved] = [repositoryAt(store.absolute(row.path)), store.blobs.get(row.blob)];
        const change = repository && saved && GitState.parse(saved.toString()).changeTo(GitState.read(repository));
        if (change)
          store.addRepositoryChanges(setId, [
            { top: repository.top, change, uncertain: isUncertain(repository.gitFolder) },
          ]);
      }
    });
  }

  /** Whether git is in the middle of a write, or waits for a hook. */
  isLocked(): boolean {
    return ["index.lock", "HEAD.lock"].some((name) => existsSync(path.join(this.cache.repository.gitFolder, name)));
  }

  /** Records what has changed so far, and gives that with the state as it is now. */
  settle(record: CommandRecord, uncertain = false): { changed: string[]; state: GitState } {
    const state = this.cache.read();
    const change = this.before.changeTo(state);
    if (change) {
      record.add((setId) => {
        this.store.addRepositoryChanges(setId, [{ top: this.cache.repository.top, change, uncertain }]);
        this.before = this.keep(state);
      });
    }
    return { changed: Object.keys(change ?? {}), state };
  }

  end(record: CommandRecord): void {
    this.settle(record);
    this.discard();
  }

  discard(): void {
    this.store.database.run(
      "DELETE FROM pending WHERE command = ? AND path = ?",
      rowOf(this.commandId),
      this.storedPath,
    );
  }

  private get storedPath(): StoredPath {
    return this.store.stored(this.cache.repository.top);
  }

  private keep(state: GitState): GitState {
    const blob = this.store.blobs.put(state.serialized, blobIds.get(state));
    blobIds.set(state, blob);
    this.store.database.run(
      "INSERT OR REPLACE INTO pending VALUES (?, ?, ?, 0, NULL)",
      rowOf(this.commandId),
      this.storedPath,
      blob,
    );
    return state;
  }
}
