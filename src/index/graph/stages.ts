import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { abortable } from "../../base/async";
import { messageOf } from "../../base/errors";
import { isLocked, withLock } from "../../base/lock";
import type { Stage } from "./extension";
import type { Progress } from "./update-scheduler";

export interface StageStatus {
  name: string;
  state: "pending" | "running" | "completed" | "failed";
  done?: number;
  total?: number;
  error?: string;
}

export interface StageParts {
  /** For each stage, a lock and a note of the revision that it last completed. */
  folder: string;
  revision(): number;
  /** Changes with anything but the files that a stage may rest on: commits and settings. */
  circumstances(): string;
  /** Settles once what stages have derived so far is stored. */
  written(): Promise<void>;
  signal: AbortSignal;
  onProgress(progress: Progress | undefined): void;
}

interface StageState {
  running?: Promise<void>;
  /** What the stage has caught up with in this process. */
  reached?: string;
  progress?: { done: number; total: number };
  failure?: { at: string; error: unknown };
}

/** Runs the work that follows the graph. */
export class StageRunner {
  private readonly states = new Map<string, StageState>();

  constructor(private readonly parts: StageParts) {}

  async settle(stage: Stage, signal: AbortSignal): Promise<void> {
    const state = this.stateOf(stage);
    // One more run after the present one is enough: waiting for quiet could take for ever while files keep changing.
    if (state.running)
      await abortable(
        state.running.catch(() => undefined),
        signal,
      );
    if (state.reached === this.goal(stage)) return;
    state.running ??= this.run(stage, state).finally(() => (state.running = undefined));
    await abortable(state.running, signal);
  }

  /** Runs stages in turn. One that fails holds up no other, and is not tried again until something changes. */
  async catchUp(stages: Stage[], signal: AbortSignal): Promise<void> {
    for (const stage of stages) {
      if (this.stateOf(stage).failure?.at === this.goal(stage)) continue;
      await this.settle(stage, signal).catch(() => signal.throwIfAborted());
    }
  }

  /** Makes every stage run again. */
  reset(stages: Stage[]): void {
    for (const stage of stages) {
      Object.assign(this.stateOf(stage), { reached: undefined, failure: undefined });
      rmSync(this.doneFile(stage), { force: true });
    }
  }

  /** Whether some process has completed the stage for the files as they are. */
  isComplete(stage: Pick<Stage, "name">): boolean {
    try {
      return readFileSync(this.doneFile(stage), "utf8") === String(this.parts.revision());
    } catch {
      return false;
    }
  }

  status(stage: Stage): StageStatus {
    const { name } = stage;
    const { running, progress, failure } = this.stateOf(stage);
    if (running || isLocked(this.doneFile(stage))) return { name, state: "running", ...progress };
    if (failure) return { name, state: "failed", error: messageOf(failure.error) };
    return { name, state: this.isComplete(stage) ? "completed" : "pending" };
  }

  async stopped(): Promise<void> {
    await Promise.allSettled([...this.states.values()].map(({ running }) => running));
  }

  private async run(stage: Stage, state: StageState): Promise<void> {
    const { signal, onProgress } = this.parts;
    const progress = (done: number, total: number): void => {
      state.progress = { done, total };
      onProgress({ step: stage.name, done, total });
    };
    // The caller may be inside a read transaction, which must not last as long as the stage does.
    await Promise.resolve();
    let goal = this.goal(stage);
    try {
      const runOnce = async (): Promise<void> => {
        goal = this.goal(stage);
        if (stage.filesOnly && this.isComplete(stage)) return;
        const revision = this.parts.revision();
        await stage.run({ signal, progress });
        await this.parts.written();
        signal.throwIfAborted();
        writeFileSync(this.doneFile(stage), String(revision));
      };
      await withLock(this.doneFile(stage), runOnce, signal);
      Object.assign(state, { reached: goal, failure: undefined });
    } catch (error) {
      state.failure = { at: goal, error };
      throw error;
    } finally {
      if (state.progress) onProgress(undefined);
      state.progress = undefined;
    }
  }

  private goal(stage: Stage): string {
    return `${this.parts.revision()} ${stage.filesOnly ? "" : this.parts.circumstances()}`;
  }

  private stateOf({ name }: Stage): StageState {
    let state = this.states.get(name);
    if (!state) this.states.set(name, (state = {}));
    return state;
  }

  private doneFile({ name }: Pick<Stage, "name">): string {
    return path.join(this.parts.folder, `${name.replace(/\W/g, "_")}.done`);
  }
}
