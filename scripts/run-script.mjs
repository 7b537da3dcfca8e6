// `node scripts/run-script.mjs FILE …`: installs what is missing, then runs a script, in TypeScript or not, under a recent Node.
import { existsSync } from "node:fs";
import path from "node:path";
import { root, run } from "./bootstrap/programs.mjs";
import { ensureDependencies, withRecentNode } from "./bootstrap/project.mjs";

await withRecentNode(() => {
  if (!existsSync(path.join(root, "node_modules"))) ensureDependencies();
  const loaders = ["--import=tsx", "--import=./scripts/text-files.mjs", "--disable-warning=ExperimentalWarning"];
  process.exitCode = run(process.execPath, [...loaders, ...process.argv.slice(2)]) ? 0 : 1;
});
