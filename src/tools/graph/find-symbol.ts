import { isAbsolute } from "node:path";
import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import { shorten } from "../../base/words";
import type { Found, Match, OutlineEntry } from "../../index/graph/queries/find";
import { pageOf, type PageRequest } from "../../index/graph/queries/paging";
import type { TargetProject } from "../../index/process/contract";
import { pathsIn } from "../../index/process/references";
import { parseRanking } from "../../index/search/ranking/presets";
import { rerankArg } from "../search/shared";
import { defineTool, type ToolOutput } from "../tool";
import { renamed } from "../translation";
import { heading, lines, numbered, unresolved } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

export const findSymbol = defineTool({
  name: "find_symbol",
  group: "graph",
  effect: "read",
  core: true,
  coreArgs: ["symbol", "relativePath"],
  description: "Get a function's source, or the outline of a class, file or document.",
  input: z.object({
    symbol: z.string().trim().min(1).max(1000).optional().describe("Name or Class#method; partial is fine"),
    relativePath: z.string().min(1).optional(),
    exact: z.boolean().optional(),
    rerank: rerankArg.optional(),
    ...pageArgs(20),
    ...targetArgs,
  }),
  display: { icon: "symbol-method", label: "Find symbol", subject: ({ symbol }) => symbol },
  paths: ({ symbol, relativePath }) => [...pathsIn(symbol), relativePath],
  aliases: ["get_code_snippet", "bb_search"],
  translate: (args) => {
    // `path` is a project's folder, unless it is plainly a file.
    const isFile = typeof args.path === "string" && /[^./\\]\.\w+$/.test(args.path) && !isAbsolute(args.path);
    return renamed(args, { query: "symbol", include_neighbors: undefined, ...(isFile && { path: "relativePath" }) });
  },
  run: (args, context: IndexContext) => {
    const { symbol, relativePath, exact, rerank, limit, offset } = args;
    if (symbol === undefined && relativePath === undefined)
      throw new ArgumentError("Give symbol, relativePath or both.");
    if (rerank !== undefined) parseRanking(rerank);
    const page = rerank === undefined ? { limit, offset } : { limit: maxReranked, offset: 0 };
    return askIndex(context, "findSymbol", { symbol, relativePath, exact, ...page }, args, (found, place) => {
      if (found.kind === "absent") return unresolved(symbol ?? "", found);
      if (rerank !== undefined) return reranked(found, { ...args, rerank }, place, context);
      const isAlone = found.matches.length === 1 && !place.prefix && !(args.project ?? args.path ?? args.collection);
      return { text: describe(found), linesOf: isAlone ? found.matches[0]!.path : undefined };
    });
  },
});

const maxReranked = 500;

async function reranked(
  found: Extract<Found, { kind: "found" }>,
  { rerank, refresh, ...page }: PageRequest & { rerank: string; refresh?: boolean },
  { root, prefix }: TargetProject,
  { index, signal }: IndexContext,
): Promise<ToolOutput> {
  const symbols = found.matches.map(({ path, startLine, endLine }) => ({
    path: path.slice(prefix.length),
    startLine,
    endLine,
    score: 1,
  }));
  const { result } = await index.call("rerankSymbols", { symbols, rerank }, { target: { root, refresh }, signal });
  const { items: matches, ...rest } = pageOf(
    result.order.map((at) => found.matches[at]!),
    page,
  );
  const data = { ...found, ...rest, matches };
  const cut = found.has_more && `Only the first ${maxReranked} of ${found.total} matches were ranked.`;
  return { text: lines(describe(data), cut, result.notes), data };
}

function describe(found: Extract<Found, { kind: "found" }>): string {
  const { matches, others, total, offset } = found;
  const inFull = matches.some((match) => match.source ?? match.outline);
  return lines(
    matches[0]?.exact === false && "No symbol has exactly that name. Partial matches:",
    inFull ? matches.map(whole).join("\n\n") : matches.map((it) => `${heading(it)}${signatureOf(it)}`),
    paging({ total, offset, shown: matches.length }),
    !inFull && matches.length > 0 && "Pass path:id as symbol to see one.",
    others.length && `Similar names: ${others.join(", ")}`,
  );
}

function signatureOf({ signature, label, isTest, name }: Match | OutlineEntry): string {
  const repeatsName = label === "Section" || (isTest && /\s/.test(name));
  return signature && !repeatsName ? `  ${shorten(signature.replace(/\s+/g, " "), 140)}` : "";
}

function whole(match: Match): string {
  const { source, outline, setup, cutAt } = match;
  if (outline) {
    const empty = match.skipped ? `It is not parsed (${match.skipped}).` : "It declares no symbols.";
    return lines(
      heading(match) + signatureOf(match),
      match.docstring && shorten(match.docstring.split("\n\n")[0]!, 300),
      outline.items.map(outlineLine),
      !outline.total && `${empty} Read it with analyze_files_for_question.`,
      paging({ ...outline, shown: outline.items.length }),
    );
  }
  return lines(
    heading(match),
    match.stale && "The file has changed since it was indexed, so these may not be the symbol's lines.",
    setup?.length && ["Setup:", ...setup.map(({ text, startLine }) => numbered(text, startLine)), "Test:"],
    source && numbered(source.text, source.startLine),
    cutAt && `Cut at line ${cutAt}. Read on with analyze_files_for_question, startLine=${cutAt + 1}.`,
  );
}

function outlineLine(entry: OutlineEntry): string {
  const { symbolId, name, label, startLine, endLine, level } = entry;
  const detail = label === "Section" ? `  ${name}` : signatureOf(entry);
  return `${"  ".repeat(level + 1)}${symbolId} :${startLine}${endLine > startLine ? `-${endLine}` : ""}${detail}`;
}
