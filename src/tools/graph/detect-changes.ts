import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import { count, some } from "../../base/words";
import type { DetectedChanges } from "../../index/graph/queries/changes";
import type { ChangedFile } from "../../index/graph/queries/diff";
import { referenceTo } from "../../index/graph/queries/symbols";
import { defineTool } from "../tool";
import { foldEvidence, impactedLines, lines, routesAndTests, shortName } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

export const detectChanges = defineTool({
  name: "detect_changes",
  group: "graph",
  effect: "read",
  live: true,
  description: "The symbols in the git diff, with uncommitted and untracked files, and what they affect.",
  input: z.object({
    base_branch: z.string().min(1).optional().describe("Compared at its merge base; default: the default branch"),
    since: z.string().min(1).optional().describe("A revision or a date, in place of base_branch"),
    scope: z.enum(["impact", "files"]).default("impact"),
    direction: z.enum(["inbound", "outbound", "both"]).default("inbound"),
    depth: z.number().int().min(1).max(10).default(2),
    ...pageArgs(40),
    ...targetArgs,
  }),
  display: {
    icon: "git-compare",
    label: "Impact of changes",
    subject: ({ base_branch, since }) => base_branch ?? since,
  },
  run: ({ base_branch: base, since, scope, direction, depth, limit, offset, ...target }, context: IndexContext) => {
    if (base !== undefined && since !== undefined) throw new ArgumentError("Give base_branch or since, not both.");
    return askIndex(
      context,
      "detectChanges",
      { base, since, scope, direction, depth, limit, offset },
      target,
      (found) => {
        const against = `${found.base} (${found.mergeBase.slice(0, 8) || "before the first commit"})`;
        if (!found.changes.length) return `No changes against ${against}.`;
        const changed = `${count(found.changes.length, "file")} changed against ${against}:\n${some(found.changes.map(fileLine), scope === "files" ? 1000 : Math.max(limit, 40), "\n")}`;
        if (scope === "files") return changed;
        const groups = Map.groupBy(
          found.impacted,
          (it) => `${it.direction === "inbound" ? "Dependents" : "Dependencies"} at hop ${it.hop}:`,
        );
        const text = lines(
          !offset && changed,
          !offset && some(found.deleted.map(stillUsed), 30, "\n"),
          found.total
            ? `${count(found.total, "symbol")} affected, in ${some(
                found.impacted_modules.map(({ path }) => path),
                8,
              )}.`
            : "No other symbol is known to be affected.",
          [...groups].flatMap(([title, group]) => [title, ...impactedLines(group)]),
          paging({ ...found, shown: found.impacted.length }),
          !offset && direction !== "outbound" && routesAndTests(found),
          found.warnings,
        );
        return foldEvidence(text);
      },
    );
  },
});

function stillUsed({ users, ...gone }: DetectedChanges["deleted"][number]): string {
  const places = users.map((user) => `${shortName(user)} ${user.path}:${user.line}`);
  return `${referenceTo(gone)} is gone, but still used by ${some(places, 10)}.`;
}

function fileLine({ path, status, oldPath, symbols }: ChangedFile): string {
  const names = symbols.length ? `: ${some(symbols.map(shortName), 10)}` : "";
  return `  ${path} (${status}${oldPath ? ` from ${oldPath}` : ""})${names}`;
}
