import { z } from "zod";
import type { PathCoverage, FolderCoverage } from "../../index/graph/coverage";
import { lines } from "../graph/format";
import { askIndex, pageArgs, paging, projectArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";

export const checkIndexCoverage = defineTool({
  name: "check_index_coverage",
  group: "index",
  effect: "read",
  live: true,
  description: "Whether files are fully indexed, and why not. Check it before claiming that something is absent.",
  input: z.object({
    paths: z.array(z.string().min(1)).max(128).default([]),
    scopes: z.array(z.string().min(1)).max(32).default([]).describe("Folders; default the whole project"),
    ...pageArgs(30),
    ...projectArgs,
    refresh: z.boolean().optional().describe("true: update the index first"),
  }),
  display: { icon: "database", label: "Index coverage", subject: ({ paths }) => paths?.join(", ") },
  paths: ({ paths, scopes }) => [...paths, ...scopes],
  run: async ({ paths, scopes, limit, offset, ...target }, context: IndexContext) => {
    const request = { paths, scopes: paths.length || scopes.length ? scopes : ["."], refresh: target.refresh };
    return askIndex(context, "coverage", request, target, (found) => {
      const paged = found.scopes.map((scope) => ({
        ...scope,
        issues: scope.issues.slice(offset, offset + limit),
        total: scope.issues.length,
        has_more: offset + limit < scope.issues.length,
      }));
      const text = lines(
        found.paths.map(row),
        paged.map((scope) =>
          lines(
            summary(scope),
            scope.issues.map((it) => `  ${row(it)}`),
            paging({ total: scope.total, offset, shown: scope.issues.length }),
          ),
        ),
      );
      return { text, data: { paths: found.paths, scopes: paged } };
    });
  },
});

function row({ path, status, reason, ranges }: PathCoverage): string {
  const missed = ranges?.slice(0, 20).map(([start, end]) => (start === end ? start : `${start}-${end}`));
  return `${path}: ${status}${reason ? `, ${reason}` : ""}${missed ? ` on lines ${missed.join(", ")}` : ""}`;
}

function summary({ path, counts }: FolderCoverage): string {
  return `${path}/: ${
    Object.entries(counts)
      .map(([status, n]) => `${n} ${status}`)
      .join(", ") || "no files"
  }`;
}
