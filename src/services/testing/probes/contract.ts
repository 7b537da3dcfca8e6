// A probe runs inside the project's test runner. It reads `ProbeSettings` from the file that the variable
// CODEBUDDY_PROBE names, and appends `ProbeRecord`s as JSON lines to a file of its own in `output`. Paths are absolute.
// It names the running test in CODEBUDDY_TEST, so that a Python or Node process which the test starts can do the same.

export interface ProbeSettings {
  /** The tree that the tests run in. */
  root: string;
  /** The user's working tree, which differs from `root` in a scratch copy. */
  original: string;
  output: string;
  /** Whether to record coverage. In a scratch copy, it need only show which files were loaded. */
  measures: boolean;
  /** By file, the first and last lines of the only functions whose lines are wanted. A probe may give more. */
  lines?: LineRanges;
  /** By file, the tests to run; null for all in it. Without any file, every test runs. */
  tests: Record<string, string[] | null>;
}

export type LineRanges = Record<string, [start: number, end: number][]>;

/**
 * By file, the first line of each function that ran (0 for the file's top level), with its lines that did not, or null
 * where those were not wanted.
 */
export type Ran = Record<string, Record<number, number[] | null>>;

export interface ProbeRecord {
  /**
   * `setup` ran for all the tests of a file, and `import` ran once, as a module loaded, for any test. `child` ran in a
   * process that a test started, or without a name, that its file's set-up did.
   */
  kind: "start" | "test" | "setup" | "import" | "child";
  file: string;
  name?: string;
  /** The name without a parametrised test's case. */
  group?: string;
  /** Left out where the runner's own report has it. */
  status?: "passed" | "failed" | "skipped";
  message?: string;
  ran?: Ran;
  /** It started another process, whose code may not have been seen. */
  spawns?: boolean;
}

/** Adds what else ran. A line stays missed only if both missed it. */
export function addRan(ran: Ran, more: Ran): Ran {
  for (const [file, functions] of Object.entries(more)) {
    const known = (ran[file] ??= {});
    for (const [start, missed] of Object.entries(functions))
      known[Number(start)] = known[Number(start)]?.filter((line) => missed?.includes(line)) ?? missed;
  }
  return ran;
}
