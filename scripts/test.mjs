// `npm test [-- fast|integration|release …]`: installs what is missing, builds once, and runs those tiers, or all three.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { ensureCodeServer } from "./bootstrap/code-server.mjs";
import { isWindows, root, runAlongside, SetupError } from "./bootstrap/programs.mjs";
import { build, ensureDependencies, withRecentNode } from "./bootstrap/project.mjs";
import { ensureChromium, ensureProgram, ensurePython, ensureSandbox } from "./bootstrap/test-tools.mjs";

const artifacts = path.join(root, "artifacts");

const vitest =
  (...flags) =>
  (report) => [
    "node_modules/vitest/vitest.mjs",
    "run",
    ...flags,
    "--reporter=default",
    "--reporter=json",
    `--outputFile.json=${report}`,
  ];
const inEditor = (report) => ["--import=tsx", "test/host/support/run.ts", `--report=${report}`];

/** Node's arguments for each suite. Each writes `numPassedTests` and `numFailedTests` to its report. */
const suites = {
  // No other suite runs beside it, so it gets a worker more.
  fast: vitest("--project=core", "--tags-filter=!integration", `--maxWorkers=${Math.max(3, availableParallelism())}`),
  "tools-1": vitest("--project=core", "--tags-filter=integration", "--shard=1/2"),
  "tools-2": vitest("--project=core", "--tags-filter=integration", "--shard=2/2"),
  host: inEditor,
  e2e: vitest("--project=e2e"),
  release: vitest("--project=release", "--no-file-parallelism"),
};

const tiers = { fast: ["fast"], integration: ["tools-1", "tools-2", "host", "e2e"], release: ["release"] };

/** After the fast tests, these two queues run side by side, and take about as long as each other. */
const queues = [
  ["e2e", "host", "tools-1"],
  ["release", "tools-2"],
];

function ensureTools(names) {
  ensureProgram("git", "git", "The tests");
  ensureChromium();
  ensureSandbox();
  ensureCodeServer();
  if (!names.includes("integration")) return;
  ensurePython(["debugpy", "pytest", "gguf"]);
  ensureProgram("openssl", "openssl", "The certificate tests");
  ensureProgram("go", "go", "The test runner's tests", "golang-go");
  ensureProgram("dlv", "delve", "The debugger's tests");
  ensureProgram("cargo", "rust", "The test runner's tests", "cargo");
  ensureProgram("mvn", "maven", "The test runner's tests");
  ensureProgram("llama-server", "llama.cpp", "The local model's tests");
}

/** A PATH with nothing but Node on it, so that a fast test cannot come to need another program unnoticed. */
function onlyNode() {
  if (isWindows) return {};
  const folder = path.join(artifacts, "only-node");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  symlinkSync(process.execPath, path.join(folder, "node"));
  return { PATH: folder };
}

async function runSuite(name) {
  const report = path.join(artifacts, `${name}-tests.json`);
  rmSync(report, { force: true });
  const started = Date.now();
  const env = { ...process.env, CODEBUDDY_TEST_BUILT: "1", ...(name === "fast" ? onlyNode() : {}) };
  const args = suites[name](report);
  console.log(`\nRunning the ${name} tests`);
  const succeeded = queues[1].includes(name)
    ? await runAlongside(`\nThe ${name} tests:`, args, { env })
    : (await once(spawn(process.execPath, args, { cwd: root, env, stdio: "inherit" }), "exit"))[0] === 0;
  const { numPassedTests = 0, numFailedTests = 0 } = existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : {};
  // A run can fail outside any test, as when a file does not load.
  const failed = Math.max(numFailedTests, succeeded && numPassedTests > 0 ? 0 : 1);
  return { name, passed: numPassedTests, failed, seconds: Math.round((Date.now() - started) / 1000) };
}

async function runInOrder(names) {
  const results = [];
  for (const name of names) results.push(await runSuite(name));
  return results;
}

await withRecentNode(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(tiers);
  const unknown = names.find((name) => !Object.hasOwn(tiers, name));
  if (unknown) throw new SetupError(`There is no tier "${unknown}". Choose from: ${Object.keys(tiers).join(", ")}.`);
  const isFastOnly = names.every((name) => name === "fast");
  mkdirSync(artifacts, { recursive: true });
  ensureDependencies();
  build(...(isFastOnly ? ["--no-webview"] : []));
  // Every Node process of the run, the editor's too, is spared compiling its libraries again.
  process.env.NODE_COMPILE_CACHE ??= path.join(artifacts, "compile-cache");
  const chosen = (list) => list.filter((suite) => names.some((name) => tiers[name].includes(suite)));
  const fast = runInOrder(chosen(["fast"]));
  // Downloads need little of the processor, so they go on beside the fast tests.
  if (!isFastOnly) ensureTools(names);
  const results = [await fast, ...(await Promise.all(queues.map(chosen).map(runInOrder)))].flat();
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  console.table(results);
  console.log(`${total("passed")} passed, ${total("failed")} failed`);
  process.exitCode = total("failed") > 0 ? 1 : 0;
});
