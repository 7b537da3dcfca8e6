// How well a chunk answers a query: a weighted sum of signals, most of which lie between 0 and 1.
import type { Chunk } from "../chunks/chunk";
import { stopWords, wordsOf } from "../chunks/words";
import type { Query } from "../query/query";

/**
 * The weights come from a softmax regression on the tuning tasks of bench/localisation.bench.ts and
 * bench/search-quality.bench.ts. A difference of 1 makes a chunk e times as likely to be the one. Those tasks never ask
 * for a test, a document or a callback, so the penalties are set by judgement, and so is the frame's weight in output.
 */
// prettier-ignore
export const relevanceWeights = {
  //                question, report, output
  /** BM25 of the chunk. */
  words:            [2.6, 1.7, 2],
  /** BM25 of its pairs of words. */
  phrases:          [1.1, 0.7, 0.6],
  /** It has a string that the query quotes. */
  message:          [0.6, 1.2, 1.5],
  /** The share of the title that it has. */
  title:            [1.8, 1.7, 0.2],
  /** The share of its name, and of its class's name, that the query has. */
  ownName:          [1.8, 0.8, 0.2],
  ownerName:        [0.7, 1.2, 0.2],
  /** The cosine of its vector and the query's, in standard deviations. */
  meaning:          [1.25, 0.8, 0.5],
  /** The query points at it. */
  frame:            [0, 2, 6],
  line:             [3, 1.6, 3],
  qualifiedName:    [1.4, 1.9, 0.3],
  name:             [0.2, 0.7, 0.3],
  /** What the query points at uses it. */
  reached:          [0.3, 0.3, 2.2],
  /** The best matches use it, or it uses them. */
  callee:           [0.6, 1.6, 1],
  caller:           [0.1, 0.4, 0],
  /** The same as above, for its file. */
  fileWords:        [0.8, 0.7, 1.8],
  filePhrases:      [0.7, 1.5, 0],
  pathWords:        [0.9, 2, 0.6],
  path:             [1, 0.5, 0.5],
  /** Its file changed often in the last year. */
  churn:            [0.6, 0.8, 0.3],
  /** The logarithm of its length. */
  size:             [0.08, 0.42, 0.35],
  /** What is looked for is more often code that does a thing than code that declares it, or the lines in between. */
  declaration:      [-2.8, -2.4, -2],
  block:            [-3, -3.5, -3.5],
  /** It is a class or a type, and the question describes one. */
  wantedType:       [0.6, 0, 0],
  /** A callback of a line or two says nothing that the function around it does not. */
  callback:         [-2, -2, -2],
  /** These count unless the query asks for them. */
  test:             [-7, -10, -16],
  documentation:    [-2.5, -7, -7],
  example:          [-2, -4, -3],
  generated:        [-4, -4, -4],
} satisfies Record<string, [question: number, report: number, output: number]>;

const columns = { question: 0, report: 1, output: 2 } as const;

export type SignalName = keyof typeof relevanceWeights;
export type Signals = Partial<Record<SignalName, number>>;

export function weightOf(name: SignalName, { kind }: Pick<Query, "kind">): number {
  return relevanceWeights[name][columns[kind]];
}

export function relevanceOf(signals: Signals, query: Pick<Query, "kind">): number {
  let sum = 0;
  for (const name in signals) sum += weightOf(name as SignalName, query) * signals[name as SignalName]!;
  return sum;
}

/** The signals that do not depend on what the query says. */
export function priorsOf(chunk: Chunk, query: Query): Signals {
  const { type, source, isTest, isLocal, symbolLines, characters } = chunk;
  if (type === "document") return {};
  const isType = ["class", "interface", "enum", "type"].includes(type);
  return {
    size: Math.log((characters + 20) / 500),
    declaration: (isType || type === "variable") && !query.asksForType && !spellsOut(query, chunk.name) ? 1 : 0,
    wantedType: Number(isType && query.asksForType),
    block: Number(type === "block" && !source.isDocumentation),
    callback: Number(isLocal && symbolLines <= 3),
    test: Number(isTest && !query.asksForTests),
    documentation: Number(source.isDocumentation && !query.asksForDocumentation),
    example: Number(source.isExample && !query.asksForDocumentation),
    generated: Number(source.isGenerated && !query.asksForGenerated),
  };
}

/** As "default timeout" does `DEFAULT_TIMEOUT`. */
function spellsOut({ kind, title }: Query, name: string): boolean {
  const words = wordsOf(name);
  return kind === "question" && wordsOf(title).every((word) => stopWords.has(word) || words.includes(word));
}
