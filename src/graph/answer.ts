import { setImmediate as nextTurn } from "node:timers/promises";
import { abortable } from "../base/async";
import { messageOf, ToolError } from "../base/errors";
import type { IndexExtension, OperationContext } from "./extension";
import { describeStaleness, filesNamedIn, flagStaleRows, freshnessOf, type Freshness } from "./freshness";
import { limits } from "./limits";
import type { Project } from "./project";
import { isDiskFault } from "./store/sql";
import type { Changes } from "./tree/change-tracker";

export interface Answer<Result = unknown> {
  result: Result;
  /** What the reader must know about the answer's footing: stale files, a borrowed index. Empty when all is fresh. */
  notes: string[];
  /** Present only when files are stale. */
  freshness?: Freshness;
  /** The graph is current and its files are watched, so the next change will be reported. */
  isWatched?: boolean;
}

export interface Question extends OperationContext {
  operation: string;
  args: unknown;
  /** False leaves stale files as they are, and flags them. */
  refresh: boolean;
  /** Runs the operation without building or refreshing the graph. */
  withoutIndex?: boolean;
}

interface Lag {
  changes: Changes;
  mode: Freshness["mode"];
  cause?: string;
}

/** Runs an operation on a graph that matches the files, or says how far it does not. */
export async function answer(project: Project, question: Question): Promise<Answer> {
  const extension = await extensionWith(project, question.operation);
  const run = (): Promise<unknown> => runOperation(project, extension, question);
  const borrowed = project.lender
    ? [
        `Answered from the index of the main checkout, ${project.lender}: both trees are clean and at the indexed commit.`,
      ]
    : [];
  if (project.lender || question.withoutIndex || extension.standalone?.includes(question.operation)) {
    return { result: await run(), notes: borrowed };
  }
  let lag = await catchUp(project, question);
  let result = await run();
  if (!lag && suspectNamedFiles(project, result)) {
    lag = await catchUp(project, question);
    result = await run();
  }
  project.auditSoon();
  const stale = new Set(lag && [...lag.changes.changed, ...lag.changes.removed]);
  if (!lag || !stale.size) return { result, notes: [], isWatched: project.tracker.quiet };
  const freshness = freshnessOf(lag.changes, project.refresher.files.size, lag.mode);
  return {
    result: flagStaleRows(result, stale),
    notes: [describeStaleness(lag.changes, freshness, lag.cause)],
    freshness,
  };
}

async function extensionWith(project: Project, operation: string): Promise<IndexExtension> {
  let failure: unknown;
  for (const load of project.extensions) {
    const extension = await load().catch((error: unknown) => void (failure ??= error));
    if (extension && Object.hasOwn(extension.operations, operation)) return extension;
  }
  const why = failure ? `a part of it did not load (${messageOf(failure)})` : "it is from another release";
  throw new ToolError(`The index process cannot run ${operation}: ${why}. Run codebuddy doctor.`, { cause: failure });
}

/** Up to its first `await`, an operation reads one state of the graph. */
async function runOperation(project: Project, extension: IndexExtension, question: Question): Promise<unknown> {
  const { signal, progress } = question;
  signal.throwIfAborted();
  const operation = extension.operations[question.operation]!;
  return project.database.read(() => operation(question.args as never, { signal, progress }));
}

async function catchUp(project: Project, { refresh, signal }: Question): Promise<Lag | undefined> {
  const { tracker, refresher } = project;
  if (!refresh && project.revision) return { changes: tracker.scan(refresher.files), mode: "refresh_disabled" };
  // A report of a save that came just before this question may still be in the event loop's queue.
  if (tracker.watching) await nextTurn().then(() => nextTurn());
  if (refresher.isCurrent) return undefined;
  const built = project.revision > 0;
  const update = abortable(project.refresh(), signal);
  if (!built) return void (await update);
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<true>(
    (resolve) => (timer = setTimeout(resolve, project.settings.limit(limits.refreshBudgetMs), true)),
  );
  try {
    if ((await Promise.race([update, overdue])) !== true) return undefined;
    return { changes: tracker.scan(refresher.files), mode: "refresh_running" };
  } catch (error) {
    if (!isDiskFault(error)) throw error;
    return { changes: refresher.outstanding, mode: "refresh_failed", cause: diskFaultMessage(project.dataHome, error) };
  } finally {
    clearTimeout(timer);
  }
}

export function diskFaultMessage(dataHome: string, error: unknown): string {
  return `The index could not be written (${messageOf(error)}). Free space in ${dataHome}, or set CODEBUDDY_HOME to a folder that can be written.`;
}

/** A watcher can miss a change, so the files that an answer names are looked at all the same. */
function suspectNamedFiles({ tracker, refresher }: Project, result: unknown): boolean {
  if (!tracker.watching) return false;
  const { files } = refresher;
  const { changed, removed } = tracker.compare(filesNamedIn(result, files), files);
  if (changed.length || removed.length) tracker.suspectAll();
  return changed.length + removed.length > 0;
}
