import { count, shorten } from "../../base/words";
import type { Hit, SearchResult } from "../../index/search/request";

interface Budget {
  lines: number;
  characters: number;
}

/** The first results are the likeliest to be read, and the rest get two lines. Ten stay within 7,000 characters. */
const budgetByRank: Budget[] = [
  { lines: 24, characters: 1200 },
  { lines: 10, characters: 500 },
  { lines: 10, characters: 500 },
];
/** A collection's document has no file in which to read on. */
const budgetOfDocument: Budget = { lines: 6, characters: 350 };
const budgetOfSetup: Budget = { lines: 8, characters: 250 };
const maxSummaryLine = 110;
const commentLine = /^\s*(\/\*|\*|\/\/|#(?![[!]))/;
const decoratorLine = /^\s*(@|#\[)/;

export function locationOf(hit: Hit): string {
  if (hit.documentId !== undefined) return hit.documentId;
  return `${hit.path}:${hit.startLine}${hit.endLine > hit.startLine ? `-${hit.endLine}` : ""}`;
}

export function titleOf(hit: Hit): string {
  if (hit.metadata) return Object.keys(hit.metadata).length ? shorten(JSON.stringify(hit.metadata), 200) : "";
  const name = hit.chunkType === "section" ? `"${hit.name}" ${hit.symbolId}` : hit.symbolId;
  return [name && shorten(name, 160), `(${hit.chunkType}${hit.part ? `, part ${hit.part}` : ""})`]
    .filter(Boolean)
    .join(" ");
}

/** The history that a ranking rested on, with the labels that stand out. */
export function historyOf({ git }: Hit): string {
  if (!git) return "";
  const isOwn = Boolean(git.chunk?.commitCount);
  const [signals, labels] = isOwn ? [git.chunk!, git.chunkLabels ?? {}] : [git.file, git.labels];
  const marked = (text: string, label: string | undefined): string =>
    label && !["low", "typical", "healthy"].includes(label) ? `${text} (${label})` : text;
  const owner = signals.blameDominantAuthor ?? signals.recentDominantAuthor;
  return [
    marked(`${isOwn ? "" : "file: "}${count(signals.commitCount, "commit")}`, labels.commitCount),
    signals.bugFixRate > 0 && marked(`${signals.bugFixRate}% fixes`, labels.bugFixRate),
    labels.churnVolatility === "erratic" && "erratic",
    signals.ageDays !== undefined &&
      marked(`changed ${signals.ageDays ? `${count(signals.ageDays, "day")} ago` : "today"}`, labels.ageDays),
    owner && `${owner} ${signals.blameDominantAuthorPct ?? signals.recentDominantAuthorPct}%`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** The start of a chunk's text, without its indentation or most of a long comment above it. */
function excerptOf(text: string, budget: Budget, isProse = false): string {
  let lines = text.split("\n").filter((line) => line.trim());
  const code = isProse ? 0 : lines.findIndex((line) => !commentLine.test(line));
  if (code > 4) lines = [...lines.slice(0, 3), `${/^\s*/.exec(lines[2]!)![0]}…`, ...lines.slice(code)];
  const indent = lines.reduce((least, line) => Math.min(least, /^\s*/.exec(line)![0].length), Infinity);
  const shown: string[] = [];
  for (let left = budget.characters; shown.length < Math.min(lines.length, budget.lines) && left > 40;) {
    shown.push(shorten(lines[shown.length]!.slice(indent), Math.min(left, isProse ? Infinity : 200)));
    left -= shown.at(-1)!.length + 1;
  }
  const rest = shown.length < lines.length ? [`… ${count(lines.length - shown.length, "more line")}`] : [];
  return [...shown, ...rest].join("\n");
}

/** Enough to choose by: the first line of a comment and of the code, or the first two of prose. */
function summaryOf(text: string, isProse: boolean): string {
  const lines = text.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  const code = isProse ? 1 : lines.findIndex((line) => !commentLine.test(line) && !decoratorLine.test(line));
  const kept = lines.filter((_, at) => at === 0 || at === code);
  return kept.map((line) => shorten(line.trim(), maxSummaryLine)).join("\n");
}

function bodyOf({ content = "", documentId, isDocumentation }: Hit, rank: number): string {
  const budget = budgetByRank[rank] ?? (documentId === undefined ? undefined : budgetOfDocument);
  return budget ? excerptOf(content, budget, isDocumentation) : summaryOf(content, isDocumentation);
}

function indented(text: string): string {
  return text.replace(/^/gm, "    ");
}

function formatHit(hit: Hit, rank: number, { rerank, offset }: SearchResult, showSimilarity: boolean): string {
  const similarity = showSimilarity && hit.similarity !== undefined ? `similarity ${hit.similarity.toFixed(2)}` : "";
  const head = [`${offset + rank + 1}.`, locationOf(hit), titleOf(hit), similarity, `[${hit.chunkId}]`, hit.why];
  const history = rerank === "relevance" ? "" : historyOf(hit);
  return [
    head.filter(Boolean).join(" "),
    history && indented(history),
    hit.setup &&
      rank < budgetByRank.length &&
      indented(`setup:\n${excerptOf(hit.setup.join("\n"), budgetOfSetup)}\ntest:`),
    hit.content && indented(bodyOf(hit, rank)),
  ]
    .filter(Boolean)
    .join("\n");
}

export function formatResults(result: SearchResult, options: { similarity?: boolean } = {}): string {
  const { results, offset, total, notes } = result;
  const body = results.map((hit, rank) => formatHit(hit, rank, result, options.similarity ?? false));
  const none = total ? `Nothing at offset ${offset}: there are ${total}.` : "Nothing matches.";
  const more = result.has_more ? [`More with offset=${offset + results.length}.`] : [];
  return [...(body.length ? body : [none]), ...more, ...notes].join("\n");
}
