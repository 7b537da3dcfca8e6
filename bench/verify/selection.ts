import { readFileSync } from "node:fs";
import path from "node:path";
import { startCore, type TestCore } from "../../test/support/core";
import { initRepository, removeFolder } from "../../test/support/folders";
import { detail } from "../analysis/peers";
import { pythonEnvironment } from "./python";
import { mutated, type Mutant, type Subject, type Truth } from "./subject";

/** A copy of a subject as a repository, with CodeBuddy open on it. */
export async function withProject<T>(subject: Subject, work: (project: TestCore) => Promise<T>) {
  const root = initRepository(subject.copy());
  const settings = { testTimeout: 3_600_000, "index.refreshBudgetMs": 600_000 };
  const project = await startCore({ root, mode: "full", settings, env: pythonEnvironment(root) });
  try {
    return await work(project);
  } finally {
    await project.close();
    removeFolder(root);
  }
}

/** Runs the whole suite once, as `codebuddy verify --all` does. */
export async function measureAll({ call }: TestCore) {
  const { data, text } = await call("verify", { all: true });
  if (data?.verdict !== "passed") throw new Error(text);
}

async function selectedFor({ core, root }: TestCore, mutant: Mutant) {
  const before = readFileSync(path.join(root, mutant.path), "utf8");
  const changes = [{ path: mutant.path, before, after: mutated(before, mutant) }];
  const { result } = await core.index.call("selectTests", { changes }, { signal: new AbortController().signal });
  // A test that has not been seen to run is known by its symbol.
  const nameOf = (file: string, symbol: string) => (file.endsWith(".py") ? symbol.replace(/[#.]/g, "::") : symbol);
  return result.tests.map(({ file, name, symbol }) => `${file}::${name ?? nameOf(file, symbol)}`);
}

export async function score(project: TestCore, { mutants }: Truth) {
  const tally = { killed: 0, found: 0, inFirstTen: 0, selected: 0, running: 0 };
  for (const mutant of mutants) {
    const selected = await selectedFor(project, mutant);
    const rank = selected.findIndex((test) => mutant.failing.some((failing) => failing.trim() === test.trim()));
    tally.selected += selected.length;
    tally.running += mutant.running;
    if (mutant.failing.length) tally.killed++;
    if (rank >= 0) tally.found++;
    if (rank >= 0 && rank < 10) tally.inFirstTen++;
    if ((mutant.failing.length && (rank < 0 || rank >= 10)) || selected.length > 2 * mutant.running + 10) {
      const counts = `rank ${rank}, ${selected.length} selected, ${mutant.running} run it, ${mutant.failing.length} fail`;
      detail(`${mutant.path}:${mutant.function} ${mutant.text.slice(0, 40)}: ${counts}`, mutant.failing[0]);
    }
  }
  return tally;
}
