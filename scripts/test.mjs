// `npm test [-- unit|host|e2e …]`: installs what is missing, builds once, and runs the tests.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { ensureCodeServer } from "./bootstrap/code-server.mjs";
import { root, run, SetupError } from "./bootstrap/programs.mjs";
import { build, ensureDependencies, withRecentNode } from "./bootstrap/project.mjs";
import { ensureChromium, ensureProgram, ensurePython, ensureSandbox } from "./bootstrap/test-tools.mjs";

const vitest = (project) => (report) => [
  "node_modules/vitest/vitest.mjs",
  "run",
  `--project=${project}`,
  "--reporter=default",
  "--reporter=json",
  `--outputFile.json=${report}`,
];

/** Node's arguments for each suite. Each writes `numPassedTests` and `numFailedTests` to its report. */
const suites = {
  unit: vitest("unit"),
  host: (report) => ["--import=tsx", "test/host/support/run.ts", `--report=${report}`],
  e2e: vitest("e2e"),
};

function ensureTools(names) {
  ensureDependencies();
  ensureProgram("git", "git", "The tests");
  ensureChromium();
  ensurePython(["debugpy", "pytest", "gguf"]);
  ensureProgram("go", "go", "The test runner's tests", "golang-go");
  ensureProgram("cargo", "rust", "The test runner's tests", "cargo");
  ensureProgram("mvn", "maven", "The test runner's tests");
  ensureProgram("llama-server", "llama.cpp", "The local model's tests");
  ensureSandbox();
  if (names.some((name) => name !== "unit")) ensureCodeServer();
}

function runSuite(name) {
  const report = path.join(root, "artifacts", `${name}-tests.json`);
  mkdirSync(path.dirname(report), { recursive: true });
  rmSync(report, { force: true });
  console.log(`\nRunning the ${name} tests`);
  const started = Date.now();
  const succeeded = run(process.execPath, suites[name](report), { env: { ...process.env, CODEBUDDY_TEST_BUILT: "1" } });
  const { numPassedTests = 0, numFailedTests = 0 } = existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : {};
  // A suite can fail outside any test, as when a file does not load.
  const failed = Math.max(numFailedTests, succeeded && numPassedTests > 0 ? 0 : 1);
  return { name, passed: numPassedTests, failed, seconds: Math.round((Date.now() - started) / 1000) };
}

await withRecentNode(() => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
  const unknown = names.find((name) => !Object.hasOwn(suites, name));
  if (unknown) throw new SetupError(`There is no suite "${unknown}". Choose from: ${Object.keys(suites).join(", ")}.`);
  ensureTools(names);
  build();
  const results = names.map(runSuite);
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  console.table(results);
  console.log(`${total("passed")} passed, ${total("failed")} failed`);
  process.exitCode = total("failed") > 0 ? 1 : 0;
});
