import { installedRunner, namePattern, scriptArguments, scriptFiles, usesRunner } from "../node-project";
import type { Runner } from "../runner";
import { readJestReport } from "./jest";

export const vitest: Runner = {
  framework: "vitest",
  files: scriptFiles,
  recognises: (folder) => usesRunner(folder, "vitest"),
  async invocation(selection) {
    const { folder, path, name } = selection;
    const { launcher, script } = installedRunner(folder, "vitest");
    const { options, files } = await scriptArguments(selection, /(^|\/)vitest(\.mjs)?$/);
    const filter = name ? [`--testNamePattern=${namePattern(name)}`] : [];
    const args = ["run", ...files, ...(path ? [path] : []), ...options, ...filter, ...selection.args];
    return {
      argv: [launcher, ...args],
      debug: { runtime: "node", program: script, args: [...args, "--no-file-parallelism", "--testTimeout=0"] },
    };
  },
  withReport: (argv, file) => [...argv, "--reporter=default", "--reporter=json", `--outputFile.json=${file}`],
  read(traces) {
    const report = readJestReport(traces);
    // The report shortens the values that differ; the text beside it has them whole.
    const blocks = traces.output.split(/^ FAIL {2}/m).slice(1);
    for (const failure of report?.failures ?? []) {
      const block = blocks.find((each) =>
        each.split("\n", 1)[0]?.replaceAll(" > ", " ").trimEnd().endsWith(` ${failure.testName}`),
      );
      const difference = /^(- Expected|Expected: )[^]*?(?=\n ❯ )/m.exec(block ?? "")?.[0];
      if (difference) failure.message += `\n${difference.trim()}`;
      const simple = /^- Expected\n\+ Received\n\n- (.*)\n\+ (.*)\s*$|^Expected: (.*)\nReceived: (.*)\s*$/.exec(
        difference ?? "",
      );
      if (simple) Object.assign(failure, { expected: simple[1] ?? simple[3], actual: simple[2] ?? simple[4] });
    }
    return report;
  },
};
