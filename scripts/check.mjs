// `npm run check`: installs what is missing, then checks types, lint, formatting and generated files.
import { runAlongside } from "./bootstrap/programs.mjs";
import { ensureDependencies, withRecentNode } from "./bootstrap/project.mjs";

// TypeScript 7 checks in a sixth of the time. ESLint and the language server need version 6's API.
const tsc = "node_modules/@typescript/native/bin/tsc";

/** Node's arguments for each check. */
const checks = {
  types: [tsc, "-p", "."],
  "webview types": [tsc, "-p", "webview-ui"],
  "stand-in providers' types": [tsc, "-p", "test/support/providers"],
  lint: ["node_modules/eslint/bin/eslint.js", ".", "--max-warnings=0"],
  formatting: ["node_modules/prettier/bin/prettier.cjs", "--check", "--log-level=warn", "."],
  "generated files": ["--import=tsx", "--import=./scripts/text-files.mjs", "scripts/generate.ts", "--check"],
};

await withRecentNode(async () => {
  ensureDependencies();
  const names = Object.keys(checks);
  console.log("Checking");
  const passed = await Promise.all(names.map((name) => runAlongside(`Checked ${name}`, checks[name])));
  const failed = names.filter((_name, at) => !passed[at]);
  if (failed.length) console.error(`Failed: ${failed.join(", ")}.`);
  process.exitCode = failed.length ? 1 : 0;
});
