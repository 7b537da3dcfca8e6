import { ToolError } from "../../../base/errors";
import type { IndexedProject } from "../extension";
import { pageOf, type PageInfo, type PageRequest } from "./paging";
import { pathMatcher } from "./path-pattern";
import { ripgrep } from "./ripgrep";
import type { SourceLines } from "./source-lines";
import { bySourceOrder, fileSymbol, innermostAt, symbolsIn, type GraphSymbol } from "./symbols";

export interface SearchCodeArgs extends PageRequest {
  query: string;
  regex: boolean;
  caseSensitive: boolean;
  includeContent: boolean;
  pathPattern?: string;
}

export interface CodeHit extends GraphSymbol {
  matchCount: number;
  matches: { line: number; text: string }[];
  content?: string;
}

export interface CodeSearch extends PageInfo {
  results: CodeHit[];
  totalMatches: number;
  /** The search stopped at its limit on matches. */
  truncated: boolean;
}

type Line = { path: string; line: number; text: string };

export const maxMatches = 20_000;
const matchesPerSymbol = 5;
const maxContentLines = 120;

export async function searchCode(
  project: IndexedProject,
  lines: SourceLines,
  args: SearchCodeArgs,
  signal: AbortSignal,
): Promise<CodeSearch> {
  const { db } = project;
  if (/[\0\n]/.test(args.query)) throw new ToolError("query must be one line of text.");
  const sql =
    "SELECT path FROM files WHERE coalesce(skipped, '') NOT IN ('binary', 'minified', 'oversized', 'unreadable') ORDER BY path";
  const files = db
    .all<{ path: string }>(sql)
    .map(({ path }) => path)
    .filter(pathMatcher(args.pathPattern));
  const found = await grep(project.root, files, args, signal);

  const hits: CodeHit[] = [];
  for (const [path, inFile] of Map.groupBy(found, (it) => it.path)) {
    const [file, symbols] = [fileSymbol(db, path), symbolsIn(db, path)];
    for (const [symbol, matches] of Map.groupBy(inFile, ({ line }) => innermostAt(symbols, line) ?? file)) {
      const shown = matches.slice(0, matchesPerSymbol).map(({ line, text }) => ({ line, text: text.trim() }));
      if (symbol) hits.push({ ...symbol, matchCount: matches.length, matches: shown });
    }
  }
  const rank = (hit: CodeHit): number => {
    if (hit.isTest) return 3;
    if (hit.label === "File" || hit.label === "Section") return 2;
    return hit.name.toLowerCase().includes(args.query.toLowerCase()) ? 0 : 1;
  };
  const { items, ...page } = pageOf(
    hits.sort((a, b) => rank(a) - rank(b) || bySourceOrder(a, b)),
    args,
  );
  const contentOf = ({ path, startLine, endLine }: CodeHit): string =>
    lines
      .of(path)
      .slice(startLine - 1, Math.min(endLine, startLine - 1 + maxContentLines))
      .join("\n");
  const results = items.map((hit) =>
    args.includeContent && hit.label !== "File" ? { ...hit, content: contentOf(hit) } : hit,
  );
  return { results, ...page, totalMatches: found.length, truncated: found.length >= maxMatches };
}

async function grep(root: string, files: string[], args: SearchCodeArgs, signal: AbortSignal): Promise<Line[]> {
  const flags = [
    ...["--null", "--with-filename", "--line-number", "--no-heading", "--crlf"],
    ...["--max-columns=240", "--max-columns-preview", args.caseSensitive ? "--case-sensitive" : "--ignore-case"],
    ...(args.regex ? [] : ["--fixed-strings"]),
    `--regexp=${args.query}`,
  ];
  const found: Line[] = [];
  await ripgrep(root, files, flags, signal, (record) => {
    const [, path, line, text] = /^\.\/([^\0]+)\0(\d+):(.*)/s.exec(record) ?? [];
    if (path) found.push({ path, line: Number(line), text: text! });
    return found.length < maxMatches;
  });
  return found;
}
