// Finds the code that a query points at: by a stack frame, a path, a line or a name.
import { familyOf, languageOf } from "../../../languages";
import type { Chunk } from "../chunks/chunk";
import type { NameMention, Query } from "../query/query";
import type { Frame } from "../query/stack-trace";
import type { ChunkStore } from "../store/chunk-store";
import type { CodeGraph } from "./code-graph";

export type ReferenceKind = "frame" | "line" | "qualifiedName" | "name";

export interface Reference {
  kind: ReferenceKind;
  chunk: Chunk;
  /** From 0 to 1. */
  strength: number;
}

export interface References {
  symbols: Reference[];
  /** How surely each file is meant, by path. */
  files: Map<string, number>;
}

/** A name with more definitions than this points at none of them. */
const maxDefinitions = 12;
const maxFrames = 200;

export function resolveReferences(query: Query, store: ChunkStore, graph: CodeGraph | undefined): References {
  const paths = pathIndexOf(store);
  const references: References = { symbols: resolveFrames(query.frames, store, paths), files: new Map() };
  for (const { path, line } of query.paths) {
    const { files, isCertain } = paths.matching(path);
    for (const file of files.length <= maxDefinitions ? files : []) {
      const strength = (isCertain ? 1 : 0.5) / files.length;
      references.files.set(file, Math.max(strength, references.files.get(file) ?? 0));
      const chunk = line && hasSameExtension(path, file) && innermostAt(store.inSource(file), line);
      if (chunk) references.symbols.push({ kind: "line", chunk, strength });
    }
  }
  for (const mention of query.names) references.symbols.push(...resolveName(mention, store, graph));
  return references;
}

/** The definitions of a name that its qualifier allows, as a class or a part of the path. */
export function qualifiedBy(qualifier: string, definitions: Chunk[]): Chunk[] {
  const wanted = qualifier.toLowerCase();
  const owned = definitions.filter(({ owner }) => owner.toLowerCase().split(" ").includes(wanted));
  return owned.length
    ? owned
    : definitions.filter(({ source }) => source.path.toLowerCase().split(/[/.]/).includes(wanted));
}

export function innermostAt(chunks: Chunk[], line: number): Chunk | undefined {
  return chunks.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine);
}

function definitionsOf(name: string, store: ChunkStore): Chunk[] {
  return store.named(name).filter((chunk) => chunk.name === name && chunk.type !== "section");
}

function resolveName({ name, qualifier, weight }: NameMention, store: ChunkStore, graph?: CodeGraph): Reference[] {
  const all = definitionsOf(name, store);
  const inSource = all.filter(({ isTest }) => !isTest);
  const definitions = inSource.length ? inSource : all;
  const references = (kind: ReferenceKind, chunks: Chunk[], strength: number): Reference[] =>
    chunks.length > maxDefinitions
      ? []
      : chunks.map((chunk) => ({ kind, chunk, strength: strength / Math.sqrt(chunks.length) }));
  let qualified = qualifier ? qualifiedBy(qualifier, definitions) : [];
  if (qualifier && graph && definitions.length && !qualified.length) {
    // The member may be inherited.
    const bases = definitionsOf(qualifier, store)
      .slice(0, maxDefinitions)
      .flatMap((chunk) => graph.baseNamesOf(chunk));
    qualified =
      bases.map((base) => definitions.filter(({ owner }) => owner === base)).find(({ length }) => length) ?? [];
  }
  return [
    ...references("qualifiedName", qualified, weight),
    ...references("name", qualified.length ? qualified : definitions, weight),
  ];
}

function resolveFrames(frames: Frame[], store: ChunkStore, paths: PathIndex): Reference[] {
  const distinct = [...new Map(frames.map((frame) => [JSON.stringify(frame), frame])).values()].slice(0, maxFrames);
  const byPath = distinct.map((frame) => resolveByPath(frame, store, paths));
  // The paths of a bundle or a binary say nothing of the source, but the names in its trace still do.
  const hasKnownPath = byPath.some(({ length }) => length);
  const passed = new Map<number, Set<Chunk>>();
  return distinct.flatMap((frame, at) => {
    const chunks = byPath[at]!.length || (hasKnownPath && frame.path) ? byPath[at]! : resolveByName(frame, store);
    const inner = passed.get(frame.trace) ?? new Set();
    const depth = inner.size;
    // A test's helpers are often innermost, and the fault is still not in them.
    if (chunks[0] && !chunks[0].isTest) passed.set(frame.trace, inner.add(chunks[0]));
    return chunks.map((chunk): Reference => ({ kind: "frame", chunk, strength: 1 / (1 + depth) / chunks.length }));
  });
}

/** The name decides before the line does, since the trace may come from another version of the file. */
function resolveByPath({ path, line, name }: Frame, store: ChunkStore, paths: PathIndex): Chunk[] {
  if (!path) return [];
  const { files, isCertain } = paths.matching(path, name);
  const distance = ({ startLine, endLine }: Chunk): number =>
    line ? Math.max(0, startLine - line, line - endLine) : 0;
  return files.slice(0, maxDefinitions).flatMap((file) => {
    const chunks = store.inSource(file);
    // A closure's name ends with a number or a word of the runtime's own, after that of the function around it.
    const defined = name.slice(-3).findLast((part) => chunks.some((it) => it.name === part && it.type !== "class"));
    const named = chunks.filter((chunk) => chunk.name === defined).sort((a, b) => distance(a) - distance(b));
    const atLine = line && hasSameExtension(path, file) ? innermostAt(chunks, line) : undefined;
    const isInNamedClass = atLine?.owner.split(" ").some((owner) => name.includes(owner));
    return named[0] ?? (isCertain || isInNamedClass ? atLine : undefined) ?? [];
  });
}

function resolveByName({ name }: Frame, store: ChunkStore): Chunk[] {
  const [own, qualifier] = [name.at(-1), name.at(-2)];
  const definitions = own ? definitionsOf(own, store) : [];
  const qualified = qualifier ? qualifiedBy(qualifier, definitions) : [];
  // A plain word such as `run` is as likely a library's.
  const found = qualified.length || !/._|.\p{Lu}/u.test(own ?? "") ? qualified : definitions;
  return found.length <= 2 ? found : [];
}

const pathIndexes = new WeakMap<object, PathIndex>();

function pathIndexOf(store: ChunkStore): PathIndex {
  const index = store.termIndex();
  if (!pathIndexes.has(index)) pathIndexes.set(index, new PathIndex(index.segments.map(({ path }) => path)));
  return pathIndexes.get(index)!;
}

/** Matches paths from other machines, URLs and build folders with the project's, by how much of their ends agree. */
class PathIndex {
  private readonly byStem: Map<string, string[]>;

  constructor(paths: string[]) {
    this.byStem = Map.groupBy(paths, (path) => partsOf(path).at(-1)!);
  }

  /** `packages` are names that may stand for the folders of a path that has none. */
  matching(path: string, packages: string[] = []): { files: string[]; isCertain: boolean } {
    const given = partsOf(path);
    const namesakes = this.byStem.get(given.at(-1)!) ?? [];
    const alike = namesakes.filter((file) => hasSameExtension(path, file));
    // A trace may name the file that was compiled from the source.
    const family = familyOf(languageOf(path));
    const related = namesakes.filter((file) => family && familyOf(languageOf(file)) === family);
    const scored = (alike.length ? alike : related).map((file) => {
      const own = partsOf(file);
      let shared = 1;
      while (shared < Math.min(own.length, given.length) && own.at(-1 - shared) === given.at(-1 - shared)) shared++;
      const inPackage = given.length === 1 ? own.slice(0, -1).filter((folder) => packages.includes(folder)).length : 0;
      return { file, shared: shared + inPackage, isWhole: shared === own.length || shared === given.length };
    });
    const most = scored.reduce((max, { shared }) => Math.max(max, shared), 0);
    const longest = scored.filter(({ shared }) => shared === most);
    const best = longest.some(({ isWhole }) => isWhole) ? longest.filter(({ isWhole }) => isWhole) : longest;
    return { files: best.map(({ file }) => file), isCertain: most > 1 || (best.length === 1 && best[0]!.isWhole) };
  }
}

function hasSameExtension(path: string, other: string): boolean {
  return other.toLowerCase().endsWith(path.slice(path.lastIndexOf(".")).toLowerCase());
}

function partsOf(path: string): string[] {
  return path
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .split(/[\\/]+/)
    .map((part) => part.replace(/@v?\d.*/, ""))
    .filter((part, at, { length }) => at === length - 1 || (part && part !== "."));
}
