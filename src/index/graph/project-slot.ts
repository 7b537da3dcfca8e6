import { existsSync, rmSync, statSync } from "node:fs";
import { Queue } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { withLock } from "../../base/lock";
import { isDamage, isDiskFault } from "../../base/sqlite";
import { findRepository, isLinkedWorktree } from "../../services/git/layout";
import { answer, diskFaultMessage, type Answer, type Question } from "./answer";
import { NeedsOwnIndex, Project, type ProjectOptions } from "./project";
import { GraphDatabase } from "./store/database";
import { graphFileIn, indexFolderOf } from "./store/location";
import { indexedSiblings, isBuilt, mayBorrow, seed, similarIndex } from "./worktrees";

export interface OpenOptions {
  /** Never borrow a sibling worktree's index. */
  own?: boolean;
  /** False builds a worktree's first index from nothing. */
  seed?: boolean;
}

const lockWaitMs = 120_000;

/** Holds a root's open project, and replaces it when its index is damaged, cleared, or may no longer be borrowed. */
export class ProjectSlot {
  private project: Project | undefined;
  private readonly changes = new Queue();
  private readonly folder: string;
  /** Told once, with the next answer. */
  private notes: string[] = [];

  constructor(
    private readonly options: ProjectOptions,
    private readonly onOpen: (project: Project) => void = () => undefined,
  ) {
    this.folder = indexFolderOf(options.dataHome, options.root);
  }

  get current(): Project | undefined {
    return this.project;
  }

  async ask(question: Question, open: OpenOptions = {}, prepare?: (project: Project) => void): Promise<Answer> {
    for (let repaired = false; ;) {
      let project: Project | undefined;
      try {
        project = await this.open(open);
        prepare?.(project);
        const given = await answer(project, question);
        return { ...given, notes: [...this.notes.splice(0), ...given.notes] };
      } catch (error) {
        if (error instanceof NeedsOwnIndex || (project?.lender && isDamage(error))) open = { ...open, own: true };
        else if (isDamage(error) && !repaired) await this.repair(project, error).then(() => (repaired = true));
        else if (project?.closed && !question.signal.aborted && !repaired) repaired = true;
        else if (isDiskFault(error))
          throw new ToolError(diskFaultMessage(this.options.dataHome, error), { cause: error });
        else throw error;
      }
    }
  }

  open(options: OpenOptions = {}): Promise<Project> {
    return this.changes.run(async () => {
      const { project } = this;
      if (project && !project.database.replaced) {
        if (!project.lender || (!options.own && !isBuilt(this.folder) && (await mayBorrow(project)))) return project;
      }
      await this.release();
      this.project = await this.openAnew(options);
      this.onOpen(this.project);
      return this.project;
    });
  }

  /** Deletes the index. Gives whether there was one. */
  clear(): Promise<boolean> {
    return this.changes.run(async () => {
      await this.release();
      const existed = isBuilt(this.folder);
      if (existsSync(this.folder)) await this.locked(() => this.removeFolder());
      return existed;
    });
  }

  close(): Promise<void> {
    return this.changes.run(() => this.release());
  }

  private async release(): Promise<void> {
    const { project } = this;
    this.project = undefined;
    await project?.close();
  }

  private async openAnew(options: OpenOptions): Promise<Project> {
    const { root, dataHome } = this.options;
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw new ToolError(`${root} is not a folder any more. If the project moved, register its new path.`);
    }
    const isNewWorktree = isLinkedWorktree(findRepository(root)) && !isBuilt(this.folder);
    const [sibling] = isNewWorktree ? await indexedSiblings(root, dataHome) : [];
    if (sibling?.isMain && !options.own) {
      const lent = GraphDatabase.open(indexFolderOf(dataHome, sibling.root), { readOnly: true });
      const borrowed = new Project(lent, this.options, sibling.root);
      if (await mayBorrow(borrowed)) return borrowed;
      await borrowed.close();
    }
    return this.locked(() => {
      if (options.seed !== false && !existsSync(graphFileIn(this.folder))) {
        const from = sibling ? indexFolderOf(dataHome, sibling.root) : similarIndex(root, dataHome);
        if (from && seed(root, this.folder, from))
          this.notes.push(`The index was seeded from ${sibling?.root ?? "that of a similar checkout"}.`);
      }
      return new Project(this.openDatabase(), this.options);
    });
  }

  private openDatabase(): GraphDatabase {
    try {
      return GraphDatabase.open(this.folder, { readOnly: false });
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.discard(error);
      return GraphDatabase.open(this.folder, { readOnly: false });
    }
  }

  private repair(damaged: Project | undefined, error: unknown): Promise<void> {
    return this.changes.run(async () => {
      if (damaged !== this.project) return;
      await this.locked(async () => {
        // Another process may have met the same damage first, and its new index is sound.
        const repairedElsewhere = damaged?.database.replaced;
        await this.release();
        if (!repairedElsewhere) this.discard(error);
      });
    });
  }

  private discard(cause: unknown): void {
    this.removeFolder();
    this.notes.push(`The stored index could not be used (${messageOf(cause)}), so it was discarded and is built anew.`);
  }

  private removeFolder(): void {
    try {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    } catch (cause) {
      const advice = "Close other windows and commands that use this project, then try again.";
      throw new ToolError(`The index could not be deleted (${messageOf(cause)}). ${advice}`, { cause });
    }
  }

  private locked<T>(work: () => Promise<T> | T): Promise<T> {
    return withLock(this.folder, work, AbortSignal.timeout(lockWaitMs));
  }
}
