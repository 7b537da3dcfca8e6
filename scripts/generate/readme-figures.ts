// The README's table of figures, copied from the benchmark pages so that the two cannot disagree.
import { readFileSync } from "node:fs";
import path from "node:path";
import { format } from "prettier";

interface Figure {
  label: string;
  page: string;
  /** Matches the measure's name on that page. Of several rows, each side's lowest figure is shown. */
  measure: RegExp;
  /** What the page's baseline is. */
  baseline?: string;
}

const figures: Figure[] = [
  {
    label: "Precision of call edges, on the worst project",
    page: "call-graph",
    measure: /, precision$/,
    baseline: "codegraph",
  },
  {
    label: "Recall of call edges, on the worst project",
    page: "call-graph",
    measure: /, recall$/,
    baseline: "codegraph",
  },
  { label: "Indexing Django", page: "index-speed", measure: /^Cold index, wall time$/, baseline: "codegraph" },
  { label: "From a save to a right answer", page: "index-speed", measure: /^From a saved file/, baseline: "codegraph" },
  {
    label: "Tokens to answer 20 questions about callers",
    page: "questions",
    measure: /^Tokens, beside searches and reads$/,
    baseline: "ripgrep and file reads",
  },
  { label: "The first request, prompt and tools", page: "agent", measure: /^First request/ },
];

function rowOf(root: string, { label, page, measure, baseline }: Figure): string {
  const link = `docs/benchmarks/${page}.md`;
  const rows = readFileSync(path.join(root, link), "utf8")
    .split("\n")
    .map((line) => line.split("|").map((cell) => cell.trim()))
    .filter((cells) => measure.test(cells[1] ?? ""));
  if (!rows.length) throw new Error(`${link} has no row that matches ${measure}.`);
  const lowest = (column: number): string =>
    rows.map((cells) => cells[column]!).sort((a, b) => parseFloat(a) - parseFloat(b))[0]!;
  return `| [${label}](${link}) | ${lowest(2)} | ${baseline ? `${baseline}: ${lowest(3)}` : ""} |`;
}

/** The README, with the table under its heading "Figures" made afresh. */
export function readme(root: string): Promise<string> {
  const table = ["| Measure | CodeBuddy | Baseline |", "| --- | --- | --- |", ...figures.map((it) => rowOf(root, it))];
  const current = readFileSync(path.join(root, "README.md"), "utf8");
  const text = current.replace(/(?<=^## Figures\n\n)(\|.*\n)+/m, () => `${table.join("\n")}\n`);
  return format(text, { parser: "markdown" });
}
