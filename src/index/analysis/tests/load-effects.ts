// A change can break a test that never runs it: its file may no longer load, a name that is imported may be gone, and
// a decorator or a statement outside functions takes effect as the file loads.
import { posix } from "node:path";
import { isCodeFile } from "../../../languages";
import { wordSearch } from "../../graph/queries/word-search";
import type { GraphView } from "../graph-view";
import type { CoverageStore, RecordedTest } from "./coverage-store";
import type { ChangedPart } from "./functions";

interface Recorded {
  store: CoverageStore;
  byId: Map<number, RecordedTest>;
  /** The tests among them. */
  tests: RecordedTest[];
}

/** The tests to run beside those that are `chosen`, so that all this would show. */
export async function testsForLoading(
  view: GraphView,
  parts: ChangedPart[],
  { store, byId, tests }: Recorded,
  chosen: ReadonlySet<unknown>,
  signal: AbortSignal,
): Promise<Set<RecordedTest>> {
  const added = new Set<RecordedTest>();
  const byFile = Map.groupBy(tests, ({ file }) => file);
  const recordsOf = (path: string): RecordedTest[] => store.testsThrough(path).flatMap((id) => byId.get(id) ?? []);
  const testsOf = (record: RecordedTest): RecordedTest[] =>
    record.kind === "test" ? [record] : record.kind === "setup" ? (byFile.get(record.file) ?? []) : tests;
  const addOneOf = (group: RecordedTest[]): void => {
    if (group.length && !group.some((test) => chosen.has(test.id) || added.has(test)))
      added.add(group.reduce((least, test) => (test.breadth < least.breadth ? test : least)));
  };

  for (const path of new Set(parts.filter(({ actsOnLoad }) => actsOnLoad).map(({ path }) => path)))
    if (!byFile.has(path)) for (const test of recordsOf(path).flatMap(testsOf)) added.add(test);

  const mustLoad = new Set(parts.map(({ path }) => path));
  for (const name of new Set(parts.flatMap(({ namesRemoved }) => namesRemoved)))
    for (const { path } of await view.project.part(wordSearch).filesWith(name, signal)) mustLoad.add(path);
  for (const { path, symbol } of parts)
    if (store.hitsOf(path, symbol).some(({ test }) => chosen.has(test))) mustLoad.delete(path);
  for (const path of [...mustLoad].filter(isCodeFile)) {
    const records = recordsOf(path);
    const loading = byFile.get(path) ?? records.filter(({ kind }) => kind !== "import").flatMap(testsOf);
    if (loading.length) addOneOf(loading);
    // A module is imported once, and it is not known for which test file.
    else if (records.length) byFile.forEach(addOneOf);
    // Go compiles a folder's files together.
    else addOneOf(tests.filter(({ file }) => posix.dirname(file) === posix.dirname(path)));
  }
  return added;
}
