import { readFileSync } from "node:fs";
import os from "node:os";
import { defineConfig } from "vitest/config";
import { noMetadataServices } from "./test/support/no-metadata.mjs";

/** Imports queries and prompts as text, as the bundler does. */
const textFiles = {
  name: "text-files",
  enforce: "pre",
  load: (id) => (/\.(md|scm)$/.test(id) ? `export default ${JSON.stringify(readFileSync(id, "utf8"))}` : undefined),
};

/** The tests of one folder under test/. */
const project = (name, timeout) => ({
  extends: true,
  test: {
    name,
    globalSetup: ["test/support/build.ts"],
    include: [`test/${name}/**/*.test.ts`],
    testTimeout: timeout,
    hookTimeout: timeout,
  },
});

export default defineConfig({
  plugins: [textFiles],
  test: {
    // Tests spend much of their time waiting for processes, so even two cores carry two workers.
    maxWorkers: Math.max(2, os.availableParallelism() - 1),
    // Loading the source takes over a second, and it holds no state, so a worker loads it once for all its files.
    isolate: false,
    execArgv: ["--disable-warning=ExperimentalWarning"],
    // A test that wants embeddings, and with them a download, turns them on itself.
    env: { CODEBUDDY_EMBEDDINGS: "off", ...noMetadataServices },
    tags: [{ name: "integration", description: "Needs a program other than Node, or a download." }],
    projects: [project("core", 120_000), project("e2e", 300_000), project("release", 300_000)],
  },
});
