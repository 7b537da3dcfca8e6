import { globSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { entryScript } from "../../../base/assets";
import { toPosix } from "../../../workspace/paths";
import {
  failureFromStack,
  messageWithPlace,
  namePattern,
  scriptArguments,
  scriptFiles,
  testScript,
} from "../node-project";
import { textOf } from "../project-files";
import type { Report, Runner, TestCase } from "../runner";

const record = z.object({
  name: z.string(),
  status: z.enum(["passed", "skipped", "failed"]),
  ...z
    .object({ stack: z.string(), file: z.string(), line: z.number(), expected: z.string(), actual: z.string() })
    .partial().shape,
});

export function importsNodeTest(file: string): boolean {
  return /["']node:test["']/.test(textOf(file));
}

function testFilesIn(folder: string, pattern: string): string[] {
  const found = globSync(`${pattern}.{js,mjs,cjs,ts,mts,cts}`, {
    cwd: folder,
    exclude: (name) => path.basename(name) === "node_modules",
  });
  return found.filter((file) => importsNodeTest(path.join(folder, file))).map(toPosix);
}

export const nodeTest: Runner = {
  framework: "node:test",
  files: scriptFiles,
  recognises(folder) {
    const script = testScript(folder);
    if (script && !script.includes("no test specified")) return /\s--test\b/.test(script);
    return testFilesIn(folder, "{*test*,test/*,tests/*,src/*.test}").length > 0;
  },
  async invocation(selection) {
    const { folder, path: chosen, isFile, name } = selection;
    const script = await scriptArguments(selection, /\s--test\b/.test(testScript(folder)) ? /^(node|tsx)$/ : /^$/);
    const loader =
      /\btsx\b.*\s--test\b/.test(testScript(folder)) && !script.options.join().includes("tsx") ? ["--import=tsx"] : [];
    const filter = name ? [`--test-name-pattern=${namePattern(name)}`] : [];
    const options = [
      ...loader,
      ...script.options.filter((option) => option !== "--test"),
      ...filter,
      ...selection.args,
    ];
    // Node 22 takes a folder for a module to run.
    const inFolder =
      chosen && !isFile ? testFilesIn(path.join(folder, chosen), "**/*").map((file) => `${chosen}/${file}`) : [];
    // Node takes each for a glob, in which only brackets can make a character stand for itself.
    const named = (inFolder.length ? inFolder : chosen ? [chosen] : []).map((file) => file.replace(/[[*?(]/g, "[$&]"));
    const files = named.length ? named : script.files;
    return {
      argv: ["node", "--test", ...options, ...files],
      env: { NODE_TEST_CONTEXT: undefined },
      debug:
        chosen && isFile
          ? { runtime: "node", program: path.join(folder, chosen), runtimeArgs: options, args: [] }
          : { runtime: "node", runtimeArgs: ["--test", ...options], args: files },
    };
  },
  withReport: ([node = "node", ...args], file) => [
    node,
    ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
    ...[
      `--test-reporter=${pathToFileURL(entryScript("node-test-reporter")).href}`,
      `--test-reporter-destination=${file}`,
    ],
    ...args,
  ],
  read({ report, folder }) {
    const found: Report & { cases: TestCase[] } = { passed: 0, skipped: 0, failures: [], cases: [] };
    for (const text of report.split("\n").filter(Boolean)) {
      const { name, status, stack = "", file, line, expected, actual } = record.parse(JSON.parse(text));
      const failure = failureFromStack(name, stack, folder, { file, line });
      if (status === "failed") found.failures.push({ ...failure, expected, actual });
      else found[status]++;
      const isFile = name === `${path.basename(file ?? "")} did not run`;
      const message = status === "failed" ? messageWithPlace(failure) : undefined;
      found.cases.push({ file: file ?? "", name: isFile ? "" : name, status, message });
    }
    return found;
  },
};
