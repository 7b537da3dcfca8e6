/** @module-tag integration */
import { pathToFileURL } from "node:url";
import path from "node:path";
import { diffArrays } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { kindOf, taskIdsOf } from "../../../src/index/search/history/commit";
import { mapToParent, type Hunk } from "../../../src/index/search/history/line-tracking";
import { labelsOf, percentilesOf } from "../../../src/index/search/history/labels";
import { searchOf } from "../../../src/index/search/project-search";
import { git, tempFolder, writeFiles } from "../../support/folders";
import { indexedProject, type TestProject } from "../../support/indexed";
import { names, never, rank, repository, search, shop } from "./support";

const code = (tax: number, top = "") =>
  `${top}def tax(amount):\n    return amount * ${tax}\n\n\ndef label(name):\n    return name.title()\n`;

async function signals(project: TestProject, file: string, startLine?: number, endLine?: number) {
  return (await project.call("gitSignals", { places: [{ path: file, startLine, endLine }] })).places[0]!;
}

test.each([
  ["fix: crash on empty cart", "fix"],
  ["fix(cart)!: crash when the test list is empty", "fix"],
  ["[Hotfix] rounding", "fix"],
  ["AB-12 fix rounding", "fix"],
  ["Round properly\n\nCloses #41", "fix"],
  ["fix: typo in readme", "chore"],
  ["fix(ci): cache", "chore"],
  ["fix: flaky tests", "chore"],
  ["Add a prefix: option", "other"],
])("the message %j is %s", (message, kind) => expect(kindOf(message, 1)).toBe(kind));

test("finds task ids, and not the names of standards", () => {
  expect(taskIdsOf("AB-12: read UTF-8 (#7), see AB#90 and AB-12")).toEqual(["AB-12", "#7", "AB#90"]);
});

test("a file's signals span twelve months and follow renames", async () => {
  const repo = repository();
  repo.commit(500, "Start", { "old.py": code(1), "資料 a.py": "x = 1\n" });
  repo.commit(40, "fix: AB-1 rate", { "old.py": code(2) });
  git(repo.root, "mv", "old.py", "tax.py");
  repo.commit(30, "Rename");
  repo.commit(10, "Raise the rate (#5)", { "tax.py": code(3) }, "Bob");
  const project = await indexedProject(repo.root);
  expect((await signals(project, "tax.py")).file).toMatchObject({
    commitCount: 3,
    ageDays: 10,
    bugFixRate: 33,
    taskIds: ["#5", "AB-1"],
    relativeChurn: 0.67,
    recencyWeightedFreq: 0.44,
    changeDensity: 3,
    churnVolatility: 5,
    recentDominantAuthor: "Alice",
    recentDominantAuthorPct: 67,
    blameAuthors: ["Alice", "Bob"],
    blameDominantAuthorPct: 83,
  });
  expect((await signals(project, "資料 a.py")).file).toMatchObject({ commitCount: 0, ageDays: 500 });
});

test("a chunk counts only its own commits, through lines added above it, committed or not", async () => {
  const repo = repository();
  repo.commit(300, "Start", { "a b.py": code(1) });
  repo.commit(50, "fix: rate", { "a b.py": code(2) }, "Bob");
  repo.commit(40, "Add a header", { "a b.py": code(2, "# x\n".repeat(4)) });
  repo.commit(30, "Raise", { "a b.py": code(3, "# x\n".repeat(4)) }, "Bob");
  writeFiles(repo.root, { "a b.py": code(3, "# x\n".repeat(8)) });
  const project = await indexedProject(repo.root);
  const own = { commitCount: 2, bugFixRate: 50, churnRatio: 0.5, ageDays: 30, recentAuthors: ["Bob"] };
  expect((await signals(project, "a b.py", 9, 10)).chunk).toMatchObject(own);
  expect((await signals(project, "a b.py", 13, 14)).chunk).toMatchObject({
    commitCount: 0,
    ageDays: 300,
    blameAuthors: ["Alice"],
  });
  expect(names(await search(project, "return", { level: "chunk", author: "bob" }))).toEqual(["tax"]);
});

test("stepping back through a diff finds each unchanged line where it was", async () => {
  const lines = fc.uniqueArray(fc.nat(30), { maxLength: 20 }).map((list) => list.sort((a, b) => a - b));
  await fc.assert(
    fc.property(lines, lines, (before, after) => {
      const hunks: Hunk[] = [];
      let [old, now] = [0, 0];
      for (const { added, removed, count } of diffArrays(before, after)) {
        if (added) hunks.push([old, 0, now + 1, count]);
        if (removed) hunks.push([old + 1, count, now, 0]);
        [old, now] = [old + (added ? 0 : count), now + (removed ? 0 : count)];
      }
      after.forEach((line, i) => {
        const was = before.indexOf(line) + 1;
        expect(mapToParent([[i + 1, i + 1]], hunks)).toEqual(
          was ? { ranges: [[was, was]], changed: 0 } : { ranges: [], changed: 1 },
        );
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("commits merged from a fix branch are fixes, and a change beside a rename is kept", async () => {
  const repo = repository();
  repo.commit(30, "Start", { "a.py": code(1) });
  git(repo.root, "checkout", "-q", "-b", "hotfix/rate");
  repo.commit(10, "Correct the rate", { "a.py": code(2) });
  git(repo.root, "checkout", "-q", "main");
  git(repo.root, "mv", "a.py", "b.py");
  repo.commit(20, "Rename");
  repo.run(5, "Alice", "merge", "-q", "--no-ff", "--no-edit", "hotfix/rate");
  const { file } = await signals(await indexedProject(repo.root), "b.py");
  expect(file).toMatchObject({ commitCount: 3, bugFixRate: 33, ageDays: 10 });
});

test("reads only new commits, also in a new process, and forgets those of a branch that was left", async () => {
  const repo = repository();
  for (const day of [9, 8, 7]) repo.commit(day, "Change", { "a.py": code(day) });
  const dataHome = tempFolder();
  const first = await indexedProject(repo.root, { dataHome });
  const state = async (project: TestProject) => [
    (await signals(project, "a.py")).file!.commitCount,
    searchOf(project).signals.history.snapshot!.commitsRead,
  ];
  expect(await state(first)).toEqual([3, 3]);
  repo.commit(1, "Change", { "a.py": code(1) });
  expect(await state(first)).toEqual([4, 1]);
  const second = await indexedProject(repo.root, { dataHome });
  expect(await state(second)).toEqual([4, 0]);
  git(repo.root, "checkout", "-q", "-b", "earlier", "HEAD~2");
  expect(await state(second)).toEqual([2, 0]);
});

test("a folder inside a repository has its files' history", async () => {
  const repo = repository();
  repo.commit(9, "Start", { "app/a.py": code(1), "a.py": "" });
  repo.commit(3, "Change", { "app/a.py": code(2) });
  const { file, chunk } = await signals(await indexedProject(path.join(repo.root, "app")), "a.py", 5, 6);
  expect([file!.commitCount, chunk!.commitCount, chunk!.blameAuthors]).toEqual([2, 1, ["Alice"]]);
});

test("declares a shallow clone, and no git at all", async () => {
  const repo = repository();
  for (const day of [9, 8, 7]) repo.commit(day, "Change", { "a.py": code(day) });
  const clone = tempFolder();
  git(clone, "clone", "-q", "--depth", "1", pathToFileURL(repo.root).href, ".");
  const project = await indexedProject(clone);
  expect((await rank(project, "hotspots")).notes).toEqual([expect.stringContaining("shallow clone")]);
  git(clone, "fetch", "-q", "--unshallow");
  const whole = await rank(project, "hotspots");
  expect([whole.notes, whole.results[0]!.git!.file.commitCount]).toEqual([[], 3]);

  const plain = await search(await indexedProject(shop), "cart", { rerank: "recent", mode: "lexical" });
  expect(plain.notes).toEqual(["There are no git signals: this folder is not a git repository."]);
  expect(plain.results.length).toBeGreaterThan(0);
});

test("notices a repository that is made later, and then its first commit", async () => {
  const root = tempFolder({ "a.py": code(1) });
  const project = await indexedProject(root);
  const notes = async () => (await rank(project, "hotspots")).notes;
  expect(await notes()).toEqual([expect.stringContaining("not a git repository")]);
  git(root, "init", "-q");
  expect(await notes()).toEqual([expect.stringContaining("no commits yet")]);
  git(root, "add", ".");
  git(root, "commit", "-q", "-m", "Start");
  expect(await notes()).toEqual([]);
});

test("files that change together are partners, and an edge", async () => {
  const repo = repository();
  for (const day of [9, 8, 7]) repo.commit(day, "Both", { "a.py": code(day), "b.py": code(day), ".env": `${day}` });
  repo.commit(6, "One", { "a.py": code(0), "c.py": "" });
  const project = await indexedProject(repo.root);
  expect((await project.call("coChanges", { paths: ["a.py", "c.py"] })).partners).toEqual([
    { file: "a.py", partner: "b.py", support: 3, confidence: 0.75, couplingScore: 1 },
  ]);
  await project.settled("history", never);
  const edges = project.db.prepare("SELECT properties FROM edges WHERE type = 'FILE_CHANGES_WITH'").all();
  expect(edges.map(({ properties }) => JSON.parse(String(properties)))).toEqual([{ co_changes: 3, coupling_score: 1 }]);
});

test("labels go by percentile, and equal values are not extreme", () => {
  const label = (commitCount: number, peers: number[]) =>
    labelsOf({ commitCount } as never, { commitCount: percentilesOf(peers) }).commitCount;
  const spread = Array.from({ length: 101 }, (_, i) => i);
  expect([3, 49, 50, 75, 95].map((n) => label(n, spread))).toEqual(["low", "low", "typical", "high", "extreme"]);
  expect(label(1, [1, 1, 1, 1])).toBe("low");
});

test("a partial clone still has commit counts, and says what it lacks", async () => {
  const repo = repository();
  for (const day of [9, 8, 7]) repo.commit(day, "Change", { "a.py": code(day) });
  git(repo.root, "config", "uploadpack.allowFilter", "true");
  const clone = tempFolder();
  git(clone, "clone", "-q", "--filter=blob:none", pathToFileURL(repo.root).href, ".");
  const { notes, results } = await rank(await indexedProject(clone), "hotspots");
  expect([notes, results[0]!.git!.file.commitCount]).toEqual([[expect.stringContaining("partial clone")], 3]);
});
