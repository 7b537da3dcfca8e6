import { readFileSync } from "node:fs";
import path from "node:path";
import { runCli } from "../test/support/core";
import { detail, output, python } from "./analysis/peers";
import { median, milliseconds, ratioRow, type Benchmark } from "./support/benchmark";
import { pythonEnvironment, pythonSubject } from "./verify/python";
import { measureAll, withProject } from "./verify/selection";
import { groundTruth, mutate } from "./verify/subject";

const changeCount = 11;

export default {
  title: "Time to verify a change",
  method: `
Jinja 3.1.6 is measured once with \`verify --all\`. Then the first ${changeCount} mutants of
[the selection benchmark](verify.md) are verified one at a time: as they are, and as a harmless change to the same place,
which only adds parentheses. A change that breaks a test runs it three times: on the change, again, and on the base.
The baseline is \`pytest -q\` on the whole suite, with its bytecode cached, in turn with each change. Figures are medians, without a sandbox or a
language server.`,
  async run() {
    const subject = pythonSubject("jinja2");
    const { mutants } = groundTruth(subject, changeCount);
    return withProject(subject, async (project) => {
      const { root, home, call } = project;
      const env = { ...pythonEnvironment(root), PYTHONDONTWRITEBYTECODE: "" };
      const times = {
        suite: [] as number[],
        harmless: [] as number[],
        command: [] as number[],
        mutant: [] as number[],
      };
      await measureAll(project);
      for (const mutant of mutants) {
        const original = readFileSync(path.join(root, mutant.path), "utf8").slice(mutant.start, mutant.end);
        const harmless = { ...mutant, text: original.replace(/^(return )?([^]*)/, "$1($2)") };
        const timed = async (name: keyof typeof times, change: typeof mutant, work: () => unknown) => {
          const undo = mutate(root, change);
          times[name].push(await milliseconds(work));
          undo();
        };
        const suite = () => output(python(), ["-m", "pytest", "-q"], root, [0, 1], { ...process.env, ...env });
        await timed("suite", harmless, suite);
        await timed("harmless", harmless, async () => detail((await call("verify")).text.split("\n")[0]));
        await timed("command", harmless, () => runCli(["verify"], { root, home, env }));
        await timed("mutant", mutant, () => call("verify"));
      }
      const row = (measure: string, own: number[], atMost?: number) =>
        ratioRow(measure, median(own), median(times.suite), "ms", atMost);
      return {
        rows: [
          row("A harmless change, in a running CodeBuddy", times.harmless, 0.333),
          row("A harmless change, by `codebuddy verify`", times.command, 0.333),
          row("A mutant, in a running CodeBuddy", times.mutant),
        ],
      };
    });
  },
} satisfies Benchmark;
