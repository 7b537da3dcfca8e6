import { globSync } from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { searchOf } from "../src/index/search/project-search";
import { relevanceWeights, type SignalName } from "../src/index/search/ranking/relevance";
import type { SearchMode } from "../src/index/search/request";
import { stageNames } from "../src/index/search/stage-names";
import { realModelFolder } from "../test/support/embedding-model";
import { commandLine } from "./search/command-line";
import { commitsOf, git, histories, repositoryOf, taskOf, type HistoryName } from "./search/commit-tasks";
import { failingTests, pflag } from "./search/failing-tests";
import { never, openProject } from "./search/project";
import { readReports, wheel } from "./search/report-tasks";
import { bm25OverFiles, isHeldOut, scoreFiles, scoreResults, type Outcome, type Task } from "./search/tasks";
import { benchFolder, type Benchmark, type Row } from "./support/benchmark";
import { releasedBuild, releasedCommit } from "./support/released";

/** Each group is added to those above it. The signals that are in none are always on. */
const signalGroups: Record<string, SignalName[]> = {
  "Words of the chunk, the title first": ["words", "title"],
  "Its kind and size": ["size", "declaration", "block", "callback"],
  "Its file's words and path": ["fileWords", "pathWords"],
  "Phrases and error messages": ["phrases", "filePhrases", "message"],
  "Names, paths and lines": ["ownName", "ownerName", "name", "qualifiedName", "path", "line"],
  "Stack frames": ["frame"],
  "The call graph": ["reached", "callee", "caller"],
  "Git history": ["churn"],
  Vectors: ["meaning"],
};
const commitsPerHistory = 30;
const [ours, bm25] = ["CodeBuddy", "BM25 over whole files"];
const figures = {
  fileFirst: { name: "The right file is first", target: 0.65 },
  filesInFive: { name: "Every changed file is in the first five", target: 0.9 },
  functionsInTen: { name: "Every changed function is in the first ten", target: 0.75 },
};

type Opened = Awaited<ReturnType<typeof openProject>>;
/** One task's outcomes, by system or group of signals. */
type Measured = { set: string; isHeldOut: boolean; outcomes: Record<string, Outcome> };

async function open(root: string) {
  return openProject(root, benchFolder("localisation-home"), { "search.embeddings.model": await realModelFolder() });
}

async function search({ call }: Opened, query: string, mode: SearchMode) {
  const found = await call("searchChunks", {
    subject: { kind: "query", query, mode },
    metaOnly: true,
    limit: 50,
    offset: 0,
  });
  if (found.mode !== mode || found.notes.length) throw new Error(`The search fell short: ${found.notes}`);
  return found.results;
}

async function withoutSignals<T>(names: SignalName[], work: () => Promise<T>) {
  const saved = { ...relevanceWeights };
  for (const name of names) relevanceWeights[name] = [0, 0, 0];
  return work().finally(() => Object.assign(relevanceWeights, saved));
}

/** `sources` is a glob of the files that BM25 ranks. */
async function measure(set: string, opened: Opened, tasks: Task[], sources: string) {
  const { project } = opened;
  await project.settled(stageNames.embeddings, never);
  await searchOf(project).signals.history.commits.finish(never);
  const paths = globSync(sources, { cwd: project.root }).map((file) => file.replaceAll(path.sep, "/"));
  const plain = bm25OverFiles(
    project.root,
    paths.filter((file) => !/(^|\/)tests?\/|_test\.go$/.test(file)),
  );
  const released = await commandLine(releasedBuild(), benchFolder("localisation-released"));
  released.index(project.root);
  const server = await released.serve(project.root);
  const groups = Object.entries(signalGroups);
  const measured: Measured[] = [];
  for (const task of tasks) {
    const outcomes: Measured["outcomes"] = {
      [ours]: scoreResults(task, await search(opened, task.issue, "hybrid")),
      [releasedCommit]: scoreResults(task, await server.search(task.issue, { limit: 50, metaOnly: true })),
      [bm25]: scoreFiles(task, plain(task.issue)),
    };
    for (const [at, [group]] of isHeldOut(task) ? groups.entries() : []) {
      const later = groups.slice(at + 1).flatMap(([, names]) => names);
      const mode = later.includes("meaning") ? "lexical" : "hybrid";
      outcomes[group] = scoreResults(task, await withoutSignals(later, () => search(opened, task.issue, mode)));
    }
    measured.push({ set, isHeldOut: isHeldOut(task), outcomes });
  }
  await server.close();
  return measured;
}

async function measureReports() {
  const measured: Measured[] = [];
  for (const tasks of Map.groupBy(readReports(), (task) => `${task.package} ${task.version}`).values()) {
    const opened = await open(wheel(tasks[0]!.package, tasks[0]!.version));
    measured.push(...(await measure("Bug reports", opened, tasks, "**/*.py")));
    await opened.close();
  }
  return measured;
}

async function measureCommits(name: HistoryName) {
  const root = repositoryOf(name);
  const opened = await open(root);
  const measured: Measured[] = [];
  for (const commit of commitsOf(root, histories[name].head).filter(isHeldOut).reverse()) {
    if (measured.length === commitsPerHistory) break;
    if (!/\.(go|c)$/m.test(git(root, "show", "--name-only", "--format=", commit.id))) continue;
    git(root, "checkout", "-qf", `${commit.id}^`);
    opened.project.tracker.suspectAll();
    await opened.project.refresh();
    const task = taskOf(opened.project, commit);
    if (!task) continue;
    // Git signals cover the year before today.
    const clock = mock.method(Date, "now", () => commit.time * 1000);
    measured.push(...(await measure("Commit messages", opened, [task], "**/*.{go,c,h}")));
    clock.mock.restore();
  }
  await opened.close();
  return measured;
}

async function measureFailingTests() {
  const opened = await open(pflag());
  const measured = await measure("Failing tests", opened, failingTests(opened.project), "*.go");
  await opened.close();
  return measured;
}

function shareOf(tasks: Measured[], system: string, figure: keyof Outcome) {
  const known = tasks.flatMap(({ outcomes }) => outcomes[system]![figure] ?? []);
  return known.filter(Boolean).length / known.length;
}

function cellOf(tasks: Measured[], system: string) {
  const shares = Object.keys(figures).map((figure) => shareOf(tasks, system, figure as keyof Outcome));
  return shares.map((share) => (Number.isNaN(share) ? "–" : share.toFixed(2))).join(" / ");
}

function table(head: string[], rows: string[][]) {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export default {
  title: "From a bug report to the function",
  method: `
One search with default settings is given a whole task, and must name what the real change touched. A result names a
function if it overlaps it and is at most 40 lines longer. Each set is split by the hash of a task's id. Weights were
fitted on one half, with more commits and failing tests from Python projects, and the other half is reported. With 80 tasks, a figure is uncertain by about 0.05.

- **Bug reports:** the 161 Django and Sphinx tasks of SWE-bench Verified (Jimenez et al., 2024; screened by OpenAI's
  annotators) that are not in SWE-bench Lite, each on the newest release to which its fix applies. Wheels have no history,
  no docs and few tests. The reports are not in this repository: \`LOCALISATION_TASKS\` names a gzipped file of JSON lines
  with \`id\`, \`package\`, \`version\`, \`issue\`, \`files\` and \`functions\`.
- **Commit messages:** up to ${commitsPerHistory} of the newest held-out commits each of go-git (Go) and rumprun-xen (C) that change one to four functions, each searched for at its parent.
- **Failing tests:** what \`go test\` prints after one operator in a function of pflag is turned into its opposite.

A first run takes about an hour, most of it in the baseline's indexing.

These were tried once on the tuning reports, in a prototype of the ranking that scored the best 30 results again, and are not used. The figures are cross-validated.

| Model | Figures | Why not |
| --- | --- | --- |
| The default, on 48 tokens | 0.69 / 0.84 / 0.69 | |
| The default, on 256 tokens | 0.73 / 0.83 / 0.69 | Several times the indexing time |
| With the reranker ms-marco-MiniLM-L6-v2 | 0.69 / 0.84 / 0.68 | No gain, for over a second a search |
| granite-embedding-30m-english, on 48 tokens | 0.70 / 0.84 / 0.73 | Its ONNX weights could not be had |
| The same on 128 tokens | 0.73 / 0.86 / 0.72 | |

Two models made for code, jina-embeddings-v2-base-code and potion-code-16M, could not be downloaded.

These signals are not used either, since none made the right answer likelier by more than chance, alone or together, in a
six-fold cross-validation on the tuning reports: a function's complexity and number of callers, its file's size and
importers, whole names and strings shared with the report, the bases and members of a named class, vectors of the title
and of whole files, feedback from the best results to their class, file, folder and namesakes, words that are near in
meaning, latent semantic indexing, the best window of a few lines, and spreading the results over more classes.`,
  async run() {
    const all = await measureReports();
    for (const name of Object.keys(histories)) all.push(...(await measureCommits(name as HistoryName)));
    all.push(...(await measureFailingTests()));
    const sets = [...Map.groupBy(all, ({ set }) => set)].map(([name, tasks]) => ({
      name,
      tasks,
      heldOut: tasks.filter((task) => task.isHeldOut),
    }));
    const reports = sets[0]!;
    const rows = Object.entries(figures).map(([figure, { name, target }]): Row => {
      const [own, released] = [ours, releasedCommit].map((it) => shareOf(reports.heldOut, it, figure as keyof Outcome));
      const measure = `${name}, ${reports.heldOut.length} held-out reports`;
      return {
        measure,
        ours: own!.toFixed(2),
        baseline: released!.toFixed(2),
        target: `≥ ${target}`,
        met: own! >= target,
      };
    });
    const systems = [ours, releasedCommit, bm25];
    const bySet = [
      ...sets.map(({ name, heldOut }) => [`${name}, held out`, heldOut] as const),
      ["Bug reports, tuned on", reports.tasks.filter((task) => !task.isHeldOut)] as const,
      ["Bug reports, all", reports.tasks] as const,
    ].map(([name, tasks]) => [name, String(tasks.length), ...systems.map((system) => cellOf(tasks, system))]);
    const bySignal = Object.keys(signalGroups).map((group) => [
      group,
      ...sets.map(({ heldOut }) => cellOf(heldOut, group)),
    ]);
    const more = [
      "The three figures for each set:",
      table(["Set", "Tasks", ...systems], bySet),
      "What each signal adds to those above it, on the held-out tasks. All but the last line are without vectors.",
      table(["Signal", ...sets.map(({ name }) => name)], bySignal),
    ];
    return { rows, more: more.join("\n\n") };
  },
} satisfies Benchmark;
