import childProcess from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { existsSync, realpathSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { isMainThread } from "node:worker_threads";
import { addRan, type ProbeRecord, type Ran } from "./contract";
import { settings, write } from "./output";
import { isProjectFile, V8Coverage, type KeptMaps } from "./v8-coverage";

type Open = ProbeRecord & { ran: Ran };

/** Gives what runs in a JavaScript runner to the tests that are under way, or else to their file's set-up. */
export class Recorder {
  private readonly coverage?: V8Coverage;
  private readonly tests = new Map<object, Open>();
  private setup?: Open;
  /** Jest gives each file a copy of the environment. */
  environments = [process.env];

  constructor(keptMaps?: KeptMaps) {
    if (settings.measures) this.coverage = new V8Coverage(keptMaps);
    const noteSpawn = (): void => this.tests.forEach((test) => (test.spawns = true));
    subscribe("child_process", noteSpawn);
    for (const name of ["spawnSync", "execSync", "execFileSync"] as const) {
      const apply = (target: () => unknown, self: unknown, args: unknown[]): unknown => {
        noteSpawn();
        return Reflect.apply(target, self, args);
      };
      Object.assign(childProcess, { [name]: new Proxy(childProcess[name] as () => unknown, { apply }) });
    }
    syncBuiltinESMExports();
  }

  /** With `sharesModules`, modules that this file loads stay loaded for other files. */
  startFile(file: string, sharesModules = false): void {
    this.collect();
    this.setup = { kind: sharesModules ? "import" : "setup", file, ran: {} };
    this.tellChildren();
  }

  endFile(): void {
    this.collect();
    if (this.setup) write(this.setup);
    this.setup = undefined;
  }

  startTest(test: object, name: string): void {
    this.collect();
    const file = this.setup?.file ?? "";
    write({ kind: "start", file, name });
    this.tests.set(test, { kind: "test", file, name, ran: {} });
    this.tellChildren();
  }

  endTest(test: object): void {
    this.collect();
    const record = this.tests.get(test);
    if (record) write(record);
    this.tests.delete(test);
    this.tellChildren();
  }

  private collect(): void {
    const owners = this.tests.size ? [...this.tests.values()] : this.setup ? [this.setup] : [];
    const taken = this.coverage?.take() ?? {};
    for (const { ran } of owners) addRan(ran, taken);
  }

  /** A process that is started from now on records for the test that is under way. */
  private tellChildren(): void {
    const { file, name } = [...this.tests.values()].at(-1) ?? this.setup ?? {};
    for (const env of this.environments) env.CODEBUDDY_TEST = file ? JSON.stringify({ file, name }) : "";
  }
}

/** In a process that a test started. A program that is not the project's, such as a compiler, is not slowed down. */
export function recordChild(test: string): void {
  const script = process.argv[1];
  if (!isMainThread || (script && existsSync(script) && !isProjectFile(realpathSync(script)))) return;
  const coverage = new V8Coverage();
  process.on("exit", () => write({ ...(JSON.parse(test) as ProbeRecord), kind: "child", ran: coverage.take() }));
}
