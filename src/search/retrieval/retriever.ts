import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf, ToolError } from "../../base/errors";
import { count } from "../../base/words";
import { NeedsOwnIndex } from "../../graph/project";
import type { Chunk } from "../chunks/chunk";
import { codeForModel, commonInCode, keywords, wordsOf } from "../chunks/words";
import { dot, normalise } from "../embedding/embedder";
import type { Accept } from "../filters";
import { within } from "../pacing";
import type { SearchMode, SearchResult, Subject } from "../request";
import type { ChunkStore } from "../store/chunk-store";
import type { VectorIndex, Vectors } from "../store/vector-index";
import { asksForTests, definitionsOf, fuse, identifierIn, priorOf } from "./fusion";
import { lexicalMatches, matchQuery, type Match } from "./lexical";
import { semanticMatches } from "./semantic";

/** A project's code, or a collection's documents. */
export interface Corpus {
  chunks: ChunkStore;
  vectors: VectorIndex;
  isProse: boolean;
  /** Wait for the model and for the vectors. Either returns at once where that work is switched off. */
  fetchModel(signal: AbortSignal): Promise<unknown>;
  fillVectors(signal: AbortSignal): Promise<unknown>;
  /** How often the graph sees a definition used. */
  usesOf(chunk: Chunk): number;
}

export interface Retrieved extends Pick<SearchResult, "mode" | "coverage" | "notes"> {
  /** Best first, with scores from 0 to 1. */
  matches: Match[];
  similarityOf?(chunk: Chunk): number | undefined;
  /** The same search for more candidates. Absent when these are all that match. */
  wider?(): Promise<Retrieved>;
}

interface Batch extends Retrieved {
  /** Whether a list was as long as it was allowed to be. */
  isCut: boolean;
}

interface Options {
  wanted: number;
  accept: Accept | undefined;
  /** Whether the filters ask for tests. */
  wantsTests: boolean;
  signal: AbortSignal;
}

/** How long a query waits for vectors that are on their way. One that can use nothing else waits longer. */
const patienceMs = { hybrid: 4000, semantic: 30_000 };
/** A hybrid query does not wait for more vectors than can be made in that time. */
const worthWaitingFor = 500;
const negativeWeight = 0.6;
const widening = 4;

export async function retrieve(
  corpus: Corpus,
  subject: Exclude<Subject, { kind: "everything" }>,
  options: Options,
): Promise<Retrieved> {
  const asked = subject.kind === "query" ? subject.mode : "semantic";
  const example = subject.kind === "examples" ? exampleChunk(corpus, subject.chunkId) : undefined;
  const search = async (vectors?: Vectors, wanted = options.wanted): Promise<Retrieved> => {
    options.signal.throwIfAborted();
    const { isCut, ...found } = await corpus.vectors.models.aheadOfBackground(
      subject.kind === "query"
        ? byQuery(corpus, subject.query, vectors ? asked : "lexical", vectors, { ...options, wanted })
        : byExamples(corpus, subject, example, vectors, { ...options, wanted }),
    );
    return isCut ? { ...found, wider: () => search(vectors, wanted * widening) } : found;
  };
  if (asked === "lexical") return search();
  try {
    const vectors = await usableVectors(corpus, asked, options.signal);
    const coverage = corpus.vectors.coverage(vectors);
    if (coverage.embedded === coverage.total) return { ...(await search(vectors)), coverage };
    const share = `${Math.floor((100 * coverage.embedded) / coverage.total)}% of ${count(coverage.total, "chunk")}`;
    const rest = asked === "hybrid" || !coverage.embedded ? "found by their words only" : "not searched";
    const note = `Vectors cover ${share} so far; the rest are ${rest}${corpus.isProse ? "" : " (`codebuddy index` completes them)"}.`;
    return { ...(await search(coverage.embedded ? vectors : undefined)), coverage, notes: [note] };
  } catch (error) {
    options.signal.throwIfAborted();
    if (error instanceof NeedsOwnIndex) throw error;
    corpus.vectors.distrust();
    return { ...(await search()), notes: [`Lexical search only. ${messageOf(error)}`] };
  }
}

async function usableVectors(corpus: Corpus, mode: keyof typeof patienceMs, signal: AbortSignal): Promise<Vectors> {
  const { models } = corpus.vectors;
  if (models.needsDownload()) {
    if (mode === "semantic" || !models.downloading) await within(patienceMs[mode], signal, corpus.fetchModel);
    if (models.downloading) throw new ToolError(`The embedding model is downloading (${models.downloading}).`);
    if (models.needsDownload()) {
      throw new ToolError(models.failure ?? "The embedding model is not downloaded; `codebuddy index` fetches it.");
    }
  }
  const vectors = await within(patienceMs.semantic, signal, (limited) => corpus.vectors.open(limited));
  if (!vectors) throw new ToolError("The embedding model or the vector store did not answer in time.");
  const missing = (): number => {
    const { embedded, total } = corpus.vectors.coverage(vectors);
    return total - embedded;
  };
  if (missing()) await vectors.table.refresh();
  if (missing()) {
    const isWorthIt = mode === "semantic" || missing() <= worthWaitingFor;
    await within(isWorthIt ? patienceMs[mode] : 0, signal, corpus.fillVectors);
  }
  return vectors;
}

async function byQuery(
  corpus: Corpus,
  query: string,
  mode: SearchMode,
  vectors: Vectors | undefined,
  { wanted, accept, wantsTests, signal }: Options,
): Promise<Batch> {
  const { chunks } = corpus;
  const identifier = identifierIn(query);
  const text = identifier ? wordsOf(query).join(" ") : query;
  const vector = vectors && (await embedPromptly(vectors, [text], signal))[0]!;
  const words = matchQuery(query, corpus.isProse ? undefined : commonInCode);
  // LanceDB works on its own threads while SQLite works on this one.
  const [semantic, lexical] = await Promise.all([
    vector && semanticMatches(chunks, vectors.table, vector, wanted, accept),
    mode === "semantic" ? undefined : nextTurn().then(() => lexicalMatches(chunks, words, wanted, accept)),
  ]);
  const coverage = vectors && corpus.vectors.coverage(vectors);
  const fused = fuse([
    ...(lexical ? [{ matches: lexical, weight: 1 }] : []),
    // While vectors are filling in, the chunks that happen to have one must not crowd out the others.
    ...(semantic && coverage ? [{ matches: semantic, weight: coverage.embedded / coverage.total || 1 }] : []),
  ]);
  const testsAsked = wantsTests || asksForTests(query);
  for (const match of fused) match.score *= priorOf(match.chunk, testsAsked);
  fused.sort((a, b) => b.score - a.score);
  const named = identifier ? chunks.named(identifier.name).filter((chunk) => accept?.(chunk) !== false) : [];
  const definitions = identifier ? definitionsOf(identifier, named, corpus.usesOf) : [];
  const others = fused.filter(({ chunk }) => !definitions.includes(chunk));
  if (definitions.length) for (const match of others) match.score *= 0.8;
  return {
    matches: [...definitions.map((chunk) => ({ chunk, score: 1 })), ...others],
    isCut: [lexical, semantic].some((list) => list?.length === wanted),
    mode,
    notes: [],
    similarityOf: vector && similarityTo(vector, vectors),
  };
}

function exampleChunk({ chunks }: Corpus, chunkId: string | undefined): Chunk | undefined {
  const chunk = chunkId === undefined ? undefined : chunks.withId(chunkId);
  if (chunk || chunkId === undefined) return chunk;
  throw new ToolError(`No chunk has the id "${chunkId}". Take a chunkId from a recent search, or pass positiveCode.`);
}

async function byExamples(
  corpus: Corpus,
  { positiveCode, negativeCode, origin }: Extract<Subject, { kind: "examples" }>,
  example: Chunk | undefined,
  vectors: Vectors | undefined,
  options: Options,
): Promise<Batch> {
  const { chunks } = corpus;
  const place = example ? { ...example, path: example.source.path } : origin;
  const isElsewhere: Accept = (chunk) =>
    chunk.source.path !== place?.path || chunk.endLine < place.startLine || chunk.startLine > place.endLine;
  const wanted = options.wanted + (place ? 10 : 0);
  const { accept } = options;
  if (!vectors) {
    const find = (code: string[], limit: number): Match[] =>
      lexicalMatches(chunks, matchQuery(code.join("\n"), corpus.isProse ? undefined : keywords), limit, accept);
    const liked = find([...positiveCode, ...(example ? [chunks.text(example)] : [])], wanted);
    const disliked = new Map(find(negativeCode, wanted * 5).map(({ chunk, score }) => [chunk, score]));
    const best = liked[0]?.score || 1;
    const matches = liked
      .map(({ chunk, score }) => ({
        chunk,
        score: Math.max(0, score - negativeWeight * (disliked.get(chunk) ?? 0)) / best,
      }))
      .filter(({ chunk }) => isElsewhere(chunk));
    matches.sort((a, b) => b.score - a.score);
    return { matches, isCut: liked.length === wanted, mode: "lexical", notes: [] };
  }
  const { model, table } = vectors;
  const isLocal = corpus.vectors.models.choice.provider === "local";
  const embed = (code: string[]): Promise<Float32Array[]> =>
    embedPromptly(
      vectors,
      code.map((text) => (corpus.isProse ? text : codeForModel(text, isLocal))),
      options.signal,
    );
  const own = example ? (await model.vectorsOf([example.key], corpus.vectors.textOf, options.signal)).values() : [];
  const liked = mean([...(await embed(positiveCode)), ...own]);
  const disliked = negativeCode.length ? mean(await embed(negativeCode)) : undefined;
  const target = disliked ? normalise(liked.map((value, i) => value - negativeWeight * disliked[i]!)) : liked;
  const nearest = await semanticMatches(chunks, table, target, wanted, accept);
  const matches = nearest
    .filter(({ chunk }) => isElsewhere(chunk))
    .map(({ chunk, score }) => ({ chunk, score: Math.max(0, score) }));
  return {
    matches,
    isCut: nearest.length === wanted,
    mode: "semantic",
    notes: [],
    similarityOf: similarityTo(liked, vectors),
  };
}

async function embedPromptly({ model }: Vectors, texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
  const vectors = await within(patienceMs.semantic, signal, (limited) => model.embed(texts, limited));
  if (!vectors) throw new ToolError(`${model.name} did not answer in time.`);
  return vectors;
}

function mean(vectors: Float32Array[]): Float32Array {
  return normalise(vectors.reduce((sum, vector) => sum.map((value, i) => value + vector[i]!)));
}

function similarityTo(target: Float32Array, { model }: Vectors): (chunk: Chunk) => number | undefined {
  return (chunk) => {
    const vector = model.cached(chunk.key);
    return vector && dot(vector, target);
  };
}
