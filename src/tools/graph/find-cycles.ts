import { z } from "zod";
import { count, some } from "../../base/words";
import { referenceTo } from "../../index/graph/queries/symbols";
import { defineTool } from "../tool";
import { lines } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

export const findCycles = defineTool({
  name: "find_cycles",
  group: "graph",
  effect: "read",
  description: "Find groups of files that import each other, or of functions that call each other.",
  input: z.object({
    scope: z.enum(["file", "method"]).default("file"),
    pathPattern: z.string().min(1).optional().describe("Glob or folder; one matching member is enough"),
    ...pageArgs(20),
    ...targetArgs,
  }),
  display: { icon: "sync", label: "Find cycles", subject: ({ pathPattern }) => pathPattern },
  paths: ({ pathPattern }) => [pathPattern],
  run: ({ scope, pathPattern, limit, offset, ...target }, context: IndexContext) =>
    askIndex(context, "findCycles", { scope, pathPattern, limit, offset }, target, (found) => {
      const noun = scope === "file" ? "import cycle" : "call cycle";
      const cycles = found.cycles.map((cycle) => ({ ...cycle, members: cycle.members.map(referenceTo) }));
      const text = lines(
        found.total
          ? `${count(found.total, noun)}, largest first:`
          : `No ${noun}s${pathPattern ? ` touch ${pathPattern}` : ""}.`,
        cycles.map(({ cycleId, members, loop }) => {
          const rest = members.filter((_, at) => !loop.includes(at));
          const round = [...loop, 0].map((at) => members[at]).join(" -> ");
          return `${cycleId}. ${count(members.length, "member")}: ${round}${rest.length ? `\n   also: ${some(rest, 15)}` : ""}`;
        }),
        paging({ ...found, shown: cycles.length }),
      );
      return { text, data: { ...found, cycles } };
    }),
});
