// Ranks chunks for a query. Candidates come from its words, its meaning, the code that it points at and the call
// graph around those; ranking/relevance.ts weighs what speaks for each.
import { setImmediate as nextTurn } from "node:timers/promises";
import { isSecondary, type Chunk } from "../chunks/chunk";
import { identifiersIn } from "../chunks/terms";
import { summaryOf, type Query } from "../query/query";
import { termsOfQuery, type QueryTerms } from "../query/query-terms";
import type { Signals } from "../ranking/relevance";
import type { SearchMode } from "../request";
import type { Vectors } from "../store/vector-index";
import { Candidates, type Candidate, type Evidence } from "./candidates";
import type { Direction } from "./code-graph";
import type { Batch, Corpus, Match, RetrievalOptions } from "./corpus";
import { LexicalScores } from "./lexical";
import { messageFinder } from "./messages";
import { reasonFor } from "./reasons";
import { qualifiedBy, resolveReferences, type References } from "./references";
import { embedPromptly, semanticMatches, similarityTo } from "./semantic";

/** A report's words match more loosely than a question's, so more of their matches are weighed. */
const reportCandidateFactor = 4;
const maxSummaryTokens = 96;
const maxSummaryCharacters = 2000;
const graphSeeds = 8;
const messageCandidates = 30;

type Ranked = Candidate & { relevance: number };

export async function byQuery(
  corpus: Corpus,
  query: Query,
  mode: SearchMode,
  vectors: Vectors | undefined,
  { wanted, accept, signal }: RetrievalOptions,
): Promise<Batch> {
  const { chunks } = corpus;
  const summary = { text: summaryOf(query).slice(0, maxSummaryCharacters), maxTokens: maxSummaryTokens };
  const vector =
    vectors && (await embedPromptly(vectors, signal, (limited) => vectors.model.embedQuery(summary, limited)));
  const wantedByWords = wanted * (query.kind === "question" ? 1 : reportCandidateFactor);
  // LanceDB works on its own threads while the words are matched on this one.
  const [nearest, words] = await Promise.all([
    vectors && semanticMatches(chunks, vectors, vector!, wanted, accept),
    mode === "semantic" ? undefined : nextTurn().then(() => matchWords(corpus, query, wantedByWords, accept)),
  ]);
  const candidates = words?.candidates ?? new Candidates(query, accept, () => ({}));
  for (const { chunk } of nearest ?? []) candidates.add(chunk);
  const similarityOf = vectors && similarityTo(vector!, vectors, nearest);
  if (similarityOf) addMeaning(candidates.all, similarityOf);

  const ranked = candidates.ranked();
  if (query.kind === "report") putLikeliestFileFirst(ranked);
  // Each score is a share of the best one's and a constant, so that those of several projects can be merged.
  const total = Math.exp((ranked[0]?.relevance ?? 0) / 4) + 1;
  const matches = ranked.map((candidate): Match => ({
    chunk: candidate.chunk,
    score: Math.exp(candidate.relevance / 4) / total,
    why: () => reasonFor(candidate, query, words?.scores.wordsIn(candidate.chunk) ?? []),
  }));
  const definitions = definitionsOf(corpus, query).filter((chunk) => accept?.(chunk) !== false);
  return {
    matches: [
      ...definitions.map((chunk) => ({ chunk, score: 1, why: () => "defines the name" })),
      ...matches.filter(({ chunk }) => !definitions.includes(chunk)),
    ],
    isCut: words?.count === wantedByWords || nearest?.length === wanted,
    mode,
    notes: [],
    similarityOf,
  };
}

function matchWords(
  corpus: Corpus,
  query: Query,
  wanted: number,
  accept: RetrievalOptions["accept"],
): { candidates: Candidates; scores: LexicalScores; count: number } {
  const terms = termsOfQuery(query);
  const scores = new LexicalScores(corpus.chunks, terms);
  const asksForSecondary = query.asksForTests || query.asksForDocumentation || query.asksForGenerated;
  const best = scores.best(wanted, accept, asksForSecondary ? 1 : query.kind === "question" ? 0.7 : 0.4);
  const references: References = corpus.isProse
    ? { symbols: [], files: new Map() }
    : resolveReferences(query, corpus.chunks, corpus.graph);
  const scaled = scaler(scores, best, asksForSecondary);
  const candidates = new Candidates(query, accept, (chunk) =>
    Object.assign(scaled(chunk), {
      ownName: shareInQuery(chunk.name, terms),
      ownerName: shareInQuery(chunk.owner, terms),
      path: references.files.get(chunk.source.path) ?? 0,
      churn: corpus.churnOf?.(chunk) ?? 0,
    }),
  );
  for (const chunk of best) candidates.add(chunk);
  candidates.addEvidence(references.symbols.map(({ kind, ...reference }) => ({ name: kind, ...reference })));
  if (!corpus.isProse) addMessages(corpus, query, candidates);
  addNeighbours(corpus, query, candidates, references);
  return { candidates, scores, count: best.length };
}

/** BM25 has no upper bound, so each score is divided by the best in source code. Tests often match better still. */
function scaler(scores: LexicalScores, best: Chunk[], asksForSecondary: boolean): (chunk: Chunk) => Signals {
  const inSource = best.filter(({ isTest, source }) => !isTest && !isSecondary(source));
  const scale = { ...scores.floors } as Record<string, number>;
  for (const chunk of inSource.length && !asksForSecondary ? inSource : best) {
    for (const [name, value] of Object.entries(scores.of(chunk))) scale[name] = Math.max(value, scale[name] ?? 0);
  }
  return (chunk) => {
    const signals: Record<string, number> = { ...scores.of(chunk) };
    for (const name in signals) signals[name] &&= Math.min(1.5, signals[name]! / scale[name]!);
    return signals;
  };
}

function shareInQuery(name: string, queryTerms: QueryTerms): number {
  const terms = identifiersIn(name).flatMap((identifier) => identifier.terms);
  const found = terms.reduce((sum, term) => sum + Math.min(1, (queryTerms.get(term)?.weight ?? 0) / 3), 0);
  return found / (terms.length + 0.5);
}

function addMessages({ chunks }: Corpus, { title, prose, code }: Query, candidates: Candidates): void {
  const messageIn = messageFinder([title, prose, code].join("\n"));
  const likely = candidates.all
    .filter(({ signals }) => signals.phrases && !signals.test && !signals.documentation)
    .sort((a, b) => b.signals.phrases! - a.signals.phrases!);
  for (const { chunk, signals, details } of likely.slice(0, messageCandidates)) {
    const message = messageIn(chunks.text(chunk));
    if (message) [signals.message, details.message] = [message.strength, message.text];
  }
}

/** A report names what its writer called, and the fault is often in the code that does the work behind that. */
function addNeighbours({ graph }: Corpus, query: Query, candidates: Candidates, references: References): void {
  if (!graph) return;
  const best = candidates.ranked().slice(0, graphSeeds);
  const bestSeeds = new Map(
    best.map(({ chunk, relevance }) => [chunk, Math.exp((relevance - best[0]!.relevance) / 2)]),
  );
  const cited = references.symbols.toSorted((a, b) => b.strength - a.strength).slice(0, graphSeeds * 2);
  const citedSeeds = new Map(cited.reverse().map(({ chunk, strength }) => [chunk, strength]));
  const spread = (name: Evidence["name"], seeds: Map<Chunk, number>, direction: Direction, steps: number): Evidence[] =>
    graph
      .spread(seeds, direction, steps)
      .map(({ chunk, strength, seed }) => ({ name, chunk, strength, detail: seed.name }));
  candidates.addEvidence([
    ...spread("callee", bestSeeds, "callees", 2),
    ...spread("caller", bestSeeds, "callers", 1),
    ...spread("reached", citedSeeds, "callees", 3),
  ]);
}

/** Models differ in the range of their cosines, so they are standardised. A chunk with no vector yet counts as average. */
function addMeaning(candidates: Candidate[], similarityOf: (chunk: Chunk) => number | undefined): void {
  const known = candidates.flatMap(({ chunk, signals }) => {
    const similarity = similarityOf(chunk);
    return similarity === undefined ? [] : { signals, similarity };
  });
  const mean = known.reduce((sum, { similarity }) => sum + similarity, 0) / known.length;
  const deviation = Math.sqrt(known.reduce((sum, { similarity }) => sum + (similarity - mean) ** 2, 0) / known.length);
  for (const { signals, similarity } of known) {
    const standard = (similarity - mean) / (deviation || 1);
    // A vector may stand for only the start of a chunk, so a low similarity says less than a high one.
    signals.meaning = Math.max(standard, standard / 4);
  }
}

/** Several good matches in one file make it likelier than a file with one that is a little better. */
function putLikeliestFileFirst(ranked: Ranked[]): void {
  const [top] = ranked;
  if (!top) return;
  const files = [...Map.groupBy(ranked, ({ chunk }) => chunk.source.path).values()].map((own) => ({
    best: own[0]!,
    likelihood: own.reduce((sum, { relevance }) => sum + Math.exp(relevance - top.relevance), 0),
  }));
  const { best } = files.reduce((likeliest, file) => (file.likelihood > likeliest.likelihood ? file : likeliest));
  best.relevance = top.relevance;
  ranked.unshift(...ranked.splice(ranked.indexOf(best), 1));
}

/** For a query that is just a name, its definitions, the likeliest first. */
function definitionsOf({ chunks, graph }: Corpus, { identifier }: Query): Chunk[] {
  if (!identifier) return [];
  const { name, qualifier } = identifier;
  const named = chunks.named(name).filter(({ type }) => type !== "section");
  const merits = (chunk: Chunk): number[] => [
    Number(chunk.name === name),
    Number(!chunk.isTest),
    graph?.usesOf(chunk) ?? 0,
    Number(chunk.isExported),
    chunk.characters,
  ];
  return (qualifier ? qualifiedBy(qualifier, named) : named)
    .slice(0, 200)
    .map((chunk) => ({ chunk, merits: merits(chunk) }))
    .sort((a, b) => b.merits.map((merit, i) => merit - a.merits[i]!).find((difference) => difference) ?? 0)
    .map(({ chunk }) => chunk);
}
