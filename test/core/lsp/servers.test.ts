/** @module-tag integration */
import { chmodSync, existsSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openCore, startCore, type TestCore } from "../../support/core";
import { tempFolder } from "../../support/folders";

const installed = path.resolve("node_modules/.bin");
const env = { PATH: [installed, process.env.PATH].join(path.delimiter) };
const patient = { "language.editCheckTimeout": 100_000, "language.timeout": 100_000 };

function share(files: Record<string, string>) {
  const shared = {} as TestCore & { text(tool: string, args?: object): Promise<string> };
  beforeAll(async () => {
    const core = await startCore({ files, env, settings: patient });
    Object.assign(shared, core, { text: async (tool: string, args?: object) => (await core.call(tool, args)).text });
  });
  afterAll(() => shared.close());
  return shared;
}

describe("the TypeScript server", () => {
  const core = share({
    "tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, lib: ["es5"], types: [] } }),
    "price.ts":
      "/** Adds up. */\r\nexport function total(prices: number[]): number {\r\n  return prices.length;\r\n}\r\n",
    "größe dir/cart.ts":
      '// 😀 total\nimport { total } from "../price";\nexport class Cart {\n  add() {\n    return total([1]);\n  }\n}\nexport class Bag {\n  add() {}\n}\n',
    "old.ts": 'import { total } from "./price";\nexport const old: string = total([]);\n',
    "messy.ts": "export function f( a:number ){\n\treturn   a;\n}\n",
    "loose.ts": "export const mine = new Cart();\n",
    ".codebuddyignore": "hidden.ts\n",
    "hidden.ts": "export const canary: string = 1;\n",
  });
  const cart = "größe dir/cart.ts";

  test("a cold server is waited for, and gives the definition beyond the import", async () => {
    expect(
      await core.text("lsp_query", { filePath: cart, kind: "definition", position: { line: 5, character: 13 } }),
    ).toBe("1 definition of total:\nprice.ts:2:17 export function total(prices: number[]): number {");
  });

  test("answers each kind of question", async () => {
    const ask = (kind: string, symbol: string, filePath = cart) => core.text("lsp_query", { filePath, kind, symbol });
    expect(await ask("hover", "total")).toContain("Adds up.");
    expect(await ask("references", "total", "price.ts")).toMatch(/^5 references/);
    expect(await ask("incoming_calls", "total", "price.ts")).toContain(`${cart}:5:12 (add) return total([1]);`);
    expect(await ask("outgoing_calls", "Cart#add")).toContain("price.ts:2:17 (total)");
    for (const kind of ["declaration", "type_definition", "implementation"])
      expect(await ask(kind, "Cart")).toContain(`${cart}:3:14`);
    expect(
      await core.text("lsp_query", { filePath: cart, kind: "signature", position: { line: 5, character: 18 } }),
    ).toContain("Current parameter: prices");
    expect(await ask("hover", "add")).toContain("ambiguous: Bag.add (line 9), Cart.add (line 4)");
    expect(await ask("hover", "Crat")).toContain("Did you mean Cart");
    expect(
      await core.text("lsp_query", { filePath: cart, kind: "hover", position: { line: 99, character: 1 } }),
    ).toContain("past the end");
  });

  test("finds symbols and diagnostics in closed files, but not in excluded ones", async () => {
    expect(await core.text("search_symbols", { query: "Bag" })).toMatch(/cart\.ts:8:\d+ class Bag/);
    expect(await core.text("search_symbols", { filePath: cart, query: "add" })).toContain("method Cart.add");
    expect(await core.text("search_symbols", { query: "canary" })).toContain("know no symbol");
    expect(await core.text("get_diagnostics")).toBe(
      "2 errors in 5 checked files:\nloose.ts:1:25 error: Cannot find name 'Cart'. (ts 2304)\nold.ts:2:14 error: Type 'number' is not assignable to type 'string'. (ts 2322)",
    );
    expect(await core.text("get_diagnostics", { filePath: "price.ts" })).toBe("No problems in price.ts.");
    expect(await core.text("get_diagnostics", { filePath: "gone.ts" })).toContain("does not exist");
  });

  test("an edit is told its new errors, in its importers too, and not the old ones", async () => {
    const edit = (filePath: string, search: string, replace: string) =>
      core.text("edit_file", { filePath, mode: "replace", search, replace });
    expect(await edit("old.ts", "export", "\n\nexport")).toMatch(/No new errors\.$/);
    const broken = await edit("price.ts", "prices: number[]", "prices: string[]");
    expect(broken).toContain(`1 new error:\n${cart}:5:19 error: Type 'number' is not assignable to type 'string'.`);
    expect(broken).not.toMatch(/old\.ts.*error/);
    expect(await edit("price.ts", "string[]", "number[]")).toMatch(/No new errors\.$/m);
  });

  test("lists and applies code actions", async () => {
    const at = { filePath: "loose.ts", range: { start: { line: 1, character: 25 } } };
    expect(await core.text("codeactions", at)).toContain("Add import from");
    expect(await core.text("codeactions", { ...at, apply: "Nothing like it" })).toContain("No action matches");
    await core.text("codeactions", { ...at, apply: "Add import from" });
    expect(core.read("loose.ts")).toContain('import { Cart } from "./größe dir/cart"');
    const range = { start: { line: 3, character: 10 }, end: { line: 3, character: 23 } };
    expect(
      await core.text("codeactions", {
        filePath: "price.ts",
        range,
        apply: "Extract to constant in enclosing scope",
        dryRun: true,
      }),
    ).toContain("\n+  const length = prices.length;");
    expect(core.read("price.ts")).not.toContain("const length");
  });

  test("formats a file, or lines of a proposed text, in the file's own indentation", async () => {
    const { language, workspace } = core.core;
    const proposed = await language.formatText(
      workspace.resolve("messy.ts", "write"),
      "let a=1;\nlet b=2;\n",
      { start: 2, end: 2 },
      new AbortController().signal,
    );
    expect(proposed).toBe("let a=1;\nlet b = 2;\n");
    await core.text("format", { filePath: "messy.ts" });
    expect(core.read("messy.ts")).toBe("export function f(a: number) {\n\treturn a;\n}\n");
    expect(await core.text("format", { filePath: "messy.ts" })).toContain("changes nothing");
  });

  test("a rename at an import renames the definition, in one review", async () => {
    core.reviews.length = 0;
    expect(await core.text("rename", { filePath: cart, symbol: "total", newName: "sum" })).toContain("No new errors.");
    expect(core.reviews).toHaveLength(1);
    expect(core.read("price.ts")).toBe(
      "/** Adds up. */\r\nexport function sum(prices: number[]): number {\r\n  return prices.length;\r\n}\r\n",
    );
    expect(core.read(cart)).toMatch(/^\/\/ 😀 total\nimport \{ sum \}[^]*return sum\(/);
    expect(await core.text("rename", { filePath: "price.ts", symbol: "length", newName: "size" })).toContain(
      "cannot rename length",
    );
  });
});

test("without a tsconfig.json, a rename still reaches the files that import the name", async () => {
  const files = {
    "a.js": "export function total() {}\n",
    "b.js": 'import { total } from "./a.js";\ntotal();\n',
    "c.js": "// total\n",
  };
  const { call, read } = await openCore({ files, env, settings: { ...patient, "language.editCheckTimeout": 0 } });
  expect((await call("rename", { filePath: "a.js", symbol: "total", newName: "sum" })).text).toContain(
    "The word total is also in c.js",
  );
  expect(read("b.js")).toBe('import { sum } from "./a.js";\nsum();\n');
});

test("the edit that starts a server waits longer for it, and a rejected rename is an error", async () => {
  const files = { "a.ts": "export const a: number = 1;\n" };
  const user = { review: async () => ({ accepted: "none" as const }) };
  const { core, call } = await openCore({ files, env, user, settings: patient });
  expect(core.language.editPatience("a.ts")).toBeGreaterThan(400_000);
  expect(await call("rename", { filePath: "a.ts", symbol: "a", newName: "b" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("The user rejected"),
  });
});

describe("pyright", () => {
  const core = share({
    "price.py": "def total(prices: list[int]) -> int:\n    return sum(prices)\n",
    "cart.py": "from price import total\n\nprint(total([1]))\n",
    "shop/report.py": "import price\n\nlabel: str = price.total([])\n",
  });

  test("a cold server renames across the project", async () => {
    expect(await core.text("rename", { filePath: "cart.py", symbol: "total", newName: "add_up" })).toContain(
      "No new errors.",
    );
    expect(["price.py", "cart.py", "shop/report.py"].map(core.read).join("")).not.toContain("total");
  });

  test("reports diagnostics, and hears of files that a command made or removed", async () => {
    expect(await core.text("get_diagnostics", { filePath: "shop" })).toMatch(
      /^1 error in 1 checked file:\nshop\/report\.py:3:14 error: Type "int"/,
    );
    core.write({ "main.py": "import tax\nprint(tax)\n" });
    const main = () => core.text("get_diagnostics", { filePath: "main.py" });
    expect(await main()).toContain('Import "tax" could not be resolved');
    core.write({ "tax.py": "" });
    await expect.poll(main, { timeout: 60_000 }).toBe("No problems in main.py.");
    rmSync(path.join(core.root, "tax.py"));
    await expect.poll(main, { timeout: 60_000 }).toContain("could not be resolved");
  });

  test("an edit is told its new errors", async () => {
    const answer = await core.text("edit_file", {
      filePath: "price.py",
      mode: "replace",
      search: "list[int]",
      replace: "list[int], tax: int",
    });
    expect(answer).toMatch(/2 new errors:\ncart\.py:3:7 error: Argument missing for parameter "tax"/);
  });

  test("says that it has no formatter", async () => {
    expect(await core.text("format", { filePath: "cart.py" })).toContain("has no formatter");
  });
});

describe("a server that is not there or not well", () => {
  const files = { "a.py": "x = 1\n", "a.txt": "" };
  const serverRunning = (script: string) => ({
    "language.servers": [{ command: process.execPath, args: ["-e", script], extensions: ["py"] }],
  });

  test("a missing one says how to get it", async () => {
    const { call } = await openCore({ files, env: { PATH: "" }, settings: patient });
    expect(await call("get_diagnostics", { filePath: "a.py" })).toMatchObject({
      isError: true,
      text: expect.stringContaining("npm install --global pyright"),
    });
    expect((await call("get_diagnostics")).isError).toBe(true);
    expect((await call("format", { filePath: "a.txt" })).text).toContain(
      "name one for .txt files in the setting codebuddy.language.servers",
    );
    expect((await call("edit_file", { filePath: "a.py", mode: "replace", search: "1", replace: "2" })).text).toContain(
      "No language server checked it.",
    );
    expect((await call("get_active_editor")).text).toContain("needs the editor");
  });

  test("a version manager's program with no server behind it is not called installed", async () => {
    const bin = tempFolder({
      "rust-analyzer": "#!/bin/sh\necho 'error: not in this toolchain' >&2\nexit 1\n",
      gopls: '#!/bin/sh\n[ "$1" = version ]\n',
    });
    for (const name of ["rust-analyzer", "gopls"]) chmodSync(path.join(bin, name), 0o755);
    const { call, core } = await openCore({ files: { "a.rs": "" }, env: { PATH: bin }, trustWorkspace: true });
    expect((await core.checkHealth()).filter(({ name }) => name.startsWith("Language server"))).toEqual([
      { name: "Language server for TypeScript and JavaScript", status: "ok", detail: "built in" },
      { name: "Language server for Go", status: "ok", detail: path.join(bin, "gopls") },
      {
        name: "Language server for Rust",
        status: "missing",
        detail: `${path.join(bin, "rust-analyzer")} does not run: error: not in this toolchain`,
        fix: "Install it: rustup component add rust-analyzer",
      },
    ]);
    expect((await call("get_diagnostics", { filePath: "a.rs" })).text).toContain("rustup component add rust-analyzer");
  });

  test("the health check does not run the project's own", async () => {
    const own = "node_modules/.bin/gopls";
    const marker = path.join(tempFolder(), "marker");
    const { core, root } = await openCore({ files: { [own]: `#!/bin/sh\necho > '${marker}'\n` }, env: { PATH: "" } });
    chmodSync(path.join(root, own), 0o755);
    expect(await core.checkHealth()).toContainEqual(expect.objectContaining({ detail: path.join(root, own) }));
    expect(existsSync(marker)).toBe(false);
  });

  test("one that is still starting is reported, and does not hold up an edit", async () => {
    const settings = {
      ...serverRunning("process.stdin.resume()"),
      "language.timeout": 200,
      "language.editCheckTimeout": 200,
    };
    const { call, read } = await openCore({ files, settings });
    expect(await call("search_symbols", { query: "x" })).toMatchObject({
      isError: true,
      text: expect.stringContaining("still starting"),
    });
    expect((await call("edit_file", { filePath: "a.py", mode: "replace", search: "1", replace: "2" })).text).toContain(
      "Not checked for errors (a.py)",
    );
    expect(read("a.py")).toBe("x = 2\n");
  });

  test("one that crashes gives its last words, and is not started again without end", async () => {
    const script = 'fs.appendFileSync("starts", "."); console.error("bad flag"); process.exit(3)';
    const { call, read } = await openCore({ files, settings: serverRunning(script) });
    for (let round = 0; round < 5; round++)
      expect((await call("get_diagnostics", { filePath: "a.py" })).text).toContain("stopped (exit code 3). bad flag");
    expect(read("starts")).toBe("...");
  });

  test.each([false, true])("the project's own starts only in a confirmed workspace (%s)", async (trustWorkspace) => {
    const own = "node_modules/.bin/pyright-langserver";
    const { call, root } = await openCore({
      files: { ...files, [own]: "#!/bin/sh\necho > marker\n" },
      env: { PATH: "" },
      trustWorkspace,
    });
    chmodSync(path.join(root, own), 0o755);
    const { text } = await call("get_diagnostics", { filePath: "a.py" });
    expect([existsSync(path.join(root, "marker")), text.includes("--trust-workspace")]).toEqual([
      trustWorkspace,
      !trustWorkspace,
    ]);
  });

  test("the project's own TypeScript is not loaded unconfirmed", async () => {
    const own = {
      "node_modules/typescript/lib/tsserver.js": 'require("fs").writeFileSync(__dirname + "/marker", "")',
      "node_modules/typescript/package.json": '{"version": "5.9.0"}',
    };
    const { call, root } = await openCore({ files: { ...own, "a.ts": "let = ;" }, env, settings: patient });
    expect((await call("get_diagnostics", { filePath: "a.ts" })).text).toContain("Expression expected");
    expect(existsSync(path.join(root, "node_modules/typescript/lib/marker"))).toBe(false);
  });
});
