import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { createCore } from "../src/app/create-core";
import { ripgrepPath } from "../src/base/ripgrep";
import { createHeadlessHost } from "../src/cli/headless-host";
import type { SearchMode } from "../src/index/search/request";
import { stopWords, wordsOf } from "../src/index/search/chunks/words";
import { embeddingModel } from "../src/index/search/settings";
import { realModelFolder } from "../test/support/embedding-model";
import { never as signal } from "./search/project";
import { docQueries, sample, strippedCorpus } from "./search/queries";
import { benchFolder, figure, median, milliseconds, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { corpus } from "./support/corpora";

const sampledQueries = 60;

async function openCore(root: string, home: string, embeddings: "local" | "off") {
  const env = { ...process.env, CODEBUDDY_HOME: home, CODEBUDDY_EMBEDDINGS: embeddings };
  const host = createHeadlessHost({ workspace: root, trustWorkspace: false, env });
  await host.settings.set(embeddingModel, await realModelFolder());
  const core = await createCore(host);
  const search = (query: string, mode: SearchMode) =>
    core.index.call("searchChunks", { subject: { kind: "query", query, mode }, limit: 10, offset: 0 }, { signal });
  return { core, index: core.index, search };
}

async function inNewHome<T>(work: (home: string) => Promise<T>) {
  const home = mkdtempSync(path.join(os.tmpdir(), "codebuddy-bench-"));
  return work(home).finally(() => rmSync(home, { recursive: true, force: true }));
}

async function lexicalReadiness(): Promise<Row> {
  const runs: { graph: number; ready: number }[] = [];
  for (let run = 0; run < 9; run++) {
    await inNewHome(async (home) => {
      const { core, index, search } = await openCore(await corpus("django"), home, "off");
      const graph = await milliseconds(() => index.call("reindex", { waitFor: "graph" }, { signal }));
      runs.push({ graph, ready: graph + (await milliseconds(() => search("validate a password", "lexical"))) });
      await core.dispose();
    });
  }
  const { graph, ready } = runs.sort((a, b) => a.ready / a.graph - b.ready / b.graph)[4]!;
  return ratioRow("First lexical answer on Django, against building its graph", ready, graph, "ms", 1.3);
}

async function warmQueries(): Promise<Row[]> {
  const [root, home] = [await strippedCorpus("django"), benchFolder("search-home")];
  const queries = sample(await docQueries("django", home), sampledQueries).map(({ text }) => text);
  const { core, index, search } = await openCore(root, home, "local");
  await index.clear(root, signal);
  await index.start(signal);
  await index.call("reindex", { waitFor: "embeddings" }, { signal });
  const rg = await ripgrepPath();
  const stopwatch = fork(path.join(import.meta.dirname, "search", "stopwatch.mjs"), { execArgv: [] });
  const grep = async (words: string[]): Promise<number> => {
    stopwatch.send({ program: rg, args: ["-n", "-i", ...words.flatMap((word) => ["-e", word]), "."], cwd: root });
    const [{ status, elapsed }] = await once(stopwatch, "message");
    if (status !== 0 && status !== 1) throw new Error(`ripgrep ended with ${status}.`);
    return elapsed;
  };
  for (const { text } of sample(await docQueries("flask", home), 30)) await search(text, "hybrid");
  const times = { ours: [] as number[], anyWord: [] as number[], oneWord: [] as number[] };
  for (const query of queries) {
    const words = [...new Set(wordsOf(query))].filter((word) => !stopWords.has(word));
    times.ours.push(
      await milliseconds(async () => {
        const { mode, notes } = (await search(query, "hybrid")).result;
        if (mode !== "hybrid" || notes.length) throw new Error(`The search fell short: ${notes}`);
      }),
    );
    times.anyWord.push(await grep(words));
    times.oneWord.push(await grep(words.toSorted((a, b) => b.length - a.length).slice(0, 1)));
  }
  stopwatch.disconnect();
  const status = os.platform() === "linux" ? readFileSync(`/proc/${index.pid}/status`, "utf8") : "";
  const peak = Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024;
  await core.dispose();
  const ours = median(times.ours);
  return [
    ratioRow("Warm hybrid query, against ripgrep for its longest word", ours, median(times.oneWord), "ms", 1),
    ratioRow("Warm hybrid query, against ripgrep for any of its words", ours, median(times.anyWord), "ms", 1),
    peak
      ? {
          measure: "Peak memory of the index process",
          ours: figure(peak, "MB"),
          target: "< 1,000 MB",
          met: peak < 1000,
        }
      : { measure: "Peak memory of the index process", ours: "measured on Linux only" },
  ];
}

export default {
  title: "Search speed",
  method: `
All on Django, with the default model.

- **First lexical answer:** from an empty data folder, the time to build the graph and then answer one query, against the
  graph alone. It is the middle run of nine.
- **Warm query:** the median of ${sampledQueries} docstring sentences, each asked once, through the index process while it
  watches the files, as in the editor. Ripgrep is started for each query, from a small process, over the same tree.
- **Memory:** the index process's peak through a whole index with every stage, and those queries.

The last two use the copy of Django without docstrings that the quality benchmark makes. Its vectors are computed on the
first run of either benchmark, and come from the cache after that.`,
  run: async () => ({ rows: [await lexicalReadiness(), ...(await warmQueries())] }),
} satisfies Benchmark;
