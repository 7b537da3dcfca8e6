// A receipt in words: as text for a terminal or a model, and as Markdown for a pull request.
import { fenceFor } from "../../base/fence";
import { count, shorten, some } from "../../base/words";
import type { FailedTest, Finding, Receipt } from "../../protocol/receipt";

export const emptyReceipt: Receipt = {
  subject: "",
  verdict: "unchanged",
  functions: [],
  hunks: [],
  broke: [],
  alreadyFailing: [],
  flaky: [],
  newTests: [],
  diagnostics: [],
  notChecked: [],
  notes: [],
  testsRun: 0,
  testsTotal: 0,
  durationMs: 0,
  inputs: { paths: [], hash: "" },
};

const maxFailures = 8;
const maxFindings = 40;

export function headlineOf({ subject, verdict, broke, functions, testsRun, testsTotal, durationMs }: Receipt): string {
  const ran = `${testsRun} of ${count(testsTotal, "test")} ran, in ${(durationMs / 1000).toFixed(1)} s.`;
  const unreached = functions.filter((finding) => finding.verdict === "unreached").length;
  const lead = {
    broke: `Broke: ${subject} breaks ${count(broke.length, "test")}.`,
    passed: `Passed: ${subject} breaks no test${unreached ? `, but no test reaches ${count(unreached, "function")} of it` : ""}.`,
    unreached: `Not reached: no test runs the code of ${subject}.`,
    "not checked": `Not checked: ${subject} could not be checked in full.`,
    unchanged: `Nothing to check: ${subject} holds no change to code.`,
  }[verdict];
  return testsRun ? `${lead} ${ran}` : lead;
}

function evidenceOf({ verdict, tests, unreachedLines }: Finding, quote: (text: string) => string): string {
  if (verdict === "unreached") return "no test runs it";
  const gap = unreachedLines ? `; no test runs line ${some(unreachedLines.map(String), 6)}` : "";
  return some(tests.map(quote), 3) + gap;
}

function remarksOf(receipt: Receipt, quote: (text: string) => string, plain = quote): string[] {
  const { notChecked, diagnostics, newTests, alreadyFailing, flaky, notes } = receipt;
  const listed = (lead: string, tests: Pick<FailedTest, "test">[]): string[] =>
    tests.length
      ? [
          `${lead}: ${some(
            tests.map(({ test }) => quote(test)),
            5,
          )}.`,
        ]
      : [];
  return [
    ...notChecked.map((cause) => `Not checked: ${plain(cause)}`),
    ...diagnostics
      .slice(0, 15)
      .map(({ path, line, message }) => `New error at ${quote(`${path}:${line}`)}: ${plain(message)}`),
    ...listed(
      "New, but passing without the change too",
      newTests.filter((test) => test.passesWithoutChange),
    ),
    ...listed(
      "New, and failing without the change",
      newTests.filter((test) => !test.passesWithoutChange),
    ),
    ...listed("Failing on the base too", alreadyFailing),
    ...listed("Flaky, passing on a second try", flaky),
    ...notes.map(plain),
  ];
}

const severity = ["broke", "not checked", "unreached", "fixed", "passed"];

function worstFirst({ functions }: Receipt): { shown: Finding[]; more: string[] } {
  const sorted = functions.toSorted((a, b) => severity.indexOf(a.verdict) - severity.indexOf(b.verdict));
  const more = sorted.length > maxFindings ? [`And ${sorted.length - maxFindings} more.`] : [];
  return { shown: sorted.slice(0, maxFindings), more };
}

export function receiptText(receipt: Receipt): string {
  const { shown, more } = worstFirst(receipt);
  const { broke } = receipt;
  return [
    headlineOf(receipt),
    ...shown.map((finding) => {
      const { verdict, symbol, path, line } = finding;
      return [`${verdict.padEnd(11)} ${symbol} (${path}:${line})`, evidenceOf(finding, String)]
        .filter(Boolean)
        .join(": ");
    }),
    ...more,
    ...remarksOf(receipt, String),
    ...broke
      .slice(0, maxFailures)
      .map(({ test, message }) => `\n${test}\n${shorten(message.replace(/\n\s*\n/g, "\n"), 800)}`),
    ...(broke.length > maxFailures ? [`\n${broke.length - maxFailures} more broke.`] : []),
  ].join("\n");
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + text.replace(/\s+/g, " ") + padding + fence;
}

const escaped = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_<>[\]&@#]/g, "\\$&");

export function receiptMarkdown(receipt: Receipt, isStale = false): string {
  const { shown, more } = worstFirst(receipt);
  const rows = shown.map((finding) => {
    const { verdict, symbol, path, line } = finding;
    const cells = [
      verdict === "broke" ? "**broke**" : verdict,
      code(symbol),
      code(`${path}:${line}`),
      evidenceOf(finding, code),
    ];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
  const failures = receipt.broke.slice(0, maxFailures).map(({ test, message }) => {
    const fence = fenceFor(message);
    return `${code(test)}\n\n${fence}\n${shorten(message, 800)}\n${fence}`;
  });
  const blocks = [
    "### Test receipt",
    isStale ? "**Stale: the code has changed since this check.**" : "",
    escaped(headlineOf(receipt)),
    rows.length ? ["| Verdict | Function | Place | Tests |", "| --- | --- | --- | --- |", ...rows].join("\n") : "",
    ...more,
    remarksOf(receipt, code, escaped)
      .map((remark) => `- ${remark}`)
      .join("\n"),
    ...failures,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
