import { percent, share } from "./analysis/peers";
import type { Benchmark, Row } from "./support/benchmark";
import { pythonSubject } from "./verify/python";
import { measureAll, score, withProject } from "./verify/selection";
import { groundTruth, type Subject } from "./verify/subject";
import { zodSubject } from "./verify/zod";

const mutantCount = 100;

async function rowsFor(subject: Subject): Promise<Row[]> {
  const truth = groundTruth(subject, mutantCount);
  const [before, after] = await withProject(subject, async (project) => {
    const unmeasured = await score(project, truth);
    await measureAll(project);
    return [unmeasured, await score(project, truth)];
  });
  const row = (measure: string, hits: number, atLeast?: number): Row => ({
    measure: `${subject.name}: ${measure}`,
    ours: `${percent(hits, after.killed)} (${share(hits, after.killed)})`,
    ...(atLeast && { target: `≥ ${atLeast}%`, met: 100 * hits >= atLeast * after.killed }),
  });
  const mean = (sum: number) => (sum / mutantCount).toFixed(1);
  const ratio = after.selected / after.running;
  return [
    row("a failing test is selected", after.found, 99),
    row("one of the first ten fails", after.inFirstTen, 90),
    {
      measure: `${subject.name}: tests selected of ${truth.tests}, on average`,
      ...{ ours: mean(after.selected), baseline: `${mean(after.running)} run the function`, ratio: ratio.toFixed(2) },
      ...{ target: "ratio ≤ 1.3", met: ratio <= 1.3 },
    },
    row("before any run, one of the first ten fails", before.inFirstTen, 70),
    row("before any run, a failing test is selected", before.found),
  ];
}

export default {
  title: "Choosing the tests for a change",
  method: `
Each project gets ${mutantCount} mutants: a condition negated, an operator or a constant changed, a call or a returned
value dropped. They are taken from all such places in its functions, in the order of their hashes. One with which the
suite does not load or end is passed over. The whole suite runs on each, which tells the tests that fail.
The selection behind \`verify\` and \`test_impact\` is then given the changed text, before any run and after one \`codebuddy verify --all\` of
the unchanged code. Shares are of the mutants that some test catches.

The tests that really run a function come from coverage.py, and for zod from a counter put into each function. A
function that runs while a module loads counts as run by every test that loads it. The cases of a parametrised test
count as one. The ranking's weights were chosen with these mutants in view.`,
  async run() {
    const rows: Row[] = [];
    for (const subject of [pythonSubject("flask"), pythonSubject("jinja2"), zodSubject])
      rows.push(...(await rowsFor(subject)));
    return { rows };
  },
} satisfies Benchmark;
