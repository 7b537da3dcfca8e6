export const frameworks = ["vitest", "jest", "mocha", "pytest", "go", "cargo", "node:test", "maven", "npm"] as const;
export type Framework = (typeof frameworks)[number];

/** What to run, in a project folder that a runner has recognised. */
export interface Selection {
  folder: string;
  /** The folders from `folder` up to the workspace's. */
  enclosing: string[];
  /** From `folder`, with `/`. */
  path?: string;
  isFile: boolean;
  name?: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** The same tests in one process, for a debugger. */
export type DebugTarget =
  | { runtime: "node"; program?: string; runtimeArgs?: string[]; args: string[] }
  | { runtime: "python"; python: string; module: string; args: string[] }
  | { runtime: "go"; mode: "test"; program: string; cwd: string; args: string[] };

export interface Invocation {
  argv: string[];
  env?: NodeJS.ProcessEnv;
  debug?: DebugTarget;
}

export interface Failure {
  testName: string;
  /** Absolute as a reader gives it; as answers show paths in a `TestResult`. */
  file?: string;
  line?: number;
  message: string;
  expected?: string;
  actual?: string;
}

export interface TestCase {
  /** Absolute. */
  file: string;
  /** With the titles of its suites. Empty for a file that did not load. */
  name: string;
  status: "passed" | "failed" | "skipped";
  message?: string;
}

export interface Report {
  /** Every test, where the runner lists those that passed too. */
  cases?: TestCase[];
  passed: number;
  skipped: number;
  /** One for each failed test, and one for each file that did not load or compile. */
  failures: Failure[];
  /** What a person would have seen, where the runner's output is the report itself. */
  output?: string;
}

/** What a finished run left behind. */
export interface Traces {
  folder: string;
  output: string;
  /** The text of the file that `withReport` named; empty if the runner wrote none. */
  report: string;
  startedAt: number;
}

export interface Runner {
  framework: Framework;
  /** The test files that are its kind. */
  files: RegExp;
  recognises(folder: string): boolean;
  /** Of a folder that it recognises and those above it, the one to run in, if that may be another. */
  projectAmong?(folders: string[]): string | undefined;
  invocation(selection: Selection): Invocation | Promise<Invocation>;
  /** The arguments with those added that make it write its report to `file`. */
  withReport?(argv: string[], file: string): string[];
  /** May throw on a report that makes no sense. Undefined when there is none. */
  read(traces: Traces): Report | undefined;
}
