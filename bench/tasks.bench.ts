import path from "node:path";
import { detail, percent } from "./analysis/peers";
import { figure, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { releasedBuild, releasedCommit } from "./support/released";
import { codeBuddy } from "./tasks/harnesses";
import { modelName, price, replay, type Replay } from "./tasks/replay";
import { tasks } from "./tasks/tasks";

const ourCli = path.join(import.meta.dirname, "..", "dist", "cli.js");

async function run() {
  const releasedCli = path.join(releasedBuild(), "dist", "cli.js");
  const results: { name: string; ours: Replay; released: Replay }[] = [];
  for (const task of tasks.filter(({ name }) => name.includes(process.env.BENCH_TASK ?? ""))) {
    const ours = await replay(task, task.harness, ourCli, "auto");
    // Nobody is there to answer the release's questions, so they are counted in one run and its cost in another.
    const { questions } = await replay(task, codeBuddy, releasedCli, "auto");
    const released = { ...(await replay(task, codeBuddy, releasedCli, "full")), questions };
    detail({ task: task.name, ours, released });
    results.push({ name: `${task.name}, in the calls of ${task.harness.name}`, ours, released });
  }
  const totals = (part: (replay: Replay) => number) =>
    (["ours", "released"] as const).map((side) => results.reduce((sum, result) => sum + part(result[side]), 0)) as [
      number,
      number,
    ];
  const none = (measure: string, [ours, released]: [number, number]): Row => ({
    measure,
    ours: `${ours}`,
    baseline: `${released}`,
    target: "0",
    met: ours === 0,
  });
  const longest = results.reduce((a, b) => (b.ours.requests > a.ours.requests ? b : a));
  const rows: Row[] = [
    none(
      "Calls that were refused or gave a wrong result",
      totals(({ stumbles }) => stumbles.length),
    ),
    none(
      "Questions in `auto`",
      totals(({ questions }) => questions),
    ),
    ratioRow("Requests", ...totals(({ requests }) => requests), ""),
    ratioRow("Input tokens", ...totals(({ input }) => input), ""),
    {
      measure: `Input tokens cached, on the task of ${longest.ours.requests} requests`,
      ours: percent(longest.ours.cached, longest.ours.input),
      baseline: percent(longest.released.cached, longest.released.input),
      target: "≥ 90%",
      met: longest.ours.cached >= 0.9 * longest.ours.input,
    },
    ratioRow("Cost of that task", longest.ours.cost, longest.released.cost, "USD", 0.5),
    ratioRow("Cost of all five", ...totals(({ cost }) => cost), "USD", 0.5),
  ];
  const cells = ({ requests, input, cached, cost }: Replay) => [
    requests,
    figure(input, ""),
    percent(cached, input),
    `$${cost.toFixed(3)}`,
  ];
  const lines = results.map(({ name, ours, released }) => [
    name,
    ...cells(ours).map((cell, at) => `${cell} (${cells(released)[at]})`),
  ]);
  const table = [["Task", "Requests", "Input tokens", "Cached", "Cost"], Array(5).fill("---"), ...lines];
  return {
    rows,
    more: `Each task, with the baseline in brackets:\n\n${table.map((line) => `| ${line.join(" | ")} |`).join("\n")}`,
  };
}

export default {
  title: "Whole tasks",
  method: `Five scripted tasks on published code run through \`codebuddy run --approval auto\`, each in another harness's calls. The baseline is commit ${releasedCommit}, doing the same steps in its own calls. Either loads a group of tools when a step first needs one. The model is the tests' Anthropic stand-in, which counts tokens with o200k and caches by Anthropic's rules, with no entry expiring. The prices are those of ${modelName}: per million tokens, $${price.input} in, $${price.cacheWrite} written to the cache, $${price.cached} read from it and $${price.output} out. The scripts hold no reasoning or prose, which would add the same cost to both sides.`,
  run,
} satisfies Benchmark;
