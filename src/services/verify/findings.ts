// Turns what the tests did into a verdict for each changed function and hunk.
import { ToolError } from "../../base/errors";
import type { Finding, HunkFinding, Verdict } from "../../protocol/receipt";
import { hasCoverage, type Suite } from "../testing/run-suite";
import { gistOf, idOf, type Evidence, type JudgedTest, type Selected } from "./evidence";

type Part = Selected["parts"][number];

const testsPerHunk = 5;

/** For each part outside the tests, the tests that speak for it. */
function witnessesOf({ selected: { parts, usedBy }, tests }: Evidence): Map<Part, JudgedTest[]> {
  const witnesses = new Map<Part, JudgedTest[]>();
  const ranFunction = (test: JudgedTest): boolean =>
    [...test.reached.keys()].some((at) => parts[at]!.after?.isFunction && !parts[at]!.inTestFile);
  for (const [at, part] of parts.entries()) {
    if (part.inTestFile) continue;
    let found = tests.filter(({ reached }) => reached.has(at));
    // Coverage does not show who reads a constant, a type or an import.
    if (part.after && !part.after.isFunction) {
      const uses = (test: JudgedTest): boolean =>
        !!usedBy[at]?.some(({ file, name }) => file === test.file && test.group.endsWith(name));
      found = tests.filter((test) => test.reached.has(at) || uses(test));
      if (!found.length && part.before)
        found = tests.filter((test) => test.ran?.[part.path] && !(test.result === "broke" && ranFunction(test)));
    }
    witnesses.set(part, found);
  }
  // A test that broke without being seen in the change, as when a file does not load, counts against what it names.
  const changedTests = new Set(parts.filter(({ inTestFile }) => inTestFile).map(({ path }) => path));
  const explained = new Set([...witnesses.values()].flat());
  for (const test of tests.filter((each) => each.result === "broke" && !explained.has(each))) {
    const suspects = [...witnesses.keys()];
    const byName = suspects.filter(({ before, after }) =>
      test.message.split(/[^\w$]+/).includes((after ?? before)!.name || " "),
    );
    const byFile = suspects.filter(({ path }) => test.message.includes(path));
    const blamed = [byName, byFile].find(({ length }) => length) ?? (changedTests.has(test.file) ? [] : suspects);
    for (const part of blamed) witnesses.get(part)!.push(test);
  }
  return witnesses;
}

/** Why a suite can show a breakage, but neither a pass nor a gap. */
function doubtAbout(suite: Suite | ToolError, { causes, tests }: Evidence): string | undefined {
  if (suite instanceof ToolError) return suite.message;
  if (causes.has(suite)) return causes.get(suite);
  const own = tests.filter((test) => test.suite === suite);
  const unstarted = own.find(({ file, name, result }) => !file && !name && result !== "flaky");
  if (unstarted) return `The test run itself failed: ${gistOf(unstarted)}`;
  if (hasCoverage(suite)) return undefined;
  const runner = suite.framework === "custom" ? "The test command" : suite.framework;
  const outcome = own.some(({ result }) => result === "broke")
    ? ""
    : " The tests that were chosen for it did not break.";
  return `${runner} gives no coverage, so it is not known which tests run this.${outcome}`;
}

function verdictOf(
  tests: JudgedTest[],
  part: Part,
  doubt?: string,
  unloaded?: JudgedTest,
): Pick<Finding, "verdict" | "tests" | "cause"> {
  const having = (...results: JudgedTest["result"][]): JudgedTest[] =>
    tests.filter(({ result }) => results.includes(result));
  const found = (verdict: Verdict, behind: JudgedTest[], cause?: string): ReturnType<typeof verdictOf> => ({
    ...{ verdict, tests: [...new Set(behind.map(idOf))] },
    ...(cause && { cause }),
  });
  if (having("broke").length) return found("broke", having("broke"));
  if (doubt) return found("not checked", [], doubt);
  if (having("fixed").length && part.before) return found("fixed", having("fixed"));
  if (having("passed", "fixed").length) return found("passed", having("passed", "fixed"));
  if (tests.length)
    return found("not checked", tests, `Only tests that are flaky or were failing already run ${part.symbol}.`);
  if (unloaded)
    return found("not checked", [], `${idOf(unloaded)} does not load, here or on the base: ${gistOf(unloaded)}`);
  return found("unreached", []);
}

export async function findingsOf(
  evidence: Evidence,
  suiteOf: (file: string) => Promise<Suite | ToolError>,
): Promise<{ functions: Finding[]; hunks: HunkFinding[] }> {
  const { parts, hunks: changedHunks } = evidence.selected;
  const [functions, hunks]: [Finding[], HunkFinding[]] = [[], []];
  for (const [part, tests] of witnessesOf(evidence)) {
    const { path, symbol, before, after } = part;
    const at = parts.indexOf(part);
    const suite = await suiteOf(path);
    const doubt = doubtAbout(suite, evidence);
    const unloaded = evidence.tests.find((test) => test.suite === suite && !test.name && test.result !== "flaky");
    const whole = verdictOf(tests, part, doubt, unloaded?.result === "broke" ? undefined : unloaded);
    if (unloaded?.result === "broke" && whole.verdict === "unreached")
      Object.assign(whole, { verdict: "not checked", cause: `${idOf(unloaded)} does not load.` });
    // Nothing can run a function that is gone.
    if (!after && whole.verdict !== "broke") continue;
    const hasRun = (test: JudgedTest, line: number): boolean => !test.reached.get(at)?.includes(line);
    const withUnreached = <T extends Pick<Finding, "verdict">>(finding: T, lines: number[]): T => {
      const unreachedLines = lines.filter((line) => !tests.some((test) => hasRun(test, line)));
      const isPartial = unreachedLines.length && (finding.verdict === "passed" || finding.verdict === "fixed");
      return isPartial ? { ...finding, unreachedLines } : finding;
    };
    const line = after?.lines[0] ?? (after ?? before)!.startLine;
    functions.push({ symbol, path, ...withUnreached(whole, after?.lines ?? []), line });

    for (const { start, end } of changedHunks.filter((hunk) => hunk.parts.includes(at))) {
      const lines = after?.lines.filter((each) => start <= each && each <= end) ?? [];
      // A line that only closes a block or opens a branch never counts as missed, so it shows nothing.
      const telling = lines.filter((each) => !part.silentLines.includes(each));
      const running = tests.filter((test) => !telling.length || telling.some((each) => hasRun(test, each)));
      const own = withUnreached(running.length === tests.length ? whole : verdictOf(running, part, doubt), lines);
      const range = { line: lines[0] ?? start, endLine: lines.at(-1) ?? start - 1 };
      hunks.push({
        symbol,
        path,
        ...range,
        ...own,
        tests: own.tests.slice(0, testsPerHunk),
        testCount: own.tests.length,
      });
    }
  }
  return { functions, hunks };
}
