import { setImmediate as nextTurn } from "node:timers/promises";
import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { isDiskFault } from "../../base/sqlite";
import { describeUnread } from "./coverage";
import type { IndexExtension, OperationContext } from "./extension";
import { limits } from "./limits";
import type { Project } from "./project";
import { describeStaleness, filesNamedIn, flagStaleRows, freshnessOf, type Freshness } from "./staleness";
import type { FileRecords } from "./store/files";
import type { Changes } from "./tree/change-tracker";

export interface Answer<Result = unknown> {
  result: Result;
  /** What the reader must know about the answer: stale or unread files, a borrowed index. Empty when all is fresh. */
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
  const start = (): unknown => startOperation(extension, question);
  // Up to its first `await`, an operation reads one state of the graph.
  const run = (): unknown => project.database.read(start);
  const borrowed = project.lender
    ? [
        `Answered from the index of the main checkout, ${project.lender}: both trees are clean and at the indexed commit.`,
      ]
    : [];
  if (project.lender || question.withoutIndex || extension.standalone?.includes(question.operation)) {
    return { result: await run(), notes: borrowed };
  }
  const attempt = async (): Promise<{ result: unknown; lag?: Lag; files: FileRecords; unread: string[] }> => {
    const { database, updates, tracker } = project;
    // A report of a save that came just before this question may still be in the event loop's queue.
    if (tracker.watching) await nextTurn().then(() => nextTurn());
    // Mostly nothing has changed, and one read of the database does for finding that out and for the answer.
    const quick =
      question.refresh &&
      database.read(
        () => updates.isCurrent && { files: updates.files, unread: describeUnread(project), running: start() },
      );
    if (quick) return { files: quick.files, unread: quick.unread, result: await quick.running };
    const lag = await catchUp(project, question);
    return { lag, result: await run(), files: updates.files, unread: describeUnread(project) };
  };
  const first = await attempt();
  const { result, lag, unread } =
    !first.lag && suspectNamedFiles(project, first.result, first.files) ? await attempt() : first;
  project.auditSoon();
  const stale = new Set(lag && [...lag.changes.changed, ...lag.changes.removed]);
  if (!lag || !stale.size) return { result, notes: unread, isWatched: project.tracker.quiet };
  const freshness = freshnessOf(lag.changes, project.updates.files.size, lag.mode);
  return {
    result: flagStaleRows(result, stale),
    notes: [describeStaleness(lag.changes, freshness, lag.cause), ...unread],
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

function startOperation(extension: IndexExtension, { operation, args, signal, progress }: Question): unknown {
  signal.throwIfAborted();
  return extension.operations[operation]!(args as never, { signal, progress });
}

async function catchUp(project: Project, { refresh, signal }: Question): Promise<Lag | undefined> {
  const { tracker, updates } = project;
  if (!refresh && project.revision) return { changes: tracker.scan(updates.files), mode: "refresh_disabled" };
  const built = project.revision > 0;
  const update = abortable(project.refresh(), signal);
  if (!built) return void (await update);
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<true>(
    (resolve) => (timer = setTimeout(resolve, project.settings.limit(limits.refreshBudgetMs), true)),
  );
  try {
    if ((await Promise.race([update, overdue])) !== true) return undefined;
    return { changes: tracker.scan(updates.files), mode: "refresh_running" };
  } catch (error) {
    if (!isDiskFault(error)) throw error;
    return { changes: updates.outstanding, mode: "refresh_failed", cause: diskFaultMessage(project.dataHome, error) };
  } finally {
    clearTimeout(timer);
  }
}

export function diskFaultMessage(dataHome: string, error: unknown): string {
  return `The index could not be written (${messageOf(error)}). Free space in ${dataHome}, or set CODEBUDDY_HOME to a folder that can be written.`;
}

/** A watcher can miss a change, so the files that an answer names are looked at all the same. */
function suspectNamedFiles({ tracker }: Project, result: unknown, files: FileRecords): boolean {
  if (!tracker.watching) return false;
  const { changed, removed } = tracker.compare(filesNamedIn(result, files), files);
  if (changed.length || removed.length) tracker.suspectAll();
  return changed.length + removed.length > 0;
}
