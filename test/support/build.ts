import { execFileSync } from "node:child_process";
import type { TestProject } from "vitest/node";

/** Tests start the built command line, index process and workers, so dist/ must match the source. Only the editor shows the webview. */
export default function build({ name }: TestProject) {
  if (process.env.CODEBUDDY_TEST_BUILT) return;
  execFileSync(process.execPath, ["scripts/build.mjs", ...(name === "core" ? ["--no-webview"] : [])], {
    stdio: "inherit",
  });
}
