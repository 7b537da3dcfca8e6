import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { randomUUID } from "node:crypto";
import { appendFileSync, cpSync, mkdirSync, writeFileSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { entryScript } from "../src/base/assets";
import { median, milliseconds, ratioRow, type Benchmark, type Row } from "./support/benchmark";
import { measure, type Contender } from "./support/contenders";
import { corpus } from "./support/corpora";
import { installPeer } from "./support/peer";

const coldRuns = 7;
const rounds = 100;
const earlyRounds = 10;

/** Files of several sizes, each with a function that it can call. */
const saves = [
  ["django/shortcuts.py", "resolve_url"],
  ["django/utils/text.py", "camel_case_to_spaces"],
  ["django/db/models/query.py", "normalize_prefetch_lookups"],
  ["django/forms/models.py", "fields_for_model"],
  ["django/contrib/admin/utils.py", "flatten_fieldsets"],
] as const;

/** Functions with a name that is theirs alone, with few callers and with many. */
const symbols = `resolve_url import_string force_bytes mark_safe format_html make_hashable conditional_escape
  get_random_string constant_time_compare salted_hmac patch_vary_headers iri_to_uri model_to_dict
  make_password get_user_model get_current_site is_iterable parse_datetime sanitize_separators flatatt
  truncate_name split_identifier get_resolver func_supports_parameter module_has_submodule
  get_default_timezone`.split(/\s+/);

function megabytesIn(folder: string) {
  const sizes = readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (name) => statSync(path.join(folder, name)).size,
  );
  return sizes.reduce((a, b) => a + b) / 2 ** 20;
}

async function cold(ours: Contender, peer: Contender, peersNode: string): Promise<Row[]> {
  const runs: Awaited<ReturnType<typeof measure>>[][] = [[], [], [], []];
  for (let run = 0; run < coldRuns; run++) {
    for (const [at, contender] of [ours, peer].entries()) {
      rmSync(contender.store, { recursive: true, force: true });
      runs[at]!.push(await measure([contender.script, ...contender.index], contender));
    }
    runs[2]!.push(await measure([path.join(import.meta.dirname, "support", "bare-parse.mjs")], ours));
    rmSync(ours.store, { recursive: true, force: true });
    runs[3]!.push(await measure([ours.script, ...ours.index], ours, peersNode));
  }
  const of = (at: number, key: "wall" | "cpu" | "memory") => median(runs[at]!.map((run) => run[key]));
  const oneOff = async (args: string[], contender: Contender) => {
    const times = [];
    for (let run = 0; run < 5; run++) times.push((await measure([contender.script, ...args], contender)).wall * 1000);
    return median(times);
  };
  return [
    ratioRow("Cold index, wall time", of(0, "wall"), of(1, "wall"), "s", 0.35),
    ratioRow("Cold index, processor time", of(0, "cpu"), of(1, "cpu"), "s"),
    ratioRow("Peak memory", of(0, "memory"), of(1, "memory"), "MB", 1),
    ratioRow("Index size", megabytesIn(ours.store), megabytesIn(peer.store), "MB", 1),
    ratioRow("Cold index, wall time, both on the peer's Node", of(3, "wall"), of(1, "wall"), "s"),
    ratioRow("Cold index, wall time, against bare parsing", of(0, "wall"), of(2, "wall"), "s"),
    ratioRow("Cold index, processor time, against bare parsing", of(0, "cpu"), of(2, "cpu"), "s"),
    ratioRow(
      "One command that finds a symbol",
      await oneOff(["call", "find_symbol", '{"symbol":"resolve_url"}'], ours),
      await oneOff(["query", "resolve_url"], peer),
      "ms",
    ),
  ];
}

/** A contender's running MCP server. */
async function connect(contender: Contender, node: string) {
  const client = new Client({ name: "bench", version: "1" });
  const env = contender.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({
      command: node,
      args: [contender.script, ...contender.serve],
      cwd: contender.folder,
      env,
      stderr: "ignore",
    }),
  );
  const callers = async (symbol: string) => {
    const { content, isError } = await client.callTool(contender.callers(symbol));
    if (isError) throw new Error(JSON.stringify(content));
    return JSON.stringify(content);
  };
  const save = async ([file, callee]: (typeof saves)[number], name: string) => {
    await sleep(300);
    return milliseconds(async () => {
      appendFileSync(path.join(contender.folder, file), `\n\ndef ${name}(value):\n    return ${callee}(value)\n`);
      for (const end = Date.now() + 60_000; !(await callers(callee)).includes(name); await sleep(10)) {
        if (Date.now() > end) throw new Error(`${name} never showed among the callers of ${callee}.`);
      }
    });
  };
  return { callers, save, close: () => client.close() };
}

/** The two take turns, so that a machine whose speed drifts slows both alike. */
async function warm(contenders: Contender[], node = process.execPath): Promise<Row[]> {
  const servers = await Promise.all(
    contenders.map((contender, at) => connect(contender, at ? process.execPath : node)),
  );
  const queries: number[][] = [[], []];
  const saved: number[][] = [[], []];
  try {
    for (const server of servers) await server.callers("get_object_or_404");
    await sleep(4000);
    for (let round = 0; round < rounds; round++) {
      for (const [at, server] of servers.entries())
        for (const symbol of symbols) queries[at]!.push(await milliseconds(() => server.callers(symbol)));
    }
    for (const server of servers) await server.save(saves[0], `warming_${randomUUID().slice(0, 8)}`);
    for (let run = 0; run < 2 * saves.length; run++) {
      for (const [at, server] of servers.entries())
        saved[at]!.push(await server.save(saves[run % saves.length]!, `added_${randomUUID().slice(0, 8)}`));
    }
    const within = (from: number, to: number) =>
      queries.map((times) => median(times.slice(from * symbols.length, to * symbols.length))) as [number, number];
    return [
      ratioRow("From a saved file to a right answer", median(saved[0]!), median(saved[1]!), "ms", 0.2),
      ratioRow("Callers of a symbol, warm", ...within(rounds / 2, rounds), "ms", 1),
      ratioRow("Callers of a symbol, on a server that has just started", ...within(0, earlyRounds), "ms", 1),
    ];
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
}

export default {
  title: "Indexing speed",
  method: `CodeBuddy beside @colbymchenry/codegraph 1.6.1, each on its own copy of Django 5.2.9 (883 files, 158,205 lines).

- **Cold** is \`codebuddy index --no-embeddings\` and \`codegraph init -y\` from no index, start-up included: the median of ${coldRuns} runs in turn. Memory is the sum of each process's peak. CodeBuddy's figures are for the graph; what search and analysis derive later is not in them.
- **Node.** The peer runs on the official Node 24 that it ships. CodeBuddy runs on the Node named below, and every target is judged on that; three rows show it on the peer's. Those for callers are measured second, by a client that is warm by then, which favours the larger answers. The Node 22 that the scripts install, from conda-forge, is built without a start-up snapshot, which each process and worker pays for, and no Node 22 has V8's quick optimising compiler.
- **Bare parsing** reads and parses the same files on two threads with the same grammar, and does nothing with the trees.
- **Save** and **callers** go to each product's running MCP server over stdio, with embeddings off, in turn. A save appends a function that calls an existing one, and the clock runs until it is listed among that one's callers. The peer's watcher is set to its shortest delay, 100 ms; its default is 2 s. Callers are the direct ones, at most 20 shown, of ${symbols.length} functions, asked in ${rounds} rounds with no cache of answers. One has no caller, and the text search behind that answer is remembered until a file changes. Warm is the median of the second half. Just started is that of the first ${earlyRounds} rounds, while the JavaScript engine is still compiling. CodeBuddy's server runs in the index process; a query from the editor's chat crosses one more process, and is not measured here.`,
  async run() {
    const [django, installed] = [await corpus("django"), await installPeer()];
    const scratch = mkdtempSync(path.join(os.tmpdir(), "codebuddy-bench-"));
    const copy = (name: string) => (
      cpSync(django, path.join(scratch, name), { recursive: true }),
      path.join(scratch, name)
    );
    mkdirSync(path.join(scratch, "home"));
    const unlimited = { "codebuddy.rateLimit.perMinute": 10_000, "codebuddy.rateLimit.perToolPerMinute": 10_000 };
    writeFileSync(path.join(scratch, "home", "settings.json"), JSON.stringify(unlimited));
    const ours: Contender = {
      folder: copy("ours"),
      script: entryScript("cli"),
      env: { ...process.env, CODEBUDDY_HOME: path.join(scratch, "home"), CODEBUDDY_EMBEDDINGS: "off" },
      index: ["index", "--no-embeddings"],
      store: path.join(scratch, "home", "projects"),
      serve: ["mcp"],
      callers: (symbol) => ({
        name: "trace_path",
        arguments: { function_name: symbol, direction: "inbound", depth: 1, limit: 20 },
      }),
    };
    const peer: Contender = {
      folder: copy("peer"),
      script: installed.script,
      env: { ...installed.env, CODEGRAPH_MCP_TOOLS: "callers", CODEGRAPH_WATCH_DEBOUNCE_MS: "100" },
      index: ["init", "-y"],
      store: path.join(scratch, "peer", ".codegraph"),
      serve: ["serve", "--mcp"],
      callers: (symbol) => ({ name: "codegraph_callers", arguments: { symbol, limit: 20 } }),
    };
    try {
      const rows = await cold(ours, peer, installed.node);
      // What search and analysis derive is done first, so that the warm figures are not those of a first build.
      await measure([ours.script, "index"], ours);
      rows.splice(4, 0, ...(await warm([ours, peer])));
      for (const { measure, ours: own, baseline, ratio } of (await warm([ours, peer], installed.node)).slice(1))
        rows.splice(-3, 0, { measure: `${measure}, both on the peer's Node`, ours: own, baseline, ratio });
      return { rows };
    } finally {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    }
  },
} satisfies Benchmark;
