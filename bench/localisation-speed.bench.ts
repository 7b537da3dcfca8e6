import { cpSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import { commandLine, thisBuild } from "./search/command-line";
import { readReports, wheel } from "./search/report-tasks";
import { median, milliseconds, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { releasedBuild, releasedCommit } from "./support/released";

const warmUps = 20;
/** A server that has just answered looks over its stages once. */
const settleMs = 10_000;

function megabytesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return files.reduce((sum, file) => sum + statSync(path.join(folder, file)).size, 0) / 1e6;
}

async function openBuild(build: string, home: string) {
  const cli = await commandLine(build, home);
  const secondsToIndex = async (root: string) => (await milliseconds(() => cli.index(root))) / 1000;
  return { ...cli, secondsToIndex, megabytes: () => megabytesIn(home) - megabytesIn(path.join(home, "models")) };
}
type Build = Awaited<ReturnType<typeof openBuild>>;

async function onSympy(ours: Build, released: Build, scratch: string): Promise<Row[]> {
  const [root, copy] = [wheel("sympy", "1.4"), path.join(scratch, "copy")];
  const [first, baseline] = [await ours.secondsToIndex(root), await released.secondsToIndex(root)];
  const size = ratioRow("That index and its cached vectors on disk", ours.megabytes(), released.megabytes(), "MB");
  cpSync(root, copy, { recursive: true });
  return [
    ratioRow("Whole index of SymPy 1.4", first, baseline, "s", 0.333),
    size,
    ratioRow("A second checkout of it, against our first", await ours.secondsToIndex(copy), first, "s"),
    ratioRow("Then SymPy 1.5, against our first", await ours.secondsToIndex(wheel("sympy", "1.5")), first, "s"),
  ];
}

async function onDjango(ours: Build, released: Build, reports: string[]): Promise<Row[]> {
  const root = wheel("django", "3.1");
  const [first, baseline] = [await ours.secondsToIndex(root), await released.secondsToIndex(root)];
  const servers = [await ours.serve(root), await released.serve(root)];
  const times: number[][] = [[], []];
  for (const [at, report] of reports.entries()) {
    if (at === warmUps) await wait(settleMs);
    for (const [side, server] of servers.entries()) times[side]!.push(await milliseconds(() => server.search(report)));
  }
  for (const server of servers) await server.close();
  const [own, theirs] = times.map((list) => median(list.slice(warmUps)));
  return [
    ratioRow("Whole index of Django 3.1", first, baseline, "s", 0.333),
    ratioRow(`Warm search with a whole report, median of ${reports.length - warmUps}`, own!, theirs!, "ms", 2),
  ];
}

export default {
  title: "Speed of the semantic index",
  method: `
\`codebuddy index\` with every stage and the default model, from an empty data folder, against ${releasedCommit}. Each is run once.
The searches are the Django reports of [the localisation benchmark](localisation.md), which needs \`LOCALISATION_TASKS\`. Each is asked once
of both builds' MCP servers in turn. The run takes about 20 minutes, most of them in the baseline.`,
  async run() {
    const reports = readReports().flatMap((task) => (task.package === "django" ? task.issue : []));
    const scratch = mkdtempSync(path.join(os.tmpdir(), "codebuddy-bench-"));
    const builds = async (name: string) =>
      [
        await openBuild(thisBuild, path.join(scratch, name, "ours")),
        await openBuild(releasedBuild(), path.join(scratch, name, "released")),
      ] as const;
    try {
      const django = await onDjango(...(await builds("django")), reports);
      return { rows: [...(await onSympy(...(await builds("sympy")), scratch)), ...django] };
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  },
} satisfies Benchmark;
