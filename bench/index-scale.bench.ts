import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, globSync, mkdtempSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { entryScript } from "../src/base/assets";
import { median, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { measure } from "./support/contenders";
import { corpus } from "./support/corpora";
import { installPeer, peerName, peerVersion } from "./support/peer";

const runs = 3;
const changedFiles = 500;

const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", ...args], {
    cwd,
    stdio: "ignore",
  });

function commitAll(folder: string) {
  git(folder, "init", "-q", "-b", "main");
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "Change");
}

/** A folder, and the command line with a data folder of its own. */
function projectAt(folder: string) {
  const home = `${folder}.home`;
  const env = { ...process.env, CODEBUDDY_HOME: home, CODEBUDDY_EMBEDDINGS: "off" };
  const run = (...args: string[]) => measure([entryScript("cli"), ...args], { folder, env });
  const index = () => run("index", "--no-embeddings");
  return { folder, run, index, cold: () => (rmSync(home, { recursive: true, force: true }), index()) };
}

async function medianOf(work: () => Promise<{ wall: number }>) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push((await work()).wall);
  return median(times);
}

async function djangoRows(scratch: string): Promise<Row[]> {
  const source = path.join(await corpus("django"), "django");
  const [one, ten] = [1, 10].map((copies) => {
    const folder = path.join(scratch, `django-${copies}`);
    for (let copy = 0; copy < copies; copy++)
      cpSync(source, path.join(folder, `p${copy}`, "django"), { recursive: true });
    commitAll(folder);
    return projectAt(folder);
  }) as [ReturnType<typeof projectAt>, ReturnType<typeof projectAt>];

  const trace = ["call", "trace_path", '{"function_name":"p0/django/shortcuts.py:resolve_url"}'];
  const firstTrace = (project: typeof one) => medianOf(() => project.cold().then(() => project.run(...trace)));
  const rows = [
    ratioRow(
      "First trace_path after indexing, ten Djangos against one",
      await firstTrace(ten),
      await firstTrace(one),
      "s",
      2,
    ),
  ];
  await one.run("index");
  await ten.run("index");
  const laterTrace = (project: typeof one) => medianOf(() => project.run(...trace));
  rows.push(
    ratioRow("The same, once routes and bridges are derived", await laterTrace(ten), await laterTrace(one), "s", 2),
  );

  const all = globSync("p0/**/*.py", { cwd: one.folder })
    .filter((file) => statSync(path.join(one.folder, file)).size)
    .sort();
  const changed = Array.from({ length: changedFiles }, (_, at) => all[Math.floor((at * all.length) / changedFiles)]!);
  const alone = projectAt(path.join(scratch, "changed"));
  for (const file of changed) cpSync(path.join(one.folder, file), path.join(alone.folder, file));
  const baseline = await medianOf(alone.cold);
  for (const [name, project] of [
    ["one Django", one],
    ["ten Djangos", ten],
  ] as const) {
    git(project.folder, "checkout", "-qb", "feature");
    changed.forEach((file, at) =>
      appendFileSync(path.join(project.folder, file), `\n\ndef added_${at}(value):\n    return value\n`),
    );
    commitAll(project.folder);
    await project.index();
    const switched = await medianOf(() => (git(project.folder, "checkout", "-q", "-"), project.index()));
    rows.push(
      ratioRow(`Switching branch in ${name}, against a cold index of the changed files`, switched, baseline, "s", 2),
    );
  }
  return rows;
}

async function kubernetesRows(scratch: string): Promise<Row[]> {
  const folder = path.join(scratch, "kubernetes");
  cpSync(await corpus("kubernetes", path.join(import.meta.dirname, "support", "large-corpora.json")), folder, {
    recursive: true,
  });
  const ours = await projectAt(folder).cold();
  const { script, env } = await installPeer();
  const theirs = await measure([script, "init", "-y"], { folder, env });
  return [
    ratioRow("Kubernetes, cold index, wall time", ours.wall, theirs.wall, "s"),
    ratioRow("Kubernetes, cold index, processor time", ours.cpu, theirs.cpu, "s"),
    ratioRow("Kubernetes, peak memory", ours.memory, theirs.memory, "MB"),
  ];
}

export default {
  title: "Indexing at scale",
  method: `
Each figure is a whole command, start-up included. Indexing is \`codebuddy index --no-embeddings\`.

- **Django** is 5.2.9, alone or as ten copies in one repository. Figures are medians of ${runs}. The branch adds a function to
  each of ${changedFiles} files. In a project of over 3,000 files, a trace that has callers does not wait for routes and bridges to be
  derived, and says so; in one Django it waits.
- **Kubernetes** is the Go of v1.31.0 with its tests (4,691 files, 1,438,638 lines), indexed once beside ${peerName}
  ${peerVersion}. Memory is the sum of each process's peak.`,
  async run() {
    const scratch = mkdtempSync(path.join(os.tmpdir(), "codebuddy-bench-"));
    try {
      return { rows: [...(await djangoRows(scratch)), ...(await kubernetesRows(scratch))] };
    } finally {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    }
  },
} satisfies Benchmark;
