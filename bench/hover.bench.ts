import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import type { Word } from "../src/index/insight/places";
import { startCore } from "../test/support/core";
import { median, milliseconds, paired, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { corpus } from "./support/corpora";

const sampleSize = 25;
const rounds = 5;

/** The TypeScript server that VS Code runs, spoken to in its own protocol. */
function startTypeScriptServer() {
  const script = createRequire(import.meta.url).resolve("typescript/lib/tsserver.js");
  const child = spawn(process.execPath, [script, "--disableAutomaticTypingAcquisition", "--suppressDiagnosticEvents"]);
  const waiting = new Map<number, (body: any) => void>();
  createInterface(child.stdout).on("line", (line) => {
    const message = line.startsWith("{") ? JSON.parse(line) : {};
    waiting.get(message.request_seq)?.(message.body);
  });
  let seq = 0;
  return {
    ask: (command: string, args: object) =>
      new Promise<any>((resolve) => {
        waiting.set(++seq, resolve);
        child.stdin.write(`${JSON.stringify({ seq, type: "request", command, arguments: args })}\n`);
      }),
    stop: () => child.kill(),
  };
}

async function measure(name: string): Promise<Row[]> {
  const root = await corpus(name);
  const { core, close } = await startCore({ root, settings: { "search.embeddings.provider": "off" } });
  const server = startTypeScriptServer();
  const { signal } = new AbortController();
  const options = { target: { root }, signal };
  try {
    await core.index.start(signal);
    const { result: calls } = await core.index.call("exportCalls", {}, options);
    const step = Math.floor(calls.length / sampleSize);
    const words = Array.from({ length: sampleSize }, (_, at): Word => {
      const { name: text, targetFile, targetLine: line } = calls[at * step]!;
      const source = readFileSync(path.join(root, targetFile), "utf8").split("\n")[line - 1]!;
      const column = source.search(new RegExp(`(?<![\\w$])${text.replaceAll("$", "\\$")}(?![\\w$])`)) + 1;
      return { path: targetFile, line, column, text };
    }).filter(({ column }) => column > 0);
    const files = [...new Set(calls.flatMap(({ file, targetFile }) => [file, targetFile]))];
    await server.ask("openExternalProject", {
      projectFileName: name,
      rootFiles: files.map((file) => ({ fileName: path.join(root, file) })),
      options: { allowJs: true, target: "esnext", module: "preserve", noEmit: true },
    });

    const hover = async (word: Word) => {
      const { result: facts } = await core.index.factsAt(word, options);
      if (facts) await core.annotations.list(signal, facts);
      return facts;
    };
    const references = ({ path: file, line, column }: Word) =>
      server.ask("references", { file: path.join(root, file), line, offset: column });
    for (let idle = false; !idle;) {
      idle = true;
      const listener = core.index.onProgress(() => (idle = false));
      await delay(2000);
      void listener.dispose();
    }

    const times = { first: [] as number[], ours: [] as number[], theirs: [] as number[] };
    for (const word of words) {
      await server.ask("updateOpen", { openFiles: [{ file: path.join(root, word.path) }] });
      times.first.push(await milliseconds(() => hover(word)));
      const [facts, found] = [await hover(word), await references(word)];
      if (!facts || !found?.refs.length) throw new Error(`No answer for ${word.text} at ${word.path}:${word.line}.`);
      const [ours, theirs] = await paired(
        rounds,
        () => hover(word),
        () => references(word),
      );
      times.ours.push(ours);
      times.theirs.push(theirs);
    }
    const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
    return [
      ratioRow(`${name}: a warm hover, median symbol`, median(times.ours), median(times.theirs), "ms", 0.1),
      ratioRow(`${name}: a warm hover, mean`, mean(times.ours), mean(times.theirs), "ms", 0.1),
      ratioRow(`${name}: a symbol's first hover, median`, median(times.first), median(times.theirs), "ms"),
    ];
  } finally {
    server.stop();
    await close();
  }
}

export default {
  title: "The hover",
  method: `All the data of a hover (callers, callees, impact, links across languages, git history and annotations) against the TypeScript server's find-references for the same symbol. Both are asked as the editor asks them, and both have answered for the symbol before: the hover's facts then come from the editor's memory, after a look at the files that they name, and the server answers again from its process. The symbols are the targets of ${sampleSize} calls, evenly spaced through each project, less any that is anonymous; each time is the median of ${rounds} turns. The row for a first hover compares an answer that is not cached yet with the server's warm one.`,
  run: async () => ({ rows: [...(await measure("rxjs")), ...(await measure("zod"))] }),
} satisfies Benchmark;
