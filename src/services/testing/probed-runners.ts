// How each runner is made to run chosen tests with a probe, and to write nothing into the project.
import { cpSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import path from "node:path";
import { productFile } from "../../base/assets";
import { escapeRegExp } from "../../base/regexp";
import type { TestPlan } from "./detect";
import { installedRunner } from "./node-project";
import type { Framework, Invocation } from "./runner";

export interface ProbedRun {
  /** For the whole suite, or with `files` for the first of them. */
  plan: TestPlan;
  /** From the project's folder, with `/`. None for the whole suite. */
  files: string[];
  /** The tests to run in them, unless any file is wanted whole. */
  names?: string[];
  /** A temporary folder. */
  folder: string;
  measures: boolean;
  env: NodeJS.ProcessEnv;
}

/** Windows ends a command at 8,191 characters. */
const maxPatternLength = 3000;

const requireProbe = (): string => `require(${JSON.stringify(productFile("dist/test-probe.cjs"))})`;

/** Runners do not compile what lies in node_modules. */
function writeScript(folder: string, name: string, code: string): string {
  const file = path.join(folder, "node_modules", name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, code);
  return file;
}

/** Has every Node process that a test starts load the probe. */
function followingChildren({ folder, measures, plan, env }: ProbedRun): Invocation["env"] {
  if (!measures) return {};
  const code = `const { CODEBUDDY_PROBE, CODEBUDDY_TEST } = process.env;
if (CODEBUDDY_PROBE && CODEBUDDY_TEST) ${requireProbe()}.recordChild(CODEBUDDY_TEST);`;
  const preload = `--require ${JSON.stringify(writeScript(folder, "child.cjs", code))}`;
  return { NODE_OPTIONS: [plan.env?.NODE_OPTIONS ?? env.NODE_OPTIONS, preload].filter(Boolean).join(" ") };
}

function nameFilter(option: string, names: string[] | undefined): string[] {
  const pattern = names?.map((name) => escapeRegExp(name).replaceAll(" ", " (?:> )?")).join("|");
  return pattern && pattern.length <= maxPatternLength ? [`${option}=^\\s*(?:${pattern})\\s*$`] : [];
}

/** The plan's arguments with all the files in the place of the first. */
function withFiles({ plan, files }: ProbedRun, quote = (file: string) => file): string[] {
  const at = files[0] ? plan.argv.lastIndexOf(quote(files[0])) : -1;
  return at < 0 ? plan.argv : plan.argv.toSpliced(at, 1, ...files.map(quote));
}

export const probedRunners: Partial<Record<Framework, (run: ProbedRun) => Invocation>> = {
  pytest(run) {
    const { folder, env } = run;
    cpSync(productFile("dist/python-probe"), folder, { recursive: true });
    const options = ["-p", "codebuddy_probe", "-q", "--tb=line", "--maxfail=0", "--continue-on-collection-errors"];
    return {
      argv: [...withFiles(run), ...options, "-o", `cache_dir=${path.join(folder, "cache")}`],
      env: { PYTHONPATH: [env.PYTHONPATH, folder].filter(Boolean).join(path.delimiter) },
    };
  },

  vitest(run) {
    const { folder, names } = run;
    const prelude = `import { createRequire } from "node:module";\nconst require = createRequire(${JSON.stringify(process.execPath)});`;
    const setup = path.join(folder, "setup.mjs");
    writeFileSync(setup, `import * as vitest from "vitest";\n${prelude}\n${requireProbe()}.watchVitest(vitest);`);
    const reporter = `${prelude}\nexport default ${requireProbe()}.vitestReporter(${JSON.stringify(setup)});`;
    const options = ["--no-cache", "--bail=0", "--coverage.enabled=false", "--passWithNoTests"];
    options.push(`--reporter=${writeScript(folder, "reporter.mjs", reporter)}`);
    return {
      argv: [...withFiles(run), ...options, ...nameFilter("--testNamePattern", names)],
      env: followingChildren(run),
    };
  },

  jest(run) {
    const { plan, folder, names } = run;
    const script = JSON.stringify(realpathSync(installedRunner(plan.cwd, "jest").script));
    const runner = `module.exports = (...args) => ${requireProbe()}.runJestFile(${script}, args);`;
    const options = ["--ci", "--bail=0", "--coverage=false", "--passWithNoTests"];
    options.push(`--testRunner=${writeScript(folder, "runner.cjs", runner)}`);
    return {
      argv: [...withFiles(run), ...options, ...nameFilter("--testNamePattern", names)],
      env: followingChildren(run),
    };
  },

  // Whole files are run, since a name does not find a subtest whose parent has another.
  "node:test"(run) {
    const [node = "node", ...args] = withFiles(run, (file) => file.replace(/[[*?(]/g, "[$&]"));
    const script = `if (process.env.CODEBUDDY_PROBE && require("node:worker_threads").isMainThread) ${requireProbe()}.watchNodeTest();`;
    return {
      argv: [node, `--require=${writeScript(run.folder, "preload.cjs", script)}`, ...args],
      env: followingChildren(run),
    };
  },

  go({ plan, files, folder, measures }) {
    const script = writeScript(folder, "exec.cjs", `${requireProbe()}.runGoTests(process.argv.slice(2));`);
    const exec = [process.execPath, script, plan.cwd].map((word) => (word.includes("'") ? `"${word}"` : `'${word}'`));
    const packages = files.length ? new Set(files.map((file) => `./${path.posix.dirname(file)}`)) : ["./..."];
    const cover = measures ? ["-coverpkg=./..."] : [];
    return {
      argv: ["go", "test", "-count=1", "-vet=off", ...cover, `-exec=${exec.join(" ")}`, ...packages],
      env: { ELECTRON_RUN_AS_NODE: "1" },
    };
  },
};
