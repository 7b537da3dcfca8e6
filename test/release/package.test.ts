import { execFile } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packTarball, packVsix } from "../../scripts/package/archives";
import { hostTarget, type Target } from "../../scripts/package/targets";
import { languages } from "../../src/languages/registry";
import { testEnvironment, writeSettings } from "../support/core";
import { realModelFolder } from "../support/embedding-model";
import { initRepository, makeFolder, removeFolder, tempFolder } from "../support/folders";
import { call, startModelServer, type ModelServer } from "../support/model-server";
import { cartProject, cartScript, cartTask } from "../e2e/support/cart";
import { answered, button, eventually } from "../e2e/support/chat";
import { copyCheckout } from "./checkout";
import { openEditor, type Editor } from "../e2e/support/editor";

const run = promisify(execFile);
const target = hostTarget as Target;
const scratch = makeFolder();
const project = {
  ...cartProject,
  "src/passwords.py": `import hashlib\n\ndef hash_password(password, salt):\n    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 100000)\n`,
};
/** It shares no word with the code that it is to find. */
const byMeaning = { query: "encrypt login credentials", limit: 1 };
let model: ModelServer;

beforeAll(async () => {
  model = await startModelServer();
});

afterAll(async () => {
  await model?.close();
  removeFolder(scratch);
});

describe("the VSIX, in a clean VS Code", () => {
  let editor: Editor;

  beforeAll(async () => {
    const codebuddy = { ...model.settings(), "search.embeddings.model": await realModelFolder() };
    const vsix = await packVsix(target, scratch);
    editor = await openEditor({ vsix, files: project, git: true, codebuddy, env: { CODEBUDDY_EMBEDDINGS: "local" } });
  });
  afterAll(() => editor?.close());

  test("holds one platform's binaries, and the notices of what is bundled", () => {
    const [installed] = globSync("**/codebuddy.codebuddy-*/dist", { cwd: path.dirname(editor.home) });
    const dist = path.join(editor.home, "..", installed!);
    const binaries = globSync("node_modules/**/*.node", { cwd: dist }).map((file) => file.replaceAll(path.sep, "-"));
    expect(binaries.filter((file) => !file.includes(target))).toEqual([]);
    expect(binaries.join()).toMatch(/(?=.*onnxruntime)(?=.*lancedb)/);
    const notices = readFileSync(path.join(dist, "THIRD-PARTY-NOTICES.txt"), "utf8");
    for (const name of [
      "mermaid",
      "react",
      "@vscode/codicons",
      "deepagents",
      "onnxruntime-node",
      "@vscode/tree-sitter-wasm",
    ])
      expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
  });

  test("takes a task to a reviewed edit and a passing test", async () => {
    model.play(cartScript);
    await editor.openSidebar();
    await editor.send(cartTask);
    await button(editor, /^Accept( all)?$/)
      .first()
      .click();
    await editor.approve();
    await answered(editor, "Both tests pass");
    expect(editor.read("src/cart.js")).toContain("discount / 100");
    expect(model.requests.at(-1)!.results).toEqual([
      expect.stringContaining("cart.test.js"),
      expect.stringContaining("subtotal"),
      expect.stringContaining("percent"),
      expect.stringContaining("cart.js"),
      expect.stringMatching(/pass 2/),
    ]);
  });

  test("shows a function's callers in its hover", async () => {
    await editor.openFile("src/cart.js", 2);
    const code = editor.page.locator(".editor-instance .monaco-editor .view-lines").first();
    // A hover that is not ready in time is left out, so it is asked for until it comes.
    await eventually(async () => {
      await editor.page.mouse.move(0, 0);
      await editor.page.keyboard.press("Escape");
      await code.getByText("subtotal", { exact: true }).first().hover({ timeout: 5000 });
      await editor.page
        .locator(".monaco-hover:visible")
        .filter({ hasText: "1 caller: total" })
        .waitFor({ timeout: 3000 });
    });
  });

  test("searches by meaning", async () => {
    await editor.command("CodeBuddy: Search by Meaning");
    const input = editor.page.getByPlaceholder("Describe what the code does");
    const first = editor.page.locator('.quick-input-list .monaco-list-row[data-index="0"]');
    // The first answer may come before the vectors do, so the query is typed until it is understood.
    let spaces = "";
    await eventually(async () => {
      await input.fill(byMeaning.query + (spaces += " "));
      await first.getByText("hash_password").first().waitFor({ timeout: 5000 });
    });
  });
});

/** A repository that holds the checkout as it is now. */
function gitUrl() {
  return `git+${pathToFileURL(initRepository(copyCheckout(path.join(scratch, "repository"))))}`;
}

/** `npm install --global`, with install scripts on and none of this repository's own npm settings. */
async function install(source: string) {
  const prefix = tempFolder();
  const own = /^(npm_(command|lifecycle|package|config_(onnx|local_prefix))|NODE_ENV$|NODE_PATH$)/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !own.test(name)));
  const flags = ["--global", `--prefix=${prefix}`, "--ignore-scripts=false", "--prefer-offline", "--no-audit"];
  await run("npm", ["install", ...flags, source], { cwd: prefix, env });
  return path.join(prefix, "bin", "codebuddy");
}

test.each([
  ["the tarball", () => packTarball(scratch, [target])],
  ["a git URL", gitUrl],
])("an install from %s gives a working command line", { timeout: 900_000 }, async (_name, source) => {
  const program = await install(await source());
  const everyLanguage = languages.map(({ extensions }) => [`sample${extensions[0]}`, "\n"]);
  const cwd = initRepository(
    tempFolder({ ...project, ...Object.fromEntries(everyLanguage), "Greeter.kt": "fun greet() = 1\n" }),
  );
  const home = tempFolder();
  writeSettings(home, { "search.embeddings.model": await realModelFolder() });
  const env = testEnvironment(home, { CODEBUDDY_EMBEDDINGS: "local", NODE_PATH: "" });
  const codebuddy = async (...args: string[]) => (await run(program, args, { cwd, env })).stdout;
  const ask = (tool: string, args: object) => codebuddy("call", tool, JSON.stringify(args));

  expect(await codebuddy("index")).not.toMatch(/missing|skipped|failed/i);
  expect(await ask("find_symbol", { symbol: "greet" })).toContain("Greeter.kt");
  expect(await ask("search_vector_db", byMeaning)).toContain("hash_password");
  model.play([
    call("ripgrep_search", { pattern: "pbkdf2" }),
    call("run_terminal_command", { command: "node -p 40+2" }),
    "Done.",
  ]);
  expect(await codebuddy("run", "Look around.", "--approval", "auto", ...model.flags())).toContain("Done.");
  expect(model.requests.at(-1)!.results).toEqual([
    expect.stringContaining("passwords.py"),
    expect.stringContaining("42"),
  ]);
});
