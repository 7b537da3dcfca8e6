import { splitLines } from "../../base/lines";
import { count, shorten } from "../../base/words";
import type { GraphMode, GraphNode } from "../../protocol/graph";
import { labelOf } from "./layout/cards";
import type { ChangeSummary, SymbolFacts } from "./facts";

/** The only commands that a hover's links may run. */
export const hoverCommands = {
  graph: "codebuddy.showGraph",
  open: "codebuddy.openGraphPlace",
  runTests: "codebuddy.runTestsOfSymbol",
  annotate: "codebuddy.annotateSymbol",
};

export interface HoverNote {
  by: string;
  createdAt: string;
  body: string;
}

const shown = 3;

/** Text that Markdown shows as it is: no formatting, HTML, link or code block. */
export function literal(text: string): string {
  return splitLines(text.replace(/[!-/:-@[-`{-~]/g, "\\$&"))
    .map((line) => line.replace(/^\s+/, (indent) => "\u00a0".repeat(indent.length)))
    .join("  \n");
}

const inline = (text: string): string => literal(shorten(text.replace(/\s+/g, " ").trim(), 80));

function link(label: string, command: string, argument: object, tip: string): string {
  const query = encodeURIComponent(JSON.stringify([argument])).replace(/[()]/g, (it) => (it === "(" ? "%28" : "%29"));
  return `[${inline(label)}](command:${command}?${query} "${tip}")`;
}

function withRest(items: string[], total: number): string {
  return items.join(", ") + (total > items.length ? ` and ${total - items.length} more` : "");
}

/** The hover, as Markdown. */
export function hoverText(facts: SymbolFacts, notes: HoverNote[], caveats: string[]): string {
  const { counts, path, symbol } = facts;
  const subject = { path, symbol };
  const graph = (label: string, mode: GraphMode): string =>
    link(label, hoverCommands.graph, { mode, subject }, "Show in the graph");
  const place = (label: string, { path, line }: { path: string; line: number }): string =>
    link(label, hoverCommands.open, { path, line }, "Go to the code");
  const neighbours = (noun: string, nodes: GraphNode[], total: number): string => {
    const names = nodes.map((node) => place(labelOf(node, true), node));
    return `**${graph(count(total, noun), "calls")}**${total ? `: ${withRest(names, total)}` : ""}`;
  };
  const crossings = facts.crossings.map(
    (it) => `${it.direction === "inbound" ? "from" : "to"} ${place(it.name, it)}${it.via && ` by ${inline(it.via)}`}`,
  );
  const impact = `${count(counts.dependents, "dependent")} in ${count(counts.files, "file")}`;
  const run = link("Run tests", hoverCommands.runTests, subject, "Run the tests that reach it");
  const rows = [
    neighbours("caller", facts.callers, counts.callers) + (counts.possible ? ` (and ${counts.possible} possible)` : ""),
    facts.implicit && `*${literal(facts.implicit)}*`,
    neighbours("callee", facts.callees, counts.callees),
    `**${graph(impact, "impact")}** · ${count(counts.tests, "test")}`,
    facts.routes.length > 0 && `Routes: ${withRest(facts.routes.slice(0, shown).map(inline), facts.routes.length)}`,
    crossings.length > 0 && `Across languages: ${withRest(crossings.slice(0, shown), crossings.length)}`,
    facts.history && describeHistory(facts.history),
    ...[...caveats, ...(facts.isPartial ? ["Links across languages are still being read."] : [])].map(
      (caveat) => `*${literal(caveat)}*`,
    ),
  ];
  const quotes = notes
    .slice(-shown)
    .map(({ by, createdAt, body }) =>
      `**${inline(by)}** · ${literal(createdAt.slice(0, 10))}  \n${literal(body)}`.replace(/^/gm, "> "),
    );
  const actions = [
    graph("Open graph", "calls"),
    counts.tests > 0 && run,
    link("Annotate", hoverCommands.annotate, subject, "Leave a note on it"),
  ];
  return [
    rows.filter(Boolean).join("  \n"),
    notes.length > shown && `${count(notes.length - shown, "earlier annotation")} in the comment thread.`,
    ...quotes,
    `CodeBuddy: ${actions.filter(Boolean).join(" · ")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function describeHistory({ risks, commits, ageDays, author }: ChangeSummary): string {
  const parts = [
    ...risks.map((risk) => `**${inline(risk)}**`),
    count(commits, "recent commit"),
    ageDays !== undefined && `changed ${ageDays ? `${count(ageDays, "day")} ago` : "today"}`,
    author && `mostly by ${inline(author)}`,
  ];
  return `Git: ${parts.filter(Boolean).join(" · ")}`;
}
