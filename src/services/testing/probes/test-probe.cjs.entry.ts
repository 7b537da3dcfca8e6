// The probe for Vitest, Jest, node:test and go test. It is one CommonJS file, which each of them can load on any Node.
import { createRequire } from "node:module";
import path from "node:path";
import type { TestContext } from "node:test";
import { Recorder } from "./recorder";

export { runGoTests } from "./go-test";
export { recordChild } from "./recorder";

let shared: Recorder | undefined;
const recorder = (): Recorder => (shared ??= new Recorder());

interface ViteServer {
  config: { server: { fs: { allow: string[] } } };
}

interface VitestProject {
  /** It was `server` before Vitest 3. */
  vite?: ViteServer;
  server?: ViteServer;
  config: { setupFiles: string[]; snapshotOptions: object; browser?: { enabled?: boolean } };
}

/** A reporter is the one thing that the command line can add to Vitest without replacing the project's own. */
export function vitestReporter(setupFile: string): new () => object {
  return class {
    onInit(vitest: VitestProject & { projects: VitestProject[] }): void {
      for (const { config } of [vitest, ...vitest.projects])
        config.snapshotOptions = { ...config.snapshotOptions, updateSnapshot: "none" };
      for (const project of vitest.projects.filter(({ config }) => !config.browser?.enabled)) {
        project.config.setupFiles.unshift(setupFile);
        // For tests with a DOM, Vite loads files as it would for a browser: only from folders that it may serve.
        (project.vite ?? project.server)?.config.server.fs.allow.push(
          path.dirname(setupFile).replaceAll(path.sep, "/"),
        );
      }
    }
  };
}

interface VitestTask {
  name: string;
  suite?: VitestTask;
  filepath?: string;
}

interface VitestWorker {
  filepath: string;
  config: { isolate?: boolean };
  evaluatedModules?: { getModulesByFile(file: string): Set<{ meta?: { sourceMap?: string } }> | undefined };
}

type VitestHooks = Record<
  "beforeEach" | "afterEach" | "afterAll",
  (hook: (context: { task: VitestTask }) => void) => void
>;

export function watchVitest({ beforeEach, afterEach, afterAll }: VitestHooks): void {
  const worker = Reflect.get(globalThis, "__vitest_worker__") as VitestWorker;
  shared ??= new Recorder((file) => {
    const [module] = worker.evaluatedModules?.getModulesByFile(file.replaceAll(path.sep, "/")) ?? [];
    return module?.meta?.sourceMap;
  });
  const titles = (task?: VitestTask): string[] => (task && !task.filepath ? [...titles(task.suite), task.name] : []);
  recorder().startFile(path.resolve(worker.filepath), worker.config.isolate === false);
  beforeEach(({ task }) => recorder().startTest(task, titles(task).join(" ")));
  afterEach(({ task }) => recorder().endTest(task));
  afterAll(() => recorder().endFile());
}

interface JestBlock {
  name: string;
  parent?: JestBlock;
}

interface JestEnvironment {
  global: { process: typeof process };
  handleTestEvent?(event: { name: string; test: JestBlock }, state: unknown): unknown;
}

type JestArguments = [global: unknown, project: unknown, JestEnvironment, runtime: unknown, testFile: string];

/** Stands in for Jest's `testRunner`, and hands on to the real one. */
export async function runJestFile(jestScript: string, args: JestArguments): Promise<unknown> {
  const [, , environment, , file] = args;
  const own = environment.handleTestEvent?.bind(environment);
  const titles = (block?: JestBlock): string[] => (block?.parent ? [...titles(block.parent), block.name] : []);
  environment.handleTestEvent = (event, state) => {
    if (event.name === "test_start") recorder().startTest(event.test, titles(event.test).join(" "));
    if (/^test_(done|skip|todo)$/.test(event.name)) recorder().endTest(event.test);
    return own?.(event, state);
  };
  const circus = ["jest-cli", "jest-config", "jest-circus/runner"].reduce(
    (from, name) => createRequire(from).resolve(name),
    jestScript,
  );
  const loaded = createRequire(circus)(circus) as { default?: unknown };
  recorder().environments = [process.env, environment.global.process.env];
  recorder().startFile(file);
  try {
    return await ((loaded.default ?? loaded) as (...args: JestArguments) => unknown)(...args);
  } finally {
    recorder().endFile();
  }
}

/** For each process that `node --test` starts for a file. */
export function watchNodeTest(): void {
  const file = process.argv[1];
  // A process that a test forks inherits the options that lead here.
  if (!process.env.NODE_TEST_CONTEXT || !file || process.env.CODEBUDDY_TEST) return;
  const { beforeEach, afterEach } = createRequire(file)("node:test") as typeof import("node:test");
  const nameOf = ({ fullName, name }: TestContext): string => fullName?.replaceAll(" > ", " ") ?? name;
  recorder().startFile(path.resolve(file));
  beforeEach((test) => recorder().startTest(test, nameOf(test as TestContext)));
  afterEach((test) => recorder().endTest(test));
  process.on("exit", () => recorder().endFile());
}
