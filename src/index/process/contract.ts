// The index process hosts the graph and, as extensions, search and analysis. See src/index/graph/extension.ts.
import type { analysisExtension } from "../analysis/extension";
import type { Event } from "../../base/events";
import type { Answer } from "../graph/answer";
import type { graphExtension } from "../graph/operations";
import type { Progress } from "../graph/update-scheduler";
import type { IndexSummary } from "../graph/store/location";
import type { insightExtension } from "../insight/extension";
import type { searchExtension } from "../search/extension";
import type { ProjectRegistry } from "./registry";

type OperationsOf<Create> = Create extends (...args: never[]) => { operations: infer Operations } ? Operations : never;

export type Operations = OperationsOf<typeof graphExtension> &
  OperationsOf<typeof insightExtension> &
  OperationsOf<typeof searchExtension> &
  OperationsOf<typeof analysisExtension>;

export type ArgsOf<Name extends keyof Operations> = Operations[Name] extends (
  args: infer Args,
  ...rest: never[]
) => unknown
  ? Args
  : never;
export type ResultOf<Name extends keyof Operations> = Operations[Name] extends (...args: never[]) => infer Result
  ? Awaited<Result>
  : never;

/** Which project a tool means. They are resolved in this order; the default is the workspace. */
export interface IndexTarget {
  collection?: string;
  project?: string;
  path?: string;
  /** False skips the automatic refresh, and stale files are flagged instead. */
  refresh?: boolean;
  /** Any folder's real path, unchecked. It is for what the user typed, never for a tool's arguments. */
  root?: string;
}

/** A project that a call went to. */
export interface TargetProject {
  root: string;
  /** What leads its paths in answers: its name and a slash in a workspace of several folders, else nothing. */
  prefix: string;
  inWorkspace: boolean;
  /** How the target came to mean this project. */
  how: string;
  /** Where in the project the target's `path` lies. */
  within?: string;
}

export interface KnownProject {
  name: string;
  path: string;
  /** The name of its index. */
  collection: string;
  registered: boolean;
  current: boolean;
  exists: boolean;
  /** Absent until it is indexed. */
  index?: IndexSummary;
}

export interface CallOptions {
  target?: IndexTarget;
  /** The arguments that are paths, or the path in one such as `path:symbol`. A folder's name may lead each. */
  paths?: string[];
  signal: AbortSignal;
  onProgress?: (message: string) => void;
  /** Runs the operation without building or refreshing the graph. */
  withoutIndex?: boolean;
}

export interface IndexProgress {
  root: string;
  /** Undefined when a piece of work has ended. */
  progress?: Progress;
}

/** The door to the index process, for tools, hovers and panels alike. */
export interface Index {
  /**
   * Builds or refreshes the index as needed, then runs an operation in the index process. In a workspace of several
   * folders it goes to the one that `options.paths` name, or else to the first.
   */
  call<Name extends keyof Operations>(
    name: Name,
    args: ArgsOf<Name>,
    options: CallOptions,
  ): Promise<Answer<ResultOf<Name>>>;
  /** A hover's facts. Asked again while nothing has changed, they come from memory. */
  factsAt(word: ArgsOf<"factsAt">, options: CallOptions): Promise<Answer<ResultOf<"factsAt">>>;
  /** The projects that a call with this target and these paths is about. */
  places(target?: IndexTarget, paths?: string[]): Promise<TargetProject[]>;
  /** The workspace's folders and the registered projects. */
  projects(): Promise<KnownProject[]>;
  readonly registry: ProjectRegistry;
  /** Indexes the workspace's folders and keeps them fresh. It settles when their graphs are built. */
  start(signal: AbortSignal): Promise<void>;
  /** Tells the index of files (absolute paths) that changed, without waiting for its watcher to. */
  filesChanged(files: string[]): void;
  /** Deletes a project's index, and gives whether it had one. */
  clear(root: string, signal: AbortSignal): Promise<boolean>;
  readonly onProgress: Event<IndexProgress>;
  /** The projects that were searched before all their vectors were made. */
  readonly rootsLackingVectors: ReadonlySet<string>;
  /** The index process, while one is running. */
  readonly pid: number | undefined;
  readonly lastCrash: string | undefined;
  /** Why the index process is not being started, if it is not. */
  readonly unavailable: string | undefined;
}
