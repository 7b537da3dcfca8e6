// Finds the turn and then the hunk that broke a test, by running it in a scratch copy on versions from the undo data.
import { existsSync } from "node:fs";
import { ToolError } from "../../base/errors";
import { count } from "../../base/words";
import type { Culprit } from "../../protocol/receipt";
import type { Workspace, WorkspacePath } from "../../workspace/workspace";
import { carryOver, readAnyContent, sameContent, type Content } from "../changes/content";
import { FileDiff, type Hunk } from "../changes/hunks";
import type { Change } from "../changes/store/undo-store";
import { hasCoverage } from "../testing/run-suite";
import { parseTestId } from "../testing/test-id";
import { ScratchCopy } from "./scratch";
import { Suites, TestRuns, type RunContext } from "./test-runs";
import type { VerifierServices } from "./verifier";

/** By absolute path, the files that differ from the working tree. */
type Version = Map<string, Content | undefined>;

/** `unbuilt`: the test could not be loaded. `absent`: there is no such test. */
type Outcome = "passed" | "failed" | "unbuilt" | "absent";
type Try = (version: Version) => Promise<Outcome>;

const maxTurns = 100;

export function locateTest(workspace: Workspace, test: string): { place: WorkspacePath; name?: string } {
  const exists = (file: string): boolean => !file.includes("\0") && existsSync(workspace.absolute(file));
  const [file = "", ...names] = test.split("::");
  const { path, name } = exists(file) ? { path: file, name: names.join("::") } : parseTestId(test, exists);
  if (!path || !exists(path))
    throw new ToolError(`${test} names no test file. Give the test as FILE::NAME, or a file.`);
  return { place: workspace.resolve(path, "read"), name: name || undefined };
}

/** A version with changes taken back. Later edits stay, unless they overlap. */
async function without(version: Version, changes: Change<Content>[]): Promise<Version> {
  const earlier = new Map(version);
  for (const { file, before, after } of changes) {
    const now = earlier.has(file) ? earlier.get(file) : await readAnyContent(file);
    const { content, conflicts } = carryOver(after, before, now);
    earlier.set(file, conflicts ? before : content);
  }
  return earlier;
}

/** The first of the numbers above `bad`, up to `good`, that is good, given that all after it are. */
async function firstGood(bad: number, good: number, isGood: (at: number) => Promise<boolean>): Promise<number> {
  while (good - bad > 1) {
    const middle = (bad + good) >> 1;
    if (await isGood(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/** The fewest of `items` that are `enough`, given that all of them are. Each is found by bisection. */
export async function fewestOf<T>(items: T[], enough: (some: T[]) => Promise<boolean>): Promise<T[]> {
  const needed: T[] = [];
  for (let rest = items; rest.length && !(needed.length && (await enough(needed)));) {
    const length = await firstGood(0, rest.length, (at) => enough([...needed, ...rest.slice(0, at)]));
    needed.push(rest[length - 1]!);
    rest = rest.slice(0, length - 1);
  }
  return needed.reverse();
}

export async function bisect(test: string, services: VerifierServices, context: RunContext): Promise<Culprit> {
  const { workspace, checkpoints, reviews } = services;
  const { place, name } = locateTest(workspace, test);
  const suites = new Suites(services, place.root);
  const suite = await suites.of(place.relative);
  if (suite instanceof ToolError) throw suite;
  const turns = (await checkpoints.list())
    .slice(0, maxTurns)
    .map((turn) => ({
      ...turn,
      changes: reviews.changesOfTurn(turn.turnId).filter(({ file }) => workspace.locate(file)?.root === place.root),
    }))
    .filter(({ changes }) => changes.length);
  if (!turns.length) throw new ToolError("No turn's changes are stored here, so there is nothing to search.");

  const runs = new TestRuns(suites, context, [suite]);
  const copy = await ScratchCopy.of(place.root, context.signal);
  const written = new Set<string>();
  const attempt: Try = async (version) => {
    for (const file of new Set([...written, ...version.keys()])) {
      await copy.put(
        workspace.locate(file)!.relative,
        version.has(file) ? version.get(file) : await readAnyContent(file),
      );
      written.add(file);
    }
    if (version.has(place.absolute) && !version.get(place.absolute)) return "absent";
    const run = await runs.run(suite, { [place.relative]: null }, { copy, measures: false });
    const own = run.tests.filter((each) => !name || each.name === name || each.group === name);
    if (own.some(({ status }) => status === "failed")) return "failed";
    if (run.unfinished && !own.length) throw new ToolError(`Not checked: ${run.unfinished}`);
    if (run.tests.some((each) => !each.name) && !own.length) return "unbuilt";
    return own.length || !hasCoverage(suite) ? "passed" : "absent";
  };
  try {
    const now = await attempt(new Map());
    if (now === "passed") throw new ToolError(`${test} passes now, so there is nothing to find.`);
    if (now === "absent") throw new ToolError(`${place.display} has no test named ${name}.`);
    // The version at n is without the n newest turns.
    const versions: Version[] = [new Map()];
    for (const { changes } of turns) versions.push(await without(versions.at(-1)!, changes));
    const back = await lastPassing(versions, attempt);
    if (back === undefined)
      throw new ToolError(
        `${test} passed before none of the last ${count(turns.length, "turn")}, so none of them broke it.`,
      );
    const { turnId, time, changes } = turns[back - 1]!;
    return { test, turnId, time, ...(await guiltyHunks(changes, versions[back - 1]!, attempt, workspace)) };
  } finally {
    await copy.dispose();
  }
}

/** Steps back ever further, since the culprit is likely to be recent, and then bisects. */
async function lastPassing(versions: Version[], attempt: Try): Promise<number | undefined> {
  const outcomes = new Map<number, Outcome>();
  const isBeforeFailure = async (at: number): Promise<boolean> => {
    outcomes.set(at, await attempt(versions[at]!));
    return outcomes.get(at) === "passed" || outcomes.get(at) === "absent";
  };
  for (let bad = 0; bad < versions.length - 1;) {
    const next = Math.min(2 * bad + 1, versions.length - 1);
    if (await isBeforeFailure(next)) {
      const found = await firstGood(bad, next, isBeforeFailure);
      return outcomes.get(found) === "passed" ? found : undefined;
    }
    bad = next;
  }
  return undefined;
}

async function guiltyHunks(
  changes: Change<Content>[],
  afterTurn: Version,
  attempt: Try,
  workspace: Workspace,
): Promise<Pick<Culprit, "hunks" | "undo">> {
  const diffs = changes.map((change, at) => new FileDiff(at, change, workspace.display(change.file)));
  // Changes that lie close together are one hunk in review, but may have nothing to do with each other.
  for (const { hunks } of diffs)
    hunks.push(
      ...hunks
        .splice(0)
        .flatMap((hunk) =>
          hunk.changes.length ? hunk.changes.map((it) => ({ ...it, id: hunk.id, changes: [it] })) : hunk,
        ),
    );
  const effectOf = (hunks: Hunk[]): Change<Content>[] =>
    diffs
      .filter((diff) => diff.hunks.some((hunk) => hunks.includes(hunk)))
      .map((diff) => ({ ...diff.change, before: diff.select((hunk) => !hunks.includes(hunk))[0]!.after }));
  const guilty = await fewestOf(
    diffs.flatMap(({ hunks }) => hunks),
    async (hunks) => (await attempt(await without(afterTurn, effectOf(hunks)))) === "passed",
  );

  let undo: string | undefined = "";
  const mended: Version = new Map();
  for (const { file, before, after } of effectOf(guilty)) {
    const now = await readAnyContent(file);
    const { content, conflicts } = carryOver(after, before, now);
    const diff = new FileDiff(0, { file, before: now, after: content }, workspace.display(file));
    mended.set(file, content);
    if (conflicts || diff.binary) undo = undefined;
    else if (undo !== undefined && !sameContent(now, content)) undo += diff.unified();
  }
  const hunks = diffs.flatMap((diff) =>
    diff.hunks
      .filter((hunk) => guilty.includes(hunk))
      .map((hunk) => ({
        path: diff.name,
        line: hunk.newStart + 1,
        diff: diff
          .lines(hunk)
          .filter(({ sign }) => sign !== " ")
          .map(({ sign, text }) => sign + text.trimEnd())
          .join("\n"),
      })),
  );
  return { hunks, undo: undo && (await attempt(mended)) === "passed" ? undo : undefined };
}
