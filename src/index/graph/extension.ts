import type { Database } from "../../base/sqlite";
import type { Setting } from "../../host/settings";
import type { Tier } from "../../languages/shared/facts";

/** A node that a stage derives, such as a Route. `key` names it in that stage's edges. */
export interface DerivedNode {
  key: string;
  label: string;
  name: string;
  /** The default is `key`. */
  symbolId?: string;
  isTest?: boolean;
  path?: string;
  line?: number;
  properties?: Record<string, unknown>;
}

/** An edge that a stage derives. A number is a row of `nodes`; a string is the key of a `DerivedNode`. */
export interface DerivedEdge {
  type: string;
  source: number | string;
  target: number | string;
  line?: number;
  tier: Tier;
  confidence: number;
  properties?: Record<string, unknown>;
}

export interface ClosablePart {
  close(): Promise<void>;
}

/** One indexed project, inside the index process. */
export interface IndexedProject {
  /** The real path of the working tree. */
  root: string;
  /** Where this project's index lives. An extension keeps its own files in a folder under it; `clear_index` deletes all. */
  indexFolder: string;
  /** The user's data home, for what is shared between projects. */
  dataHome: string;
  /** The graph (schema.sql.ts), to read. */
  db: Database;
  /** Grows with every change to the graph, so it can key a cache. */
  readonly generation: number;
  /** Grows only when files change, not when a stage derives something. Both numbers are stored with the index. */
  readonly revision: number;
  /** False after `--no-embeddings`. */
  readonly embeds: boolean;
  /** True in a process that does nothing but build the index while its user waits. */
  readonly inForeground: boolean;
  /** A file's present text, or undefined if it is gone. */
  readSource(path: string): string | undefined;
  setting<T>(setting: Setting<T>): T;
  /** What `make` gives, made on first use. Parts are closed with the project, after its extensions, the last made first. */
  part<Part extends ClosablePart>(make: (project: IndexedProject) => Part): Part;
  /** Replaces every node and edge that a stage derived before, in one transaction. */
  replaceDerived(origin: string, nodes: DerivedNode[], edges: DerivedEdge[]): Promise<void>;
  /** The other folders of the workspace, with their graphs up to date. One that cannot be indexed is left out. */
  siblings(signal: AbortSignal): Promise<Sibling[]>;
  /** Waits until a stage has caught up with the graph, running it now if need be. An unknown stage has nothing to do. */
  settled(stage: string, signal: AbortSignal): Promise<void>;
}

export interface Sibling {
  name: string;
  project: IndexedProject;
}

/** The origin of the nodes that stand for code in another folder of the workspace, and of the edges that join them. */
export const otherFolders = "folders";

/** How a project spells a path in another folder. */
export function pathInSibling({ name }: Sibling, path: string): string {
  return `../${name}/${path}`;
}

export interface OperationContext {
  signal: AbortSignal;
  progress(message: string): void;
}

/**
 * Work that follows the graph. Stages run behind it, one after another, and never hold up a query that does not wait
 * for them. A stage finds what is new by comparing `files.hash` with its own record, so it resumes after a kill, and
 * it yields to the event loop every few milliseconds. Of all the processes that have the project open, only one runs
 * a given stage at a time.
 */
export interface Stage {
  name: string;
  /** Left out by `--no-embeddings`. */
  embeds?: boolean;
  /** Its result rests on the files alone, not on commits or settings, so it is not run while none of them changes. */
  filesOnly?: boolean;
  /** It goes over the whole project and is seldom asked for, so it runs once after a series of saves, not after each. */
  waitsForQuiet?: boolean;
  run(context: { signal: AbortSignal; progress(done: number, total: number): void }): Promise<void>;
}

/** What a part of the product adds to the index process. It is made once for each open project. */
export interface IndexExtension {
  /** Arguments and results cross a process boundary, so they are plain data. A `ToolError` crosses it too. */
  operations: Record<string, (args: never, context: OperationContext) => unknown>;
  /** Operations that do not read the graph, so that it is neither built nor refreshed for them. */
  standalone?: string[];
  stages?: Stage[];
  /** Brings the edges to and from the workspace's other folders up to date. */
  linkFolders?(signal: AbortSignal): Promise<void>;
  /** Lines for `index_status`. */
  status?(): Promise<Record<string, unknown>> | Record<string, unknown>;
  close?(): Promise<void> | void;
}
