import { z } from "zod";
import { count } from "../../base/words";
import type { CodeHit } from "../../index/graph/queries/search-code";
import { defineTool } from "../tool";
import { heading, lines, numbered } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

export const searchCode = defineTool({
  name: "search_code",
  group: "graph",
  effect: "read",
  description: "Search the text of indexed files, with matches grouped by the symbol that holds them.",
  input: z.object({
    query: z.string().min(1).max(2000),
    regex: z.boolean().default(false),
    caseSensitive: z.boolean().default(false),
    includeContent: z.boolean().default(false).describe("Give each symbol's source"),
    pathPattern: z.string().min(1).optional().describe("Glob or folder"),
    ...pageArgs(15),
    ...targetArgs,
  }),
  display: { icon: "search", label: "Search code", subject: ({ query }) => query },
  paths: ({ pathPattern }) => [pathPattern],
  run: ({ collection, project, path, refresh, ...search }, context: IndexContext) =>
    askIndex(context, "searchCode", search, { collection, project, path, refresh }, (found) =>
      lines(
        found.total
          ? `${count(found.totalMatches, "matching line")} in ${count(found.total, "symbol")}:`
          : `No indexed file holds ${search.query}.`,
        found.results.map(group),
        paging({ ...found, shown: found.results.length }),
        found.truncated && "The search stopped at its limit on matches. Narrow the query, or give pathPattern.",
      ),
    ),
});

function group(hit: CodeHit): string {
  if (hit.content !== undefined) {
    const source = numbered(hit.content, hit.startLine);
    const cut = hit.endLine - hit.startLine + 1 - hit.content.split("\n").length;
    return lines(
      `${heading(hit)}, matches on ${hit.matches.map(({ line }) => line).join(", ")}`,
      source,
      cut > 0 && `(${count(cut, "more line")})`,
    );
  }
  const more = hit.matchCount - hit.matches.length;
  return lines(
    heading(hit),
    hit.matches.map(({ line, text }) => `  ${line}: ${text}`),
    more && `  and ${more} more`,
  );
}
