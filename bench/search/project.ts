import { parseFile } from "../../src/index/graph/parsing/parse-file";
import { ProjectSlot } from "../../src/index/graph/project-slot";
import type { ArgsOf, Operations, ResultOf } from "../../src/index/process/contract";
import { extensions } from "../../src/index/process/extensions";

export const { signal: never } = new AbortController();

/** Indexes a folder in this process, with the code that the index process runs. */
export async function openProject(root: string, dataHome: string, settings: Record<string, unknown>) {
  const parsers = { parse: parseFile, expect() {}, shrink() {} };
  const slot = new ProjectSlot({ root, dataHome, parsers, extensions, settings });
  const project = await slot.open({ own: true });
  await project.refresh();
  return {
    project,
    close: () => slot.close(),
    call: async <Name extends keyof Operations>(operation: Name, args: ArgsOf<Name>) =>
      (await slot.ask({ operation, args, refresh: true, withoutIndex: true, signal: never, progress() {} }))
        .result as ResultOf<Name>,
  };
}
