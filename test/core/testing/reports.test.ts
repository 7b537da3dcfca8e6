import { expect, test } from "vitest";
import { maven } from "../../../src/services/testing/runners/maven";
import { tempFolder } from "../../support/folders";

test("a Surefire trace with a million blank lines is read", () => {
  const failure = `<failure message="no">no${"\n".repeat(1_000_000)}more\n\tat a.B.c(B.java:4)</failure>`;
  const folder = tempFolder({
    "src/test/java/a/B.java": "",
    "target/surefire-reports/TEST-a.xml": `<testsuite><testcase classname="a.B" name="c">${failure}</testcase></testsuite>`,
  });
  const report = maven.read({ folder, output: "", report: "", startedAt: 0 });
  expect(report?.failures.map(({ testName, line }) => [testName, line])).toEqual([["B#c", 4]]);
});
