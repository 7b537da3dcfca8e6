import { some } from "../../base/words";
import { lookupError, type GraphSymbol, type Lookup } from "../../index/graph/queries/symbols";
import type { ImpactedSymbol } from "../../index/graph/queries/changes";
import type { Link } from "../../index/graph/queries/links";
import { withLineNumbers } from "../files/numbered-lines";
import { failedWith, type ToolOutput } from "../tool";

export const lines = (...parts: (string | false | 0 | undefined | string[])[]): string =>
  parts
    .map((part) => (Array.isArray(part) ? part.filter(Boolean).join("\n") : part))
    .filter(Boolean)
    .join("\n");

export const staleMark = ({ stale }: { stale?: boolean }): string => (stale ? " (stale)" : "");

/** `Cart#add (Method) src/cart.ts:10-14` */
export function heading(symbol: GraphSymbol): string {
  const { symbolId, name, label, path, startLine, endLine } = symbol;
  if (label === "File") return `${path} (File)${staleMark(symbol)}`;
  const place = path && ` ${path}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
  const title = label === "Section" ? `${symbolId} ${name}` : label === "Route" ? name : symbolId || name;
  return `${title} (${label})${place}${staleMark(symbol)}`;
}

/** What a row calls a symbol whose path it shows anyway. */
export function shortName({ symbolId, label }: Pick<GraphSymbol, "symbolId" | "label">): string {
  return label === "File" ? "(top level)" : symbolId;
}

export function evidence({
  type,
  tier,
  confidence,
  seenAtRunTime,
}: Pick<Link, "type" | "tier" | "confidence" | "seenAtRunTime">): string {
  return `[${type === "CALLS" ? "" : `${type} `}${tier} ${Math.round(confidence * 100) / 100}${seenAtRunTime ? ", seen at run time" : ""}]`;
}

/** A guess is never the one that goes unmarked. */
const foldable = /( \[(?!inferred)[a-z_]+ [\d.]+\])(?=$| \(| through )/m;

/** Most rows of a list rest on the same evidence, and repeating it would take a quarter of the answer. It is said once. */
export function foldEvidence(text: string): string {
  const parts = text.split(foldable);
  const counts = new Map<string, number>();
  for (let at = 1; at < parts.length; at += 2) counts.set(parts[at]!, (counts.get(parts[at]!) ?? 0) + 1);
  const [commonest, times = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (times < 3) return text;
  return `${parts.filter((part) => part !== commonest).join("")}\nUnmarked edges are${commonest}.`;
}

export function numbered(text: string, startLine: number): string {
  const cut = text.split("\n").map((line) => (line.length > 500 ? `${line.slice(0, 500)}…` : line));
  return withLineNumbers(cut, startLine).join("\n");
}

export function unresolved(asked: string, lookup: Exclude<Lookup, { kind: "found" }>): ToolOutput {
  return failedWith(lookupError(asked, lookup));
}

/** A row in the same file as the one above gives only its line. */
export function impactedLines(symbols: ImpactedSymbol[]): string[] {
  return symbols.map((it, at) => {
    const place = `${it.path === symbols[at - 1]?.path ? "" : it.path}:${it.line}`;
    return `  ${shortName(it)} ${place} ${evidence(it)}${it.through ? ` through ${it.through}` : ""}${staleMark(it)}`;
  });
}

/** More tests than this are run by the file, so their names would tell nothing. */
const maxTestsNamed = 20;

export function routesAndTests({ routes, tests }: { routes: GraphSymbol[]; tests: GraphSymbol[] }): string[] {
  const routeNames = routes.map(({ name }) => name);
  return [routes.length ? `Routes: ${some(routeNames, 20)}` : "", testsToRun(tests)];
}

function testsToRun(tests: GraphSymbol[]): string {
  if (!tests.length) return "No test was found that reaches it.";
  const byFile = Map.groupBy(tests, ({ path }) => path);
  if (tests.length > maxTestsNamed) return `Tests to run: ${tests.length} in ${some([...byFile.keys()])}`;
  const rows = [...byFile].map(([path, inFile]) => {
    const names = inFile.filter(({ label }) => label !== "File").map(({ name }) => name);
    return `  ${path}${names.length ? `: ${some(names, 3, "; ")}` : ""}`;
  });
  return `Tests to run:\n${some(rows, 10, "\n")}`;
}
