import { readFileSync } from "node:fs";
import os from "node:os";
import { defineConfig } from "vitest/config";

/** Imports queries and prompts as text, as the bundler does. */
const textFiles = {
  name: "text-files",
  enforce: "pre",
  load: (id) => (/\.(md|scm)$/.test(id) ? `export default ${JSON.stringify(readFileSync(id, "utf8"))}` : undefined),
};

const globalSetup = ["test/support/build.ts"];

export default defineConfig({
  plugins: [textFiles],
  test: {
    // Tests spend much of their time waiting for processes, so even two cores carry two workers.
    maxWorkers: Math.max(2, os.availableParallelism() - 1),
    execArgv: ["--disable-warning=ExperimentalWarning"],
    // A test that wants embeddings, and with them a download, turns them on itself.
    env: { CODEBUDDY_EMBEDDINGS: "off" },
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          globalSetup,
          include: ["test/unit/**/*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: "e2e",
          globalSetup,
          include: ["test/e2e/**/*.test.ts"],
          fileParallelism: false,
          // A click can meet one of the editor's own pop-ups. A test that needed its second try is marked in the report.
          retry: process.env.CI ? 1 : 0,
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
