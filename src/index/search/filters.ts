import path from "node:path";
import { ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import { languagesNamed } from "../../languages";
import { pathMatcher } from "../graph/queries/path-pattern";
import type { Chunk } from "./chunks/chunk";
import { signalNames, type GitSignals } from "./history/signals";
import type { Condition, Filters } from "./request";

export type ChunkFilter = (chunk: Chunk) => boolean;
type Field = (chunk: Chunk) => unknown;

export interface SignalSource {
  ofFile(chunk: Chunk): GitSignals | undefined;
  ofChunk(chunk: Chunk): GitSignals | undefined;
}

const plainFields: Record<string, Field> = {
  path: ({ source }) => source.path,
  relativePath: ({ source }) => source.path,
  language: ({ source }) => source.language,
  fileExtension: ({ source }) => path.posix.extname(source.path),
  isDocumentation: ({ source }) => source.isDocumentation,
  imports: ({ source }) => source.imports,
  chunkType: ({ type }) => type,
  chunkId: ({ chunkId }) => chunkId,
  name: ({ name }) => name,
  symbolId: ({ symbolId }) => symbolId,
  startLine: ({ startLine }) => startLine,
  endLine: ({ endLine }) => endLine,
  isTest: ({ isTest }) => isTest,
};

const historyFilters = [
  "author",
  "taskId",
  "modifiedAfter",
  "modifiedBefore",
  "minAgeDays",
  "maxAgeDays",
  "minCommitCount",
] as const;

function conditionsOf({ filter }: Filters): Condition[] {
  return [filter?.must, filter?.should, filter?.must_not].flatMap((list) => list ?? []);
}

/** Which layers of the history the filters read. */
export function historyNeeds(filters: Filters): { commits: boolean; hunks: boolean; blame: boolean } {
  const keys = conditionsOf(filters).map(({ key }) => key);
  const named = historyFilters.some((name) => filters[name] !== undefined);
  const byChunk = named && filters.level === "chunk";
  return {
    commits: named || keys.some((key) => key.startsWith("git.")),
    hunks: byChunk || keys.some((key) => key.startsWith("git.chunk.")),
    blame: byChunk || filters.author !== undefined || keys.some((key) => key.includes(".blame")),
  };
}

export function unknownKey(key: string, known: string[], listing: string): ToolError {
  return new ToolError(`Unknown filter key "${key}".${didYouMean(similarNames(key, known, 3))} ${listing}`);
}

/**
 * Tests for `filter`, given a way to read each key. They run here and not in a database, so no value is ever part of a
 * query's text.
 */
export function conditionTests({ filter }: Filters, fieldOf: (key: string) => Field): ChunkFilter[] {
  const compile = ({ key, match, range }: Condition): ChunkFilter => {
    const field = fieldOf(key);
    const holds = (value: unknown): boolean =>
      value != null &&
      (match?.value === undefined || String(value) === match.value) &&
      (match?.text === undefined || contains(String(value), match.text)) &&
      (!range || (typeof value === "number" && inRange(value, range.gte, range.lte)));
    return (chunk) => [field(chunk)].flat().some(holds);
  };
  const [must, should, mustNot] = [filter?.must, filter?.should, filter?.must_not].map((list) => list?.map(compile));
  return [
    ...(must ?? []),
    ...(should?.length ? [(chunk: Chunk) => should.some((test) => test(chunk))] : []),
    ...(mustNot ?? []).map((test) => (chunk: Chunk) => !test(chunk)),
  ];
}

/** One test for all of a request's filters on a project's code, or undefined if it has none. */
export function codeFilter(filters: Filters & { within?: string }, signals: SignalSource): ChunkFilter | undefined {
  const { within } = filters;
  return allOf([
    ...(within ? [({ source }: Chunk) => isUnder(source.path, within)] : []),
    ...fieldTests(filters),
    ...historyTests(filters, (chunk) => (filters.level === "chunk" ? signals.ofChunk(chunk) : signals.ofFile(chunk))),
    ...conditionTests(filters, (key) => codeField(key, signals)),
  ]);
}

export function allOf(tests: ChunkFilter[]): ChunkFilter | undefined {
  return tests.length ? (chunk) => tests.every((test) => test(chunk)) : undefined;
}

function isUnder(file: string, place: string): boolean {
  return file === place || file.startsWith(`${place}/`);
}

function fieldTests(filters: Filters): ChunkFilter[] {
  const { pathPattern, language, fileExtension, chunkType, symbolId, testFile, documentation } = filters;
  const tests: ChunkFilter[] = [];
  const extension = `.${fileExtension?.toLowerCase().replace(/^\*?\./, "")}`;
  const matchesPath = pathMatcher(pathPattern);
  if (pathPattern) tests.push(({ source }) => matchesPath(source.path));
  const languages = [language?.toLowerCase(), ...languagesNamed(language ?? "").map(({ id }) => id)];
  if (language) tests.push(({ source }) => languages.includes(source.language));
  if (fileExtension) tests.push(({ source }) => source.path.toLowerCase().endsWith(extension));
  if (chunkType) tests.push(({ type }) => type === chunkType);
  if (symbolId) tests.push((chunk) => contains(chunk.symbolId, symbolId));
  if (testFile && testFile !== "include") tests.push(({ isTest }) => isTest === (testFile === "only"));
  if (documentation && documentation !== "include") {
    tests.push(({ source }) => source.isDocumentation === (documentation === "only"));
  }
  return tests;
}

function historyTests(filters: Filters, signalsOf: SignalSource["ofFile"]): ChunkFilter[] {
  if (historyFilters.every((name) => filters[name] === undefined)) return [];
  const { author, taskId, minAgeDays, maxAgeDays, minCommitCount } = filters;
  const [after, before] = [filters.modifiedAfter, filters.modifiedBefore].map((date) =>
    date ? Date.parse(date) / 1000 : undefined,
  );
  const passes = (git: GitSignals): boolean =>
    (!author || [...git.recentAuthors, ...(git.blameAuthors ?? [])].some((name) => contains(name, author))) &&
    (!taskId || git.taskIds.some((id) => id === taskId.toUpperCase() || id === `#${taskId}`)) &&
    inRange(git.lastModifiedAt, after, before) &&
    inRange(git.ageDays, minAgeDays, maxAgeDays) &&
    inRange(git.commitCount, minCommitCount, undefined);
  return [
    (chunk) => {
      const git = signalsOf(chunk);
      return git !== undefined && passes(git);
    },
  ];
}

function codeField(key: string, signals: SignalSource): Field {
  if (Object.hasOwn(plainFields, key)) return plainFields[key]!;
  const [, level, wanted] = /^git\.(file|chunk)\.(\w+)$/.exec(key) ?? [];
  const name = signalNames.find((signal) => signal === wanted);
  if (name) return (chunk) => (level === "file" ? signals.ofFile(chunk) : signals.ofChunk(chunk))?.[name];
  const plain = Object.keys(plainFields);
  const known = [...plain, ...signalNames.flatMap((signal) => [`git.file.${signal}`, `git.chunk.${signal}`])];
  const listing = `The keys are ${plain.join(", ")}, and git.file.X or git.chunk.X for ${signalNames.join(", ")}.`;
  throw unknownKey(key, known, listing);
}

function contains(text: string, part: string): boolean {
  return text.toLowerCase().includes(part.toLowerCase());
}

function inRange(value: number | undefined, min: number | undefined, max: number | undefined): boolean {
  if (min === undefined && max === undefined) return true;
  return value !== undefined && value >= (min ?? -Infinity) && value <= (max ?? Infinity);
}
