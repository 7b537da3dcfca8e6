import path from "node:path";
import { z } from "zod";
import {
  failureFromStack,
  installedRunner,
  messageWithPlace,
  namePattern,
  scriptArguments,
  scriptFiles,
  shown,
  testScript,
  usesRunner,
} from "../node-project";
import type { Report, Runner, TestCase, Traces } from "../runner";

const comparison = z.object({ expected: z.unknown().optional(), actual: z.unknown().optional() });
const test = z.object({
  fullName: z.string(),
  ancestorTitles: z.array(z.string()).default([]),
  title: z.string().default(""),
  status: z.string(),
  failureMessages: z.array(z.string()).nullish(),
  failureDetails: z.array(comparison.extend({ matcherResult: comparison.optional() }).catch({})).optional(),
  location: z.object({ line: z.number() }).nullish(),
});
const results = z.object({
  testResults: z.array(
    z.object({ name: z.string(), status: z.string(), message: z.string().nullish(), assertionResults: z.array(test) }),
  ),
});

/** Vitest writes this format too. */
export function readJestReport({ report, folder }: Traces): Report | undefined {
  if (!report) return undefined;
  const found: Report & { cases: TestCase[] } = { passed: 0, skipped: 0, failures: [], cases: [] };
  for (const { name: file, status, message, assertionResults } of results.parse(JSON.parse(report)).testResults) {
    for (const {
      fullName,
      ancestorTitles,
      title,
      status,
      failureMessages,
      failureDetails,
      location,
    } of assertionResults) {
      const name = [...ancestorTitles, title].join(" ").trim();
      if (status !== "failed") {
        const outcome = status === "passed" ? "passed" : "skipped";
        found[outcome]++;
        found.cases.push({ file, name, status: outcome });
        continue;
      }
      const { expected, actual } = failureDetails?.[0]?.matcherResult ?? failureDetails?.[0] ?? {};
      const failure = failureFromStack(fullName.trim(), failureMessages?.join("\n") ?? "", folder, {
        file,
        line: location?.line,
      });
      found.failures.push({ ...failure, expected: shown(expected), actual: shown(actual) });
      found.cases.push({ file, name, status, message: messageWithPlace(failure) });
    }
    if (status === "failed" && !assertionResults.some((each) => each.status === "failed")) {
      // Jest puts a page of general advice before a syntax error.
      const cause = (message ?? "").replace(/^[^]*Jest encountered an unexpected token[^]*?Details:\S*/, "");
      const failure = failureFromStack(`${path.basename(file)} did not run`, cause, folder, { file });
      found.failures.push(failure);
      found.cases.push({ file, name: "", status, message: messageWithPlace(failure) });
    }
  }
  return found;
}

export const jest: Runner = {
  framework: "jest",
  files: scriptFiles,
  recognises: (folder) => usesRunner(folder, "jest"),
  async invocation(selection) {
    const { folder, path: chosen, isFile, name, env } = selection;
    const { launcher, script } = installedRunner(folder, "jest");
    const { options, files } = await scriptArguments(selection, /(^|\/)jest(\.js)?$/);
    const args = [...files, ...(chosen ? [chosen] : []), ...options, ...(isFile ? ["--runTestsByPath"] : [])];
    args.push(...(name ? [`--testNamePattern=${namePattern(name)}`] : []), ...selection.args);
    const runtimeArgs = testScript(folder).match(/--experimental-vm-modules/) ?? [];
    return {
      argv: [launcher, ...args],
      env: { NODE_OPTIONS: [env.NODE_OPTIONS ?? "", ...runtimeArgs].join(" ").trim() },
      debug: {
        runtime: "node",
        program: script,
        runtimeArgs: [...runtimeArgs],
        args: [...args, "--runInBand", "--testTimeout=86400000"],
      },
    };
  },
  withReport: (argv, file) => [...argv, "--json", `--outputFile=${file}`, "--testLocationInResults"],
  read: readJestReport,
};
