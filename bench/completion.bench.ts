import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Completer } from "../src/agent/completion/completer";
import { startCore } from "../test/support/core";
import { startFillInServer } from "../test/support/providers/fill-in";
import { figure, median, milliseconds, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { corpus } from "./support/corpora";

const linesTyped = 12;
const keysPerLine = 30;
const keyEveryMs = 100;
const targetMs = 20;

const percentile95 = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)]!;

async function measure(name: string): Promise<Row[]> {
  const root = await corpus(name);
  const server = await startFillInServer();
  const settings = { "completion.model": "ollama:qwen2.5-coder", "model.baseUrls": server.baseUrls };
  const { core, close } = await startCore({ root, settings: { ...settings, "search.embeddings.provider": "off" } });
  const completer = new Completer(core);
  completer.onProblem((problem) => problem && console.error(problem));
  const { signal } = new AbortController();
  try {
    await core.index.start(signal);
    const { result: all } = await core.index.call("exportCalls", {}, { signal });
    const calls = all.filter(({ tier, file, targetFile }) => tier === "reference_qualified" && file !== targetFile);
    for (let idle = false; !idle;) {
      idle = true;
      const listener = core.index.onProgress(() => (idle = false));
      await delay(2000);
      void listener.dispose();
    }

    const [ours, bare]: [number[], number[]] = [[], []];
    let [dots, informed] = [0, 0];
    for (let sample = 0; sample < linesTyped; sample++) {
      const call = calls[Math.floor((sample * calls.length) / linesTyped)]!;
      const file = path.join(root, call.file);
      const lines = readFileSync(file, "utf8").split(/\r?\n/);
      const line = lines[call.line - 1]!;
      const above = lines.slice(0, call.line - 1).join("\n") + "\n";
      const after = "\n" + lines.slice(call.line).join("\n");
      const afterDot = line.indexOf(`.${call.name}`) + 1;
      const start = Math.max(line.search(/\S/), afterDot - keysPerLine / 2);
      await completer.prepare({ file, before: above + line.slice(0, start), after });
      await delay(1000);
      for (let column = start + 1; column <= Math.min(line.length, start + keysPerLine); column++) {
        const asked = server.gaps.length;
        const time = await milliseconds(() =>
          completer.suggest({ file, before: above + line.slice(0, column), after }, signal),
        );
        const gap = server.gaps[asked];
        if (!gap) throw new Error(`No request for ${call.file}:${call.line}:${column}.`);
        ours.push(time);
        if (column === afterDot) {
          dots++;
          informed += Number(new RegExp(`\\b${call.name}\\b`).test(gap.prefix.split(`File: ${call.file}`)[0]!));
        }
        await delay(keyEveryMs / 2);
        const request = { method: "POST", body: JSON.stringify(gap.body) };
        bare.push(
          await milliseconds(async () => (await fetch(`${server.baseUrls.ollama}/api/generate`, request)).json()),
        );
        await delay(keyEveryMs / 2);
      }
    }
    const slow = percentile95(ours);
    return [
      ratioRow(`${name}: a key, median of ${ours.length}`, median(ours), median(bare), "ms"),
      {
        ...ratioRow(`${name}: a key, 95th percentile`, slow, percentile95(bare), "ms"),
        target: `under ${figure(targetMs, "ms")}`,
        met: slow < targetMs,
      },
      { measure: `${name}: at the dot, the context names the method that follows`, ours: `${informed} of ${dots}` },
    ];
  } finally {
    completer.dispose();
    await close();
    await server.close();
  }
}

export default {
  title: "Completion",
  method: `CodeBuddy's share of the wait for a suggestion: from the text at the cursor to the trimmed suggestion, with a server on loopback that answers at once. That covers the ignore rules, the graph's context from the index process, the request and its answer, but not the editor's own drawing. The baseline posts the same body with a bare \`fetch\`. In each project, ${linesTyped} evenly spaced lines that call a method of another file are typed again, up to ${keysPerLine} keys each, ${keyEveryMs} ms apart, from a second after the file is opened. No key is answered from an earlier suggestion.`,
  run: async () => ({ rows: [...(await measure("rxjs")), ...(await measure("zod")), ...(await measure("flask"))] }),
} satisfies Benchmark;
