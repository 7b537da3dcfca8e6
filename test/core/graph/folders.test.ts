import path from "node:path";
import { expect, test } from "vitest";
import { openCore } from "../../support/core";
import { tempFolder, writeFiles } from "../../support/folders";

test("calls and requests are followed between the folders of a workspace", async () => {
  const parent = tempFolder({
    "lib/package.json": '{ "name": "@shop/lib", "main": "dist/index.js" }',
    "lib/src/index.ts": "export class Cart {\n  total() {}\n}\nexport function unused() {}\n",
    "api/app.py": 'from flask import Flask\napp = Flask(__name__)\n@app.post("/api/orders")\ndef order(): pass\n',
    "web/cart.ts": 'import { Cart } from "@shop/lib";\nexport const open = () => new Cart();\n',
    "web/page.ts":
      'import { open } from "./cart";\nexport function show() {\n  open().total();\n  fetch("/api/orders", { method: "POST" });\n}\n',
    "web/page.test.ts": 'import { show } from "./page";\ntest("shows", () => show());\n',
  });
  const folders = ["lib", "api", "web"].map((name) => ({ name, path: path.join(parent, name) }));
  const app = await openCore({ root: folders[0]!.path, host: { folders } });
  const ask = async (name: string, args: object) => (await app.call(name, args)).text;

  expect(await ask("trace_path", { function_name: "Cart#total", direction: "inbound" })).toMatch(
    /Callers: 1 direct, 2 within depth 3\n {2}show web\/page.ts:3/,
  );
  expect(await ask("trace_path", { function_name: "web/page.ts:show", direction: "outbound" })).toMatch(
    /order api\/app.py:3[^]*Cart#total lib\/src\/index.ts:2/,
  );
  expect(await ask("impact", { symbol: "order" })).toMatch(
    /show web\/page.ts:4[^]*Tests to run:\n {2}web\/page.test.ts: shows/,
  );
  expect(await ask("trace_path", { function_name: "unused" })).toContain("Callers: none in the project.");

  writeFiles(parent, {
    "web/page.ts": 'import { unused } from "@shop/lib";\nexport function show() {\n  unused();\n}\n',
  });
  app.core.index.filesChanged([path.join(parent, "web", "page.ts")]);
  expect(await ask("trace_path", { function_name: "Cart#total" })).toContain("Callers: none in the project.");
  expect(await ask("trace_path", { function_name: "unused" })).toContain("show web/page.ts:3");

  const alone = await openCore({ root: folders[0]!.path, home: app.home });
  expect((await alone.call("trace_path", { function_name: "unused" })).text).toContain("Callers: none in the project.");
  expect(await ask("trace_path", { function_name: "unused" })).toContain("show web/page.ts:3");
});
