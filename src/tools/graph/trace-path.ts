import { z } from "zod";
import { count, some } from "../../base/words";
import type { Hop, Side } from "../../index/graph/queries/trace";
import { describeUses } from "../../index/graph/queries/unresolved-text";
import { pathsIn } from "../../index/process/references";
import { defineTool, type ToolOutput } from "../tool";
import { evidence, foldEvidence, heading, lines, shortName, staleMark, unresolved } from "./format";
import { askIndex, pageArgs, paging, targetArgs, type IndexContext } from "./shared";

const input = z.object({
  function_name: z.string().trim().min(1).max(1000),
  direction: z.enum(["inbound", "outbound", "both"]).default("both"),
  depth: z.number().int().min(1).max(10).optional().describe("Default 3; 10 with to"),
  to: z.string().trim().min(1).max(1000).optional().describe("Give call chains to this symbol"),
  callsOnly: z.boolean().optional().describe("Leave out calls over HTTP, queues and processes"),
  allPossible: z.boolean().optional().describe("Page through the possible ones too"),
  ...pageArgs(50),
  ...targetArgs,
});
type Args = z.output<typeof input>;

export const tracePath = defineTool({
  name: "trace_path",
  group: "graph",
  effect: "read",
  core: true,
  coreArgs: ["function_name", "direction", "depth"],
  description: "List a symbol's callers (inbound) and callees (outbound).",
  input,
  display: { icon: "type-hierarchy", label: "Trace", subject: ({ function_name }) => function_name },
  paths: ({ function_name, to }) => pathsIn(function_name, to),
  aliases: ["bb_graph", "get_callers", "get_callees"],
  translate: (args, calledAs) => {
    const said = calledAs.startsWith("get_") ? calledAs.slice("get_".length) : args.direction;
    return { ...args, direction: said === "callers" ? "inbound" : said === "callees" ? "outbound" : said };
  },
  run: (args, context: IndexContext) =>
    args.to === undefined ? around(args, context) : between(args, args.to, context),
});

function around(args: Args, context: IndexContext): Promise<ToolOutput> {
  const { function_name: symbol, direction, depth = 3, callsOnly, allPossible, limit, offset } = args;
  return askIndex(
    context,
    "trace",
    { symbol, direction, depth, callsOnly, allPossible, limit, offset },
    args,
    (trace) => {
      if (trace.kind !== "found") return unresolved(symbol, trace);
      const { callers, callees, overrides, otherUses, warnings } = trace;
      const doubts = trace.unresolved && describeUses(trace.unresolved);
      const text = lines(
        heading(trace.symbol),
        callers &&
          side(
            "Callers",
            callers,
            depth,
            (hop) => `${hop.path}:${some(hop.lines.map(String), 4, ",") || hop.line} ${hop.expression}`,
            Boolean(doubts || otherUses || overrides.length),
          ),
        doubts,
        otherUses && `It is referred to without a call by ${count(otherUses, "symbol")}; impact lists them.`,
        callers &&
          overrides.length &&
          `It overrides ${overrides.join(", ")}, whose callers may reach it too; impact follows those.`,
        callees && side("Callees", callees, depth, (hop) => `${hop.path}:${hop.startLine}`),
        warnings,
      );
      const sides = [callers, callees].flatMap((it) => it ?? []);
      const data = {
        symbol: trace.symbol,
        callers: callers?.items,
        callees: callees?.items,
        possibleCallers: callers?.possible,
        possibleCallees: callees?.possible,
        unresolvedUses: trace.unresolved?.uses,
        callersTotal: callers?.total,
        calleesTotal: callees?.total,
        total: sides.reduce((sum, it) => sum + it.total, 0),
        has_more: sides.some((it) => it.has_more),
      };
      return { text: foldEvidence(text), data };
    },
  );
}

function side(
  title: string,
  { items, total, offset, direct, possible, possibleTotal, truncated }: Side,
  depth: number,
  place: (hop: Hop) => string,
  isDoubtful = false,
): string {
  const row = (hop: Hop): string => `${shortName(hop)} ${place(hop).trim()} ${evidence(hop)}${staleMark(hop)}`;
  const shown = new Set(items.map(({ id }) => id));
  const isRoot = (hop: Hop): boolean => hop.depth === 1 || !shown.has(hop.from);
  const children = Map.groupBy(
    items.filter((hop) => !isRoot(hop)),
    ({ from }) => from,
  );
  const rows: string[] = [];
  const addTree = (hop: Hop, level: number): void => {
    rows.push(`${"  ".repeat(level)}${row(hop)}${level === 1 && hop.depth > 1 ? ` (depth ${hop.depth})` : ""}`);
    children.get(hop.id)?.forEach((child) => addTree(child, level + 1));
  };
  for (const hop of items) if (isRoot(hop)) addTree(hop, 1);
  return lines(
    total
      ? `${title}: ${direct} direct${total > direct ? `, ${total} within depth ${depth}` : ""}`
      : `${title}: none${possibleTotal || isDoubtful ? " resolved" : " in the project"}.`,
    rows,
    paging({ total, offset, shown: items.length }),
    truncated && "The walk stopped at its limit on symbols. Use a smaller depth.",
    possible.length && `Possible ${title.toLowerCase()}, not certain and not counted (${possibleTotal}):`,
    possible.map((hop) => `  ${row(hop)}`),
    possible.length > 0 &&
      offset + possible.length < possibleTotal &&
      "  allPossible=true, with offset, gives the rest.",
  );
}

function between(args: Args, to: string, context: IndexContext): Promise<ToolOutput> {
  const { function_name, direction, depth = 10, callsOnly } = args;
  const ends = direction === "inbound" ? { from: to, to: function_name } : { from: function_name, to };
  return askIndex(context, "tracePaths", { ...ends, depth, callsOnly }, args, (found) => {
    if (found.kind !== "found") return unresolved(found.asked, found);
    const span = `from ${found.from.symbolId} to ${found.to.symbolId}`;
    const chain = (hops: Hop[]): string =>
      lines(
        heading(found.from),
        hops.map((hop) => `  -> ${hop.symbolId}, called at ${hop.file}:${hop.line} ${evidence(hop)}`),
      );
    return lines(
      found.paths.length
        ? `${count(found.paths.length, "call chain")} ${span}, shortest first:`
        : `No chain of at most ${count(depth, "resolved call")} leads ${span}.`,
      found.paths.map(chain),
      found.has_more && "There are more; only the shortest are shown.",
      found.warnings,
    );
  });
}
