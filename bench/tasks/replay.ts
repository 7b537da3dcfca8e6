// Plays a task's steps as the model of one `codebuddy run`, and counts what that took.
import { execFile } from "node:child_process";
import { getEncoding } from "js-tiktoken";
import { lookUpModel } from "../../src/agent/models/catalogue";
import { catalogue } from "../../src/tools/catalogue";
import { testEnvironment } from "../../test/support/core";
import { makeFolder, removeFolder } from "../../test/support/folders";
import { startModelServer, type ModelRequest, type Reply } from "../../test/support/model-server";
import { detail } from "../analysis/peers";
import type { Call, Harness } from "./harnesses";

export const modelName = "claude-sonnet-5-5";
export const price = lookUpModel("anthropic", modelName).price!;

/** One answer of the model: a call, or several at once, or one that is made from the last result. */
export type Step = (Call | Call[] | ((lastResult: string) => Call)) & {
  /** What the result must say. Such a step may fail, as a test does before its fix. */
  says?: RegExp;
};

export interface Task {
  name: string;
  harness: Harness;
  prompt: string;
  /** A new copy of the repository, and what its commands need in their environment. */
  prepare(): { root: string; env?: NodeJS.ProcessEnv };
  /** Each agent's steps. Its closing words are added. */
  steps(harness: Harness): Record<string, Step[]>;
}

export interface Replay {
  requests: number;
  input: number;
  cached: number;
  cost: number;
  /** Calls that were refused, or did not give what the step needs. */
  stumbles: string[];
  questions: number;
}

const encoding = getEncoding("o200k_base");
const counts = new Map<string, number>();
function countTokens(text: string) {
  if (!counts.has(text)) counts.set(text, encoding.encode(text, [], []).length);
  return counts.get(text)!;
}

/** A model that loads a tool's group when it first needs it, and then calls it in the way that the request offers. */
function* play(steps: Step[], played: { step: Step; results: string[] }[]): Generator<Reply, Reply, ModelRequest> {
  const loaded = new Set<string>();
  let request = yield {};
  for (const step of steps) {
    const calls = typeof step === "function" ? [step(request.lastResult)] : [step].flat();
    const groupOf = ({ name }: Call) => {
      const tool = catalogue.find((it) => it.name === name);
      const isOffered = request.tools.includes(name) || (tool?.core && request.tools.includes("call_tool"));
      return isOffered ? undefined : tool?.group;
    };
    const groups = [...new Set(calls.flatMap((call) => groupOf(call) ?? []))].filter((group) => !loaded.has(group));
    for (const group of groups) loaded.add(group);
    if (groups.length) request = yield { calls: [{ name: "load_tools", args: { groups } }] };
    request = yield {
      calls: calls.map((call) =>
        groupOf(call) ? { name: "call_tool", args: { name: call.name, arguments: call.args } } : call,
      ),
    };
    const results = request.results.slice(-calls.length);
    const text = results.join("\n");
    played.push({ step, results });
    detail(`> ${JSON.stringify(calls).slice(0, 200)}\n${text.slice(0, 600)}\n[${countTokens(text)} tokens]`);
  }
  return { text: "Done." };
}

export async function replay(task: Task, harness: Harness, cli: string, approval: "auto" | "full"): Promise<Replay> {
  const played: { step: Step; results: string[] }[] = [];
  const agents = new Map(Object.entries(task.steps(harness)).map(([agent, steps]) => [agent, play(steps, played)]));
  for (const agent of agents.values()) agent.next();
  const model = await startModelServer((request) => agents.get(request.agent)!.next(request).value, { countTokens });
  const [{ root, env }, home] = [task.prepare(), makeFolder()];
  try {
    const flags = ["--json", "--trust-workspace", "--approval", approval, ...model.flags("anthropic", modelName)];
    const options = {
      cwd: root,
      env: testEnvironment(home, { CODEBUDDY_EMBEDDINGS: "off", ...env }),
      maxBuffer: 2 ** 28,
    };
    const output = await new Promise<string>((resolve, reject) =>
      execFile(process.execPath, [cli, "run", task.prompt, ...flags], options, (error, stdout, stderr) =>
        error ? reject(new Error(`${task.name} failed: ${stderr}${stdout.slice(-1000)}`)) : resolve(stdout),
      ).stdin!.end(),
    );

    const failures: string[] = output
      .trim()
      .split("\n")
      .flatMap((line) => JSON.parse(line).item ?? [])
      .filter(({ kind, status }) => kind === "tool" && status !== "ok" && status !== "running")
      .map(({ text }) => text);
    const stumbles = played
      .filter(({ step, results }) =>
        step.says
          ? !step.says.test(results.join("\n"))
          : results.some((result) => failures.some((text) => result.startsWith(text))),
      )
      .map(({ results }) => results.join("\n").slice(0, 200));
    const sum = (part: "input" | "cached" | "written" | "output") =>
      model.requests.reduce((total, { usage }) => total + usage![part], 0);
    const [input, cached, written] = [sum("input"), sum("cached"), sum("written")];
    const paid = (input - cached - written) * price.input + cached * price.cached! + written * price.cacheWrite!;
    return {
      requests: model.requests.length,
      input,
      cached,
      cost: (paid + sum("output") * price.output) / 1e6,
      stumbles: [...stumbles, ...model.refusals],
      // With no terminal to ask in, a question comes back as this result.
      questions: model.requests.filter(({ lastResult }) => lastResult.startsWith("Not approved")).length,
    };
  } finally {
    await model.close();
    [root, home].forEach(removeFolder);
  }
}
