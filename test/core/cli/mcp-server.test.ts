/** @module-tag integration */
import { readFileSync } from "node:fs";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { graphFileIn, indexFolderOf } from "../../../src/index/graph/store/location";
import { auditRecords, openCore, runCli, testEnvironment } from "../../support/core";
import { initRepository, tempFolder } from "../../support/folders";

const files = {
  "src/price.ts":
    "/** Adds up. */\nexport function total(items: number[]) {\n  return items.reduce((a, b) => a + b, 0);\n}\n",
  "src/cart.ts": 'import { total } from "./price";\nexport function checkout() {\n  return total([1]);\n}\n',
};

async function connect(command: string, args: string[], home: string, mode: "legacy" | "auto" = "legacy") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(
    new StdioClientTransport({ command, args, env: testEnvironment(home) as Record<string, string>, stderr: "ignore" }),
  );
  onTestFinished(() => client.close());
  return client;
}

const cliScript = path.join(import.meta.dirname, "../../../dist/cli.js");
const serve = (root: string, home: string, ...flags: string[]) =>
  connect(process.execPath, [cliScript, "mcp", "--workspace", root, ...flags], home);

test("every served tool answers the official client within its output schema, with progress and an audit record", async () => {
  const root = initRepository(tempFolder(files));
  const client = await serve(root, tempFolder());
  const { tools } = await client.listTools();
  const progress: unknown[] = [];
  await client.callTool({ name: "index_codebase" }, { onprogress: (step) => progress.push(step.message) });
  expect(progress).not.toEqual([]);

  const given: Record<string, object> = {
    ...Object.fromEntries(["find_symbol", "impact", "cross_language"].map((name) => [name, { symbol: "total" }])),
    ...Object.fromEntries(
      ["search_code", "search_vector_db", "ask_codebase"].map((name) => [name, { query: "total" }]),
    ),
    trace_path: { function_name: "total" },
    query_graph: { query: "MATCH (f:Function) RETURN f.name" },
    find_cycles: { scope: "file" },
    ingest_traces: { traces: [{ caller: "checkout", callee: "total", count: 1 }] },
    find_similar: { positiveCode: "items.reduce()" },
    rank_chunks: { rerank: "recent" },
    analyze_code: { mode: "callers", target: "total" },
    generate_docs: { mode: "symbol", target: "total" },
    plan_migration: { symbolName: "total", targetLanguage: "python" },
    check_index_coverage: { paths: ["src/cart.ts"] },
    annotate: { symbol: "total", body: "Mind the rounding." },
    create_collection: { collection: "notes" },
    add_documents: { collection: "notes", documents: [{ text: "A note" }] },
  };
  const names = tools.map(({ name }) => name);
  // The client itself checks each result against the tool's output schema.
  for (const name of new Set([...Object.keys(given), ...names])) {
    const { isError, content } = await client.callTool({
      name,
      arguments: { ...(given[name] ?? (name === "get_collection_info" ? { collection: "notes" } : {})) },
    });
    expect({ name, isError, content }).toMatchObject({ isError: false });
  }
  expect(tools.filter(({ outputSchema }) => !outputSchema?.properties).map(({ name }) => name)).toEqual([]);
  expect(names.filter((name) => /edit|terminal|clear_index|delete_|register_/.test(name))).toEqual([]);
  expect(tools.find(({ name }) => name === "impact")?.annotations?.readOnlyHint).toBe(true);
  expect(tools.find(({ name }) => name === "annotate")?.annotations?.readOnlyHint).toBe(false);
  expect(await client.callTool({ name: "run_terminal_command", arguments: { command: "echo a" } })).toMatchObject({
    isError: true,
  });
  expect(auditRecords(root).at(-1)).toMatchObject({ agent: "mcp", tool: "run_terminal_command", outcome: "denied" });
});

test("with --allow-edits it edits, but not files that run by themselves, and shares its index with the command line", async () => {
  const place = { root: tempFolder(files), home: tempFolder() };
  const client = await serve(place.root, place.home, "--allow-edits");
  await client.listTools();
  const write = (filePath: string, content: string) =>
    client.callTool({ name: "edit_file", arguments: { filePath, mode: "overwrite", content } });
  expect(
    (await write("src/new.ts", 'import { total } from "./price";\nexport const refund = () => total([]);\n')).isError,
  ).toBe(false);
  expect(JSON.stringify(await write(".vscode/tasks.json", "{}"))).toContain("cannot be given through MCP");
  expect(
    JSON.stringify(await client.callTool({ name: "trace_path", arguments: { function_name: "total" } })),
  ).toContain("refund");
  expect((await runCli(["call", "trace_path", '{"function_name":"total"}'], place)).stdout).toContain("refund");
});

test("--setup adds a server that works to a client's file, and keeps the rest of it", async () => {
  const place = {
    root: tempFolder({ ...files, ".mcp.json": '{\n  // mine\n  "mcpServers": {}\n}\n' }),
    home: tempFolder(),
  };
  expect((await runCli(["mcp", "--setup", "claude-code"], place)).code).toBe(0);
  const text = readFileSync(path.join(place.root, ".mcp.json"), "utf8");
  const { command, args } = JSON.parse(text.replace("// mine", "")).mcpServers.codebuddy;
  expect(text).toContain("// mine");
  expect(
    (await (await connect(command, args, place.home, "auto")).listTools()).tools.map(({ name }) => name),
  ).toContain("find_symbol");
  const { core } = await openCore({ ...place, trustWorkspace: true });
  await core.mcp.startAll();
  expect(core.mcp.status.servers).toEqual([]);
});

const isRunning = (pid: number) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

/** The process that serves, which is the one that indexes. */
const servingPid = async (client: Client) =>
  ((await client.callTool({ name: "index_status" })).structuredContent as { pid: number }).pid;

test.each(["legacy", "auto"] as const)(
  "a crash answers the open call with its cause, and the same connection (%s) goes on, but not without end",
  async (mode) => {
    const [root, home] = [tempFolder(files), tempFolder()];
    const client = await connect(process.execPath, [cliScript, "mcp", "--workspace", root], home, mode);
    const closed = new Promise((resolve) => (client.onclose = () => resolve("closed")));
    const crashDuringACall = async () => {
      const pid = await servingPid(client);
      // While another writer holds the graph, the call cannot end by itself.
      const other = new DatabaseSync(graphFileIn(indexFolderOf(home, root)), { timeout: 30_000 });
      other.exec("BEGIN IMMEDIATE");
      const onprogress = () => isRunning(pid) && process.kill(pid, "SIGKILL");
      return client
        .callTool({ name: "index_codebase", arguments: { forceReindex: true } }, { onprogress })
        .finally(() => other.close());
    };

    for (let crash = 0; crash < 2; crash++) {
      await expect(crashDuringACall()).rejects.toThrow(/The index process stopped .* started again/);
      const answer = await client.callTool({ name: "trace_path", arguments: { function_name: "total" } });
      expect(answer.structuredContent).toMatchObject({ callers: [{ symbolId: "checkout" }] });
    }
    await expect(crashDuringACall()).rejects.toThrow("stopped 3 times");
    expect(await closed).toBe("closed");
  },
);

test("the server ends with its keeper, and a folder that is not there is refused once", async () => {
  const client = await serve(tempFolder(files), tempFolder());
  const pid = await servingPid(client);
  process.kill((client.transport as StdioClientTransport).pid!, "SIGKILL");
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);

  const { code, stderr } = await runCli(["mcp", "--workspace", "nowhere"], { root: tempFolder(), home: tempFolder() });
  expect({ code, refusals: stderr.match(/is not a folder/g)?.length }).toEqual({ code: 1, refusals: 1 });
});
