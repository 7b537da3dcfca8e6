import { pacer } from "../../../base/pacer";
import type { GraphView } from "../graph-view";
import { coverageOf, type NewRecord, type PartKey, type RecordedTest } from "./coverage-store";
import { SourceParts, topLevel, type CodePart } from "./functions";

/** What one test ran, or what ran outside any test. A parametrised test has one for each case. */
export interface Measurement {
  kind: RecordedTest["kind"];
  file: string;
  /** Without a parametrised test's case. */
  name: string;
  passed: boolean;
  spawns?: boolean;
  /** By file, the first line of each function that ran (0 for the top level), with its lines that did not, if known. */
  ran: Record<string, Record<number, number[] | null>>;
}

export interface Recording {
  measurements: Measurement[];
  /** The test files of which every test ran. */
  wholeFiles: string[];
  /** The changed parts, as they are now and as they were. */
  changed: (PartKey & { baseHash?: string })[];
}

/** For each measurement, the changed parts that it ran, by their place in `changed`, with the lines that did not run. */
export type Reached = { part: number; missed: number[] }[][];

type PartHit = { path: string; part: CodePart; missed?: number[] };

/** Keeps what a run measured, by function, and says which of the changed functions each test reached. */
export async function recordTests(
  view: GraphView,
  { measurements, wholeFiles, changed }: Recording,
  signal: AbortSignal,
): Promise<Reached> {
  const pace = pacer(signal);
  const sources = new Map<string, SourceParts>();
  const partsAt = new Map<string, CodePart>();
  const measured: PartHit[][] = [];
  for (const { ran } of measurements) {
    await pace();
    const hits: PartHit[] = [];
    for (const [path, functions] of Object.entries(ran)) {
      if (!view.files.has(path)) continue;
      if (!sources.has(path)) sources.set(path, SourceParts.indexed(view, path));
      const source = sources.get(path)!;
      const isTraced = new Map<CodePart, boolean>();
      for (const [start, missed] of Object.entries(functions)) {
        const key = `${path}:${start}`;
        if (!partsAt.has(key)) partsAt.set(key, source.at(Number(start)));
        const part = partsAt.get(key)!;
        isTraced.set(part, isTraced.get(part) || !!missed);
      }
      // A line of a callback is missed if the callback missed it, whatever the function around it says.
      const missed = [...new Set(Object.values(functions).flatMap((lines) => lines ?? []))];
      for (const [part, hasLines] of isTraced) {
        const isOwn = (line: number): boolean => part.startLine <= line && line <= part.endLine;
        hits.push({ path, part, missed: part.symbol === topLevel ? [] : hasLines ? missed.filter(isOwn) : undefined });
      }
    }
    measured.push(hits);
  }

  const byTest = Map.groupBy(measurements.entries(), ([, { kind, file, name }]) => `${kind} ${file}::${name}`);
  const records = [...byTest.values()].map((cases): NewRecord => {
    const { kind, file, name } = cases[0]![1];
    const byPart = Map.groupBy(
      cases.flatMap(([at]) => measured[at]!),
      ({ part }) => part,
    );
    const hits = [...byPart].map(([{ symbol, hash, startLine }, [first, ...others]]) => {
      const missed = first!.missed?.filter((line) => others.every((other) => other.missed?.includes(line)));
      const { path } = first!;
      return {
        path,
        symbol,
        hash,
        fileHash: view.files.get(path)!.hash,
        missed: missed?.map((line) => line - startLine),
      };
    });
    const own = [...byPart].filter(([part, [hit]]) => part.isTest && hit!.path === file).map(([part]) => part);
    return {
      ...{ kind, file, name, hits },
      symbol: (own.find((part) => name.endsWith(part.name)) ?? own.at(-1))?.symbol ?? null,
      spawns: Number(cases.some(([, { spawns }]) => spawns)),
      passed: cases.every(([, { passed }]) => passed),
    };
  });
  coverageOf(view.project).save(
    records,
    new Map(wholeFiles.map((file) => [file, view.files.get(file)?.hash ?? ""])),
    changed.flatMap(({ baseHash }) => baseHash ?? []),
  );

  const places = new Map(changed.map(({ path, symbol, hash }, at) => [`${path}\0${symbol}\0${hash}`, at]));
  return measured.map((hits) =>
    hits.flatMap(({ path, part: { symbol, hash }, missed = [] }) => {
      const part = places.get(`${path}\0${symbol}\0${hash}`);
      return part === undefined ? [] : { part, missed };
    }),
  );
}
