import childProcess from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { syncBuiltinESMExports } from "node:module";
import type { ProbeRecord, Ran } from "./contract";
import { settings, write } from "./output";
import { V8Coverage, type KeptMaps } from "./v8-coverage";

type Open = ProbeRecord & { ran: Ran };

/** Gives what runs in a JavaScript runner to the tests that are under way, or else to their file's set-up. */
export class Recorder {
  private readonly coverage?: V8Coverage;
  private readonly tests = new Map<object, Open>();
  private setup?: Open;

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
  }

  endTest(test: object): void {
    this.collect();
    const record = this.tests.get(test);
    if (record) write(record);
    this.tests.delete(test);
  }

  private collect(): void {
    const owners = this.tests.size ? [...this.tests.values()] : this.setup ? [this.setup] : [];
    for (const [file, functions] of Object.entries(this.coverage?.take() ?? {})) {
      for (const [start, missed] of Object.entries(functions)) {
        for (const { ran } of owners) {
          const known = (ran[file] ??= {});
          known[Number(start)] = known[Number(start)]?.filter((line) => missed?.includes(line)) ?? missed;
        }
      }
    }
  }
}
