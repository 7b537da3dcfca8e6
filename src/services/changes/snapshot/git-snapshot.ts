import { nativePath } from "../../../base/file-names";
import { relativeInside } from "../../../workspace/paths";
import { repositoriesOf } from "../../git/layout";
import { GitError } from "../../git/run";
import { GitStateCache, type GitState } from "../../git/state";
import { CommandRecord } from "../commands/command-record";
import { GitRecord } from "../commands/git-record";
import type { Author, UndoStore } from "../store/undo-store";

export interface GitSettle {
  author: Author;
  uncertain: boolean;
  /** No command is running after this. */
  last: boolean;
}

/** The state of the workspace's repositories around commands whose writes are not guarded. */
export class GitSnapshot {
  private readonly caches = new Map<string, GitStateCache>();
  private records = new Map<string, GitRecord>();
  private settled: { top: string; changed: Set<string>; state: GitState }[] = [];

  constructor(
    private readonly store: UndoStore,
    private readonly roots: string[],
    private readonly processId: string,
  ) {}

  begin(): void {
    this.records = new Map();
    for (const repository of repositoriesOf(this.roots)) {
      const cache = this.caches.get(repository.gitFolder) ?? new GitStateCache(repository);
      this.caches.set(repository.gitFolder, cache);
      ifReadable(() => this.records.set(repository.top, new GitRecord(this.store, cache, this.processId)));
    }
  }

  settle({ author, uncertain, last }: GitSettle): void {
    this.settled = [];
    for (const [top, record] of this.records) {
      ifReadable(() => {
        const { changed, state } = record.settle(new CommandRecord(this.store, author), uncertain);
        this.settled.push({ top, changed: new Set(changed), state });
      });
      if (last) record.discard();
    }
  }

  /** Whether git has evidently written a file: its index entry has just changed, or has the file's new content. */
  wrote(file: string, blob: string | undefined): boolean {
    return this.settled.some(({ top, changed, state }) => {
      const relative = relativeInside(top, file);
      if (relative === undefined) return false;
      const key = `index:${Buffer.from(nativePath(relative)).toString("latin1")}`;
      return changed.has(key) || (!!blob && state.stages(relative, blob));
    });
  }
}

/** Without git, or in a repository that it refuses, there is no state to keep. */
function ifReadable(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
  }
}
