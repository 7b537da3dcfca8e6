import { ToolError } from "../../../base/errors";
import type { Chunk } from "../chunks/chunk";
import { passageOf } from "../chunks/passage";
import { normalise } from "../embedding/embedder";
import { termsOfQuery } from "../query/query-terms";
import type { SearchSubject } from "../request";
import type { Vectors } from "../store/vector-index";
import type { Batch, Corpus, RetrievalOptions } from "./corpus";
import { LexicalScores } from "./lexical";
import { embedPromptly, semanticMatches, similarityTo } from "./semantic";

type Examples = Extract<SearchSubject, { kind: "examples" }>;

const negativeWeight = 0.6;
/** The local model reads only the start of a piece of code, and the words speak for the rest. */
const shareOfWords = 0.4;
const maxCharacters = 20_000;

export function exampleChunk({ chunks }: Corpus, chunkId: string | undefined): Chunk | undefined {
  const chunk = chunkId === undefined ? undefined : chunks.withId(chunkId);
  if (chunk || chunkId === undefined) return chunk;
  throw new ToolError(`No chunk has the id "${chunkId}".`, {
    advice: { model: "Take a chunkId from a recent search, or pass positiveCode." },
  });
}

/** Chunks that are like some examples and unlike others. */
export async function byExamples(
  corpus: Corpus,
  examples: Examples,
  example: Chunk | undefined,
  vectors: Vectors | undefined,
  { accept, signal, ...options }: RetrievalOptions,
): Promise<Batch> {
  const { chunks } = corpus;
  const origin = example ? { ...example, path: example.source.path } : examples.origin;
  const isElsewhere = (chunk: Chunk): boolean =>
    chunk.source.path !== origin?.path || chunk.endLine < origin.startLine || chunk.startLine > origin.endLine;
  const wanted = options.wanted + (origin ? 10 : 0);
  const scoresOf = (code: string[]): LexicalScores => {
    const prose = code.map((text) => text.slice(0, maxCharacters / code.length)).join("\n");
    return new LexicalScores(chunks, termsOfQuery({ kind: "question", title: "", prose, code: "" }));
  };
  const liked = scoresOf([...examples.positiveCode, ...(example ? [chunks.text(example)] : [])]);
  const disliked = scoresOf(examples.negativeCode);
  const byWords = liked.best(wanted, accept);
  const bestWords = byWords.reduce((max, chunk) => Math.max(max, liked.of(chunk).words), 0) || 1;
  const wordScore = (chunk: Chunk): number =>
    (liked.of(chunk).words - negativeWeight * disliked.of(chunk).words) / bestWords;

  const targets = vectors && (await targetVectors(corpus, examples, example, vectors, signal));
  const nearest = targets ? await semanticMatches(chunks, vectors, targets.sought, wanted, accept) : [];
  const nearnessOf = targets && similarityTo(targets.sought, vectors, nearest);
  const matches = [...new Set([...nearest.map(({ chunk }) => chunk), ...byWords])].filter(isElsewhere).map((chunk) => {
    const words = wordScore(chunk);
    const score = nearnessOf ? shareOfWords * words + (1 - shareOfWords) * (nearnessOf(chunk) ?? words / 2) : words;
    return { chunk, score: Math.max(0, Math.min(1, score)) };
  });
  return {
    matches: matches.sort((a, b) => b.score - a.score),
    isCut: nearest.length === wanted || byWords.length === wanted,
    mode: targets ? "semantic" : "lexical",
    notes: [],
    similarityOf: targets && similarityTo(targets.liked, vectors),
  };
}

async function targetVectors(
  corpus: Corpus,
  { positiveCode, negativeCode }: Examples,
  example: Chunk | undefined,
  vectors: Vectors,
  signal: AbortSignal,
): Promise<{ liked: Float32Array; sought: Float32Array }> {
  const { model } = vectors;
  const type = corpus.isProse ? "document" : "function";
  const embed = (code: string[]): Promise<Float32Array[]> => {
    const passages = code.map((text) => passageOf({ type, name: "", owner: "", isTest: false, text }, model.extent));
    return embedPromptly(vectors, signal, (limited) => model.embedPassages(passages, limited));
  };
  const own =
    example && (await model.vectorsOf([example.keys[model.extent]], corpus.vectors.passageFor(model), signal));
  const liked = mean([...(await embed(positiveCode)), ...(own?.values() ?? [])]);
  if (!negativeCode.length) return { liked, sought: liked };
  const disliked = mean(await embed(negativeCode));
  return { liked, sought: normalise(liked.map((value, i) => value - negativeWeight * disliked[i]!)) };
}

function mean(vectors: Float32Array[]): Float32Array {
  return normalise(vectors.reduce((sum, vector) => sum.map((value, i) => value + vector[i]!)));
}
