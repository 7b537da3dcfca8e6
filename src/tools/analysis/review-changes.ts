import { z } from "zod";
import type { BuiltSection, Review } from "../../index/analysis/review/review";
import { reviewSections, type ReviewSection } from "../../index/analysis/review/sections";
import { count } from "../../base/words";
import { lines } from "../graph/format";
import { askIndex, targetArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { located } from "./shared";

const headings: Record<ReviewSection, string> = {
  risk: "Risky symbols",
  callers: "Callers left unchanged",
  incompleteChange: "Files that usually change along",
  tests: "Missing tests",
  architecture: "New cycles and boundary breaches",
  duplicates: "Duplicates",
  naming: "Naming",
  cohesion: "Cohesion",
};

function extentOf({ total, items }: Pick<BuiltSection, "total" | "items">, limit: number): string {
  if (limit < items.length) return `${limit} of ${total}; raise limit`;
  return items.length < total ? `${items.length} of ${total}; name fewer files for the rest` : String(total);
}

function describe({ base, mergeBase, changedFiles, skipped, sections, notes }: Review, limit: number): string {
  if (changedFiles.length === 0)
    return `Nothing differs from ${base}. To review a branch's commits, pass changes: {base: "main"}.`;
  const named = reviewSections.flatMap((name) => (sections[name] ? [{ name, ...sections[name] }] : []));
  const quiet = named.filter(({ built, total }) => built && total === 0).map(({ name }) => name);
  return lines(
    `${count(changedFiles.length, "file")} against ${base}${mergeBase && ` (${mergeBase.slice(0, 8)})`}.`,
    named.flatMap(({ name, built, reason, total, items }) =>
      !built
        ? [`${headings[name]}: not checked, as ${reason}.`]
        : total === 0
          ? []
          : [
              `${headings[name]} (${extentOf({ total, items }, limit)}):`,
              ...items.slice(0, limit).map((item) => `  ${located(item)}: ${item.message}`),
            ],
    ),
    quiet.length > 0 && `Nothing found in: ${quiet.join(", ")}.`,
    skipped.length > 0 &&
      `${count(skipped.length, "file")} not reviewed, being ${skipped[0]!.reason}. Name them in files.`,
    notes,
  );
}

export const reviewChanges = defineTool({
  name: "review_changes",
  group: "analysis",
  effect: "read",
  live: true,
  description:
    "Review a branch or the uncommitted changes: risky symbols, callers left unchanged, files that usually change along, missing tests, new cycles, duplicates, naming and cohesion.",
  input: z.object({
    changes: z.object({ base: z.string().min(1).optional().describe("A branch or commit; default HEAD") }).optional(),
    files: z.array(z.string().min(1)).min(1).max(200).optional(),
    sections: z.array(z.enum(reviewSections)).min(1).optional(),
    limit: z.number().int().min(1).max(100).default(10).describe("Lines per section"),
    ...targetArgs,
  }),
  display: { icon: "git-pull-request", label: "Review changes" },
  paths: ({ files }) => files ?? [],
  run: (args, context: IndexContext) =>
    askIndex(
      context,
      "reviewChanges",
      { base: args.changes?.base ?? "HEAD", files: args.files, sections: args.sections },
      args,
      (review, { prefix }) => ({
        text: describe(review, args.limit),
        data: { review: { ...review, changedFiles: review.changedFiles.map((path) => prefix + path) } },
      }),
    ),
});
