import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "../../src/base/hash";
import { git, initRepository, removeFolder } from "../../test/support/folders";
import { cached } from "../analysis/peers";

export interface Mutant {
  path: string;
  start: number;
  end: number;
  text: string;
  /** The line of the function that holds it. */
  function: number;
}

/** A project whose code is mutated. Tests are named `file::name`, without a parametrised test's case. */
export interface Subject {
  name: string;
  /** A new copy, which the caller removes. */
  copy(): string;
  sites(root: string): Mutant[];
  /** For each test, whether it fails. Null if the suite does not load, or does not end. */
  runAll(root: string): Record<string, boolean> | null;
  /** By `path:line` of a function, how many tests run it. One that runs while a module loads is run by all that load it. */
  testsByFunction(root: string): Record<string, number>;
}

let clock = Date.now() / 1000 - 86_400;

export const mutated = (source: string, { start, end, text }: Mutant) =>
  source.slice(0, start) + text + source.slice(end);

/** Applies a mutant, and gives the function that takes it back. */
export function mutate(root: string, mutant: Mutant) {
  const file = path.join(root, mutant.path);
  const original = readFileSync(file, "utf8");
  const write = (content: string) => {
    writeFileSync(file, content);
    // Python's bytecode cache tells versions apart by the second.
    clock += 2;
    utimesSync(file, clock, clock);
  };
  write(mutated(original, mutant));
  return () => write(original);
}

/** The first `count` mutants, in the order of their hashes, with which the suite runs to its end. */
export function groundTruth(subject: Subject, count: number) {
  const root = initRepository(subject.copy());
  try {
    const baseline = cached(`verify ${subject.name} baseline`, () => subject.runAll(root))!;
    const reach = cached(`verify ${subject.name} reach`, () => subject.testsByFunction(root));
    const sites = subject.sites(root).map((mutant) => ({ mutant, key: sha256(JSON.stringify(mutant)).slice(0, 12) }));
    const mutants: (Mutant & { failing: string[]; running: number })[] = [];
    for (const { mutant, key } of sites.sort((a, b) => (a.key < b.key ? -1 : 1))) {
      if (mutants.length === count) break;
      const failing = cached(`verify ${subject.name} ${key}`, () => {
        const undo = mutate(root, mutant);
        const outcomes = subject.runAll(root);
        undo();
        // A mutant can make a test overwrite the files that it should read.
        git(root, "checkout", "--", ".");
        return outcomes && Object.keys(outcomes).filter((test) => outcomes[test] && !baseline[test]);
      });
      if (failing) mutants.push({ ...mutant, failing, running: reach[`${mutant.path}:${mutant.function}`] ?? 0 });
    }
    return { tests: Object.keys(baseline).length, mutants };
  } finally {
    removeFolder(root);
  }
}

export type Truth = ReturnType<typeof groundTruth>;
