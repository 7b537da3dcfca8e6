import { onTestFinished } from "vitest";
import { parseFile } from "../../src/index/graph/parsing/parse-file";
import type { Project } from "../../src/index/graph/project";
import { ProjectSlot } from "../../src/index/graph/project-slot";
import type { ArgsOf, Operations, ResultOf } from "../../src/index/process/contract";
import { extensions } from "../../src/index/process/extensions";
import { makeFolder, removeFolder, type Files } from "./folders";

export interface IndexedOptions {
  /** By key, such as `{ "index.maxFileKilobytes": 1 }`. */
  settings?: Record<string, unknown>;
  dataHome?: string;
}

export type TestProject = Project & {
  /** Refreshes, then runs an operation of the graph, search or analysis, as the index process does. */
  call<Name extends keyof Operations>(name: Name, args: ArgsOf<Name>): Promise<ResultOf<Name>>;
  /** Closes the project and removes the folders that were made for it. */
  dispose(): Promise<void>;
};

/** Indexes `files`, or an existing folder, in this process and without workers. The caller disposes of it. */
export async function openIndexed(source: Files | string, options: IndexedOptions = {}): Promise<TestProject> {
  const root = typeof source === "string" ? source : makeFolder(source);
  const dataHome = options.dataHome ?? makeFolder();
  const parsers = { parse: parseFile, expect() {}, shrink() {} };
  // On a busy machine, the usual budget could run out and leave an answer stale.
  const settings = { "index.refreshBudgetMs": 600_000, ...options.settings };
  const slot = new ProjectSlot({ root, dataHome, parsers, extensions, settings });
  const project = await slot.open({ own: true });
  await project.refresh();
  return Object.assign(project, {
    async call(operation: string, args: unknown) {
      const { signal } = new AbortController();
      const { result } = await slot.ask({ operation, args, refresh: true, signal, progress() {} });
      // As it would be after crossing to another process.
      return result === undefined ? undefined : JSON.parse(JSON.stringify(result));
    },
    async dispose() {
      await slot.close();
      if (root !== source) removeFolder(root);
      if (!options.dataHome) removeFolder(dataHome);
    },
  });
}

/** The same, disposed of when the running test ends. */
export async function indexedProject(source: Files | string, options?: IndexedOptions) {
  const project = await openIndexed(source, options);
  onTestFinished(() => project.dispose());
  return project;
}
