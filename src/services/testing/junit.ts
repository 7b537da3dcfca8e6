import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import type { Failure, Report } from "./runner";

export interface FailedCase {
  name: string;
  classname: string;
  file?: string;
  line?: string;
  message: string;
  trace: string;
}

const problems = z.array(
  z
    .object({ message: z.string().optional(), "#text": z.string().optional() })
    .catch(({ value }) => ({ "#text": String(value) })),
);
const testCase = z.object({
  name: z.string(),
  classname: z.string().default(""),
  file: z.string().optional(),
  line: z.string().optional(),
  failure: problems.optional(),
  error: problems.optional(),
  skipped: z.unknown().optional(),
});
const suites = z.array(z.object({ testcase: z.array(testCase).default([]) })).default([]);
const document = z.object({ testsuite: suites, testsuites: z.object({ testsuite: suites }).optional() });

/** Reads JUnit XML. `describe` knows the language's traces. */
export function readJunit(documents: string[], describe: (failed: FailedCase) => Failure): Report {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "",
    parseTagValue: false,
    htmlEntities: true,
    isArray: (name, _path, _leaf, isAttribute) => !isAttribute && /^(testsuite|testcase|failure|error)$/.test(name),
  });
  const report: Report = { passed: 0, skipped: 0, failures: [] };
  for (const xml of documents) {
    const { testsuite, testsuites } = document.parse(parser.parse(xml));
    for (const { failure, error, skipped, ...test } of (testsuites?.testsuite ?? testsuite).flatMap(
      (suite) => suite.testcase,
    )) {
      const [problem] = failure ?? error ?? [];
      if (problem)
        report.failures.push(describe({ ...test, message: problem.message ?? "", trace: problem["#text"] ?? "" }));
      else report[skipped === undefined ? "passed" : "skipped"]++;
    }
  }
  return report;
}
