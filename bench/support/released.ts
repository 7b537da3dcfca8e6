import { execFileSync, execSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { benchFolder } from "./benchmark";

/** The release that benchmarks of our own progress are measured against. */
export const releasedCommit = "ca9c800";

/** The folder of that release, built from this repository's history on first use. Its command line is `dist/cli.js`. */
export function releasedBuild(): string {
  const folder = path.join(benchFolder("released"), releasedCommit);
  if (existsSync(path.join(folder, "dist", "webview"))) return folder;
  rmSync(folder, { recursive: true, force: true });
  execFileSync("git", ["clone", "--quiet", "--no-checkout", path.join(import.meta.dirname, "..", ".."), folder]);
  execFileSync("git", ["checkout", "--quiet", releasedCommit], { cwd: folder });
  execSync("npm ci --no-audit --no-fund && npm run build", { cwd: folder, stdio: "inherit" });
  return folder;
}
