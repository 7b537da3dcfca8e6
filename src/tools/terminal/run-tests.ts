import { z } from "zod";
import { shorten } from "../../base/words";
import { sandboxHint } from "../../services/shell/report";
import type { Shell } from "../../services/shell/shell";
import type { TestResult } from "../../services/testing/run";
import { frameworks, type Failure } from "../../services/testing/runner";
import { defineTool, type ToolContext, type ToolServices } from "../tool";
import { unsandboxed } from "./arguments";

const failuresShown = 10;
const otherNames: Record<string, string> = {
  node: "node:test",
  "node-test": "node:test",
  "go test": "go",
  "cargo test": "cargo",
  mvn: "maven",
};

export const runTests = defineTool({
  name: "run_tests",
  group: "terminal",
  effect: "act",
  core: true,
  coreArgs: ["testPath", "testName", "args", "unsandboxed"],
  description: "Run tests. Gives counts and each failure.",
  input: z.object({
    testPath: z.string().optional().describe("A file or folder"),
    testName: z.string().optional(),
    framework: z
      .preprocess(
        (name) => (typeof name === "string" ? (otherNames[name.toLowerCase()] ?? name.toLowerCase()) : name),
        z.enum(frameworks),
      )
      .optional()
      .describe("Detected if left out"),
    args: z.array(z.string()).optional().describe("For the runner"),
    timeoutMs: z.number().int().min(1).max(86_400_000).optional(),
    unsandboxed,
  }),
  display: { icon: "beaker", label: "Run tests", subject: ({ testName, testPath }) => testName ?? testPath },
  paths: ({ testPath }) => [testPath],
  async access(request, services: ToolServices<{ shell: Shell }>) {
    const { testAccess } = await import("../../services/testing/run");
    return [{ ...(await testAccess(request, services)), unsandboxed: request.unsandboxed }];
  },
  async run(request, context: ToolContext<{ shell: Shell }>) {
    const { grant, signal, emit } = context;
    const { runTests } = await import("../../services/testing/run");
    const result = await runTests(request, context, { grant, signal, emit, timeoutMs: request.timeoutMs });
    const hint = grant.sandboxed && !result.success ? sandboxHint(result.rawOutput) : "";
    return { text: [describe(result), hint].filter(Boolean).join("\n"), data: result, isError: !result.success };
  },
});

function describe({
  framework,
  command,
  success,
  passed,
  failed,
  skipped,
  total,
  duration,
  failures,
  parseWarning,
  rawOutput,
}: TestResult): string {
  const counts = total ? `: ${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}` : "";
  const lines = [`${success ? "PASS" : "FAIL"}${counts} (${framework}, ${(duration / 1000).toFixed(1)} s)`];
  const alike = Map.groupBy(failures.slice(0, failuresShown), detailsOf);
  for (const [details, same] of alike) lines.push("", ...same.map(titleOf), details);
  if (failed > failuresShown)
    lines.push(`\n${failed - failuresShown} more failed. Narrow the run with testPath or testName.`);
  if (parseWarning) {
    const output = rawOutput.replace(/^[ \t]+at .*(node:|node_modules).*\n/gm, "");
    const limit = success || parseWarning.startsWith("No tests") ? 600 : 3000;
    lines.push(
      parseWarning,
      `$ ${command}`,
      output.length > limit ? `[…]${output.slice(-limit).toWellFormed()}` : output,
    );
  }
  return lines.join("\n").trimEnd();
}

function titleOf({ testName, file, line }: Failure): string {
  return file ? `${testName} (${file}${line ? `:${line}` : ""})` : testName;
}

/** Tests that fail in the same words are listed together, above one copy of them. */
function detailsOf({ message, expected, actual }: Failure): string {
  const unsaid =
    expected !== undefined &&
    actual !== undefined &&
    !(message.includes(expected) && message.includes(actual)) &&
    !/^[-+] /m.test(message);
  const values = unsaid ? `\nExpected ${shorten(expected, 300)}, got ${shorten(actual, 300)}` : "";
  return `${shorten(message.replace(/\n\s*\n/g, "\n"), 1200)}${values}`;
}
