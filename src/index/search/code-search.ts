import { ToolError } from "../../base/errors";
import { pathMatcher } from "../graph/queries/path-pattern";
import { stopWords, wordsOf } from "./chunks/words";
import { codeFilter, historyNeeds } from "./filters";
import type { ProjectSignals } from "./history/project-signals";
import { rounded } from "./history/signals";
import { parseRanking, usesBlame, usesHistory, type Ranking } from "./ranking/presets";
import { rerank, type Candidate } from "./ranking/rerank";
import type { SearchRequest, SearchResult } from "./request";
import { candidatesFor, hitOf, pageOfMatches } from "./retrieval/hits";
import type { Corpus, Match, Retrieved } from "./retrieval/corpus";
import { innermostAt } from "./retrieval/references";
import { retrieve } from "./retrieval/retriever";

export interface SymbolMatch {
  path: string;
  startLine: number;
  endLine: number;
  /** How well it matched; higher is better. */
  score?: number;
}

/** Finds candidates in a project's code, filters them, and ranks them with its history. */
export async function searchCode(
  corpus: Corpus,
  signals: ProjectSignals,
  request: SearchRequest,
  signal: AbortSignal,
): Promise<SearchResult> {
  const { subject } = request;
  const ranking = rankingFor(request);
  const accept = codeFilter(request, signals);
  const isReranked = ranking.name !== "relevance";
  const needs = historyNeeds(request);
  needs.commits ||= usesHistory(ranking);
  needs.hunks ||= usesHistory(ranking) && !ranking.fileLevel;
  needs.blame ||= usesBlame(ranking) && subject.kind === "everything";
  const notes = await signals.prepare(needs, signal);

  const wantsTests = request.testFile === "only" || !!request.chunkType?.startsWith("test");
  const wanted = candidatesFor(request, isReranked || request.level === "file");
  const found: Retrieved =
    subject.kind === "everything"
      ? {
          matches: corpus.chunks.all().flatMap((chunk) => (accept?.(chunk) === false ? [] : { chunk, score: 0 })),
          notes: [],
        }
      : await retrieve(corpus, subject, { wanted, accept, wantsTests, signal });

  const words = subject.kind === "query" && isReranked ? headingWords(subject.query) : [];
  const rank = async (matches: Match[]): Promise<(Match & { values: Record<string, number> })[]> => {
    if (!isReranked) return matches.map((match) => ({ ...match, values: {} }));
    if (usesBlame(ranking) && !needs.blame) {
      const paths = matches.map(({ chunk }) => chunk.source.path);
      notes.push(...(await signals.blame(paths, signal)).filter((note) => !notes.includes(note)));
    }
    return rerank(candidatesOf(matches, signals), ranking, signals.baseline(), words).map(
      ({ candidate: { chunk, why }, score, signals: values }) => ({ chunk, why, score, values }),
    );
  };
  // With no query, a file-level ranking gives all of a file's chunks the same score.
  const byFile = request.level ? request.level === "file" : ranking.fileLevel && subject.kind === "everything";
  const { items, ...paging } = await pageOfMatches(found, byFile ? "source" : "symbol", request, rank);
  const results = items.map(({ chunk, score, why, values }) => ({
    ...hitOf({ chunk, score, why }, found.similarityOf?.(chunk), request.metaOnly ? undefined : corpus.chunks),
    git: signals.describe(chunk, needs.hunks),
    ...(isReranked && { signals: Object.fromEntries(Object.entries(values).map(([key, x]) => [key, rounded(x)])) }),
  }));
  if (request.pathPattern && !paging.total) {
    const matchesPath = pathMatcher(request.pathPattern);
    if (!corpus.chunks.all().some(({ source }) => matchesPath(source.path)))
      notes.push(`No indexed file is in ${request.pathPattern}. Give a folder or a glob, such as src/**/*.ts.`);
  }
  const { mode, coverage } = found;
  return { results, mode, rerank: ranking.name, ...paging, coverage, notes: [...found.notes, ...notes] };
}

/** The order of symbols that were found by name, under a rerank preset. */
export async function rerankSymbols(
  corpus: Corpus,
  signals: ProjectSignals,
  { symbols, rerank: name }: { symbols: SymbolMatch[]; rerank: string },
  signal: AbortSignal,
): Promise<{ order: number[]; notes: string[] }> {
  const ranking = parseRanking(name);
  const commits = usesHistory(ranking);
  const notes = await signals.prepare({ commits, hunks: commits && !ranking.fileLevel }, signal);
  if (usesBlame(ranking))
    notes.push(
      ...(await signals.blame(
        symbols.map(({ path }) => path),
        signal,
      )),
    );
  const best = symbols.reduce((max, { score = 1 }) => Math.max(max, score), 0) || 1;
  const candidates = symbols.flatMap(({ path, startLine, endLine, score = 1 }, index) => {
    const chunk = innermostAt(corpus.chunks.inSource(path), startLine);
    const history = { file: signals.ofPath(path), own: signals.ofLines(path, [[startLine, endLine]]) };
    return chunk ? { index, chunk, similarity: score / best, ...history } : [];
  });
  const ranked = rerank(candidates, ranking, signals.baseline()).map(({ candidate }) => candidate.index);
  return { order: [...new Set([...ranked, ...symbols.keys()])], notes };
}

function headingWords(query: string): string[] {
  return [...new Set(wordsOf(query.slice(0, 1000)))].filter((word) => !stopWords.has(word));
}

function rankingFor({ rerank: name, level, subject }: SearchRequest): Ranking {
  const ranking = parseRanking(name);
  const fileLevel = ranking.fileLevel || level === "file";
  if (subject.kind !== "everything") return { ...ranking, fileLevel };
  const { similarity: _similarity, ...weights } = ranking.weights;
  if (Object.keys(weights).length) return { ...ranking, weights, fileLevel };
  throw new ToolError("With no query there is no similarity to rank by. Choose another preset, such as hotspots.");
}

function candidatesOf(matches: Match[], signals: ProjectSignals): (Candidate & Pick<Match, "why">)[] {
  const best = matches[0]?.score || 1;
  return matches.map(({ chunk, score, why }) => ({
    chunk,
    why,
    similarity: score / best,
    file: signals.ofFile(chunk),
    own: signals.ofChunk(chunk),
  }));
}
