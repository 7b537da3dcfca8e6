import { z } from "zod";
import {
  failureFromStack,
  installedRunner,
  namePattern,
  scriptArguments,
  scriptFiles,
  shown,
  usesRunner,
} from "../node-project";
import type { Runner } from "../runner";

const error = z
  .object({ message: z.string(), stack: z.string(), expected: z.unknown(), actual: z.unknown() })
  .partial();
const results = z.object({
  stats: z.object({ passes: z.number(), pending: z.number() }),
  failures: z.array(z.object({ fullTitle: z.string(), file: z.string().nullish(), err: error })),
});

export const mocha: Runner = {
  framework: "mocha",
  files: scriptFiles,
  recognises: (folder) => usesRunner(folder, "mocha"),
  async invocation(selection) {
    const { folder, path, isFile, name } = selection;
    const { launcher, script } = installedRunner(folder, "mocha");
    const { options, files } = await scriptArguments(selection, /(^|\/)_?mocha(\.js)?$/);
    const chosen = path ? [path, ...(isFile ? [] : ["--recursive"])] : [];
    const args = [...files, ...chosen, ...options, ...(name ? [`--grep=${namePattern(name)}`] : []), ...selection.args];
    return { argv: [launcher, ...args], debug: { runtime: "node", program: script, args: [...args, "--timeout=0"] } };
  },
  withReport: (argv, file) => [...argv, "--reporter=json", `--reporter-option=output=${file}`],
  read({ report, folder }) {
    if (!report) return undefined;
    const { stats, failures } = results.parse(JSON.parse(report));
    return {
      passed: stats.passes,
      skipped: stats.pending,
      failures: failures.map(({ fullTitle, file, err }) => ({
        ...failureFromStack(fullTitle, err.stack ?? err.message ?? "", folder, { file: file ?? undefined }),
        expected: shown(err.expected),
        actual: shown(err.actual),
      })),
    };
  },
};
