import type { Finding, Severity } from "../findings";
import type { Entity, GraphView } from "../graph-view";
import { lengthOf } from "../source";

const assertion =
  /\b(assert\w*|expect(?!ed)\w*|should|verify\w*|require\.\w+|pytest\.(raises|warns|fail|deprecated_call)|self\.fail|t\.(Error|Fatal|Fail|is|not|true|false|ok|equal|deepEqual|throws)\w*|XCTAssert\w*)\b/gi;

const smells: [rule: string, severity: Severity, pattern: RegExp, message: string][] = [
  [
    "focused-test",
    "high",
    /^\s*((it|test)\.only\b|fit\(\s*["'`])/,
    "is marked only, so the other tests of its file do not run",
  ],
  [
    "skipped-test",
    "low",
    /^\s*((it|test)\.(skip|todo)\b|xit\(|@(pytest\.mark|unittest)\.skip\b|@(Disabled|Ignore)\b|#\[ignore)/,
    "is skipped",
  ],
  [
    "constant-assertion",
    "medium",
    /\bassert(True|\.ok)?[ (](True|true|1)\)?;?\s*$|\bexpect\((\w+)\)\.to(Be|Equal)\(\3\)/,
    "has an assertion that cannot fail",
  ],
  [
    "sleeps",
    "low",
    /\b(time\.[sS]leep|Thread\.sleep|waitForTimeout)\(|setTimeout\(resolve\b/,
    "waits for a fixed time, not for a condition",
  ],
];
const longestTest = 100;

export function judgeTests(view: GraphView, tests: Entity[]): { assertions: number; findings: Finding[] } {
  const bodyOf = ({ path, startLine, endLine }: Entity): string[] =>
    view
      .linesOf(path)
      .slice(startLine - 1, endLine)
      .map((line) => (/^\s*(#(?!\[)|\/\/)/.test(line) ? "" : line));
  // The title of `it("should…")` is no assertion.
  const assertionsIn = (entity: Entity): number =>
    bodyOf(entity).join("\n").replace(entity.name, "").match(assertion)?.length ?? 0;
  const helperAsserts = (entity: Entity, depth: number): boolean =>
    view.linksOf([entity.id], "source", ["CALLS"]).some(({ target }) => {
      const helper = view.entity(target);
      return !!helper?.inTestFile && (assertionsIn(helper) > 0 || (depth < 2 && helperAsserts(helper, depth + 1)));
    });
  const findings: Finding[] = [];
  let assertions = 0;
  for (const test of tests) {
    const add = (rule: string, severity: Severity, message: string, line = test.line): void =>
      void findings.push({
        rule,
        severity,
        message,
        path: test.path,
        line,
        symbol: test.symbolId,
      });
    const own = assertionsIn(test);
    assertions += own;
    if (own === 0 && !helperAsserts(test, 0)) add("no-assertion", "medium", "asserts nothing");
    if (lengthOf(test) > longestTest) add("long-test", "low", `is ${lengthOf(test)} lines long`);
    for (const [rule, severity, pattern, message] of smells) {
      const offset = bodyOf(test).findIndex((line) => pattern.test(line));
      if (offset >= 0) add(rule, severity, message, test.startLine + offset);
    }
  }
  return { assertions, findings };
}
