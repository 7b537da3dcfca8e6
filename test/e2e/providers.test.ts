// The main job on a published package, against each large provider's strict stand-in, from behind a company's proxy.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { providerNamed } from "../../src/agent/models/providers";
import { git, writeFiles } from "../support/folders";
import { call, type Reply } from "../support/model-server";
import { startProxy } from "../support/proxy";
import { answered, button, eventually, freshChat, useChat } from "./support/chat";

const published = path.dirname(createRequire(import.meta.url).resolve("fast-content-type-parse"));
const original = (file: string) => readFileSync(path.join(published, file), "utf8");
const [right, wrong] = ["key = match[1].toLowerCase()", "key = match[1]"];
const files = {
  "package.json": original("package.json"),
  "test/index.test.js": original("test/index.test.js"),
  "index.js": original("index.js").replace(right, wrong),
};
const line = `    ${wrong}\n    value = match[2]`;
const mended = line.replace(wrong, right);

const habits: Record<string, { run: Reply; look: Reply; edit: Reply }> = {
  anthropic: {
    run: call("Bash", { command: "node --test", description: "Run the tests" }),
    look: {
      calls: [
        { name: "Grep", args: { pattern: "toLowerCase", path: "index.js" } },
        { name: "Read", args: { file_path: "index.js" } },
      ],
    },
    edit: call("Edit", { file_path: "index.js", old_string: line, new_string: mended }),
  },
  openai: {
    run: call("shell_command", { command: "node --test" }),
    look: call("read_file", { file_path: "index.js" }),
    edit: call("apply_patch", {
      input: `*** Begin Patch\n*** Update File: index.js\n@@ function parse (header) {\n-    ${wrong}\n+    ${right}\n*** End Patch`,
    }),
  },
  google: {
    run: call("run_shell_command", { command: "node --test" }),
    look: call("read_file", { file_path: "index.js" }),
    edit: call("replace", { file_path: "index.js", old_string: line, new_string: mended }),
  },
};

let proxy: Awaited<ReturnType<typeof startProxy>>;
afterAll(() => proxy?.close());
const shared = useChat(async (model) => {
  proxy = await startProxy(model.origin);
  const address = (id: string) => model.baseUrl(id).replace(model.origin, `http://${id}.test`);
  return {
    files,
    git: true,
    settings: { "http.proxy": proxy.url },
    codebuddy: {
      "model.provider": "anthropic",
      "model.baseUrls": Object.fromEntries(Object.keys(habits).map((id) => [id, address(id)])),
    },
    env: { ANTHROPIC_API_KEY: "sample", OPENAI_API_KEY: "sample", GEMINI_API_KEY: "sample" },
  };
});

test.each([
  ["anthropic", "anthropic", { output_config: { effort: "high" } }],
  ["openai", "responses", { reasoning: { effort: "high" } }],
  ["google", "google", { generationConfig: { thinkingConfig: { thinkingLevel: "HIGH" } } }],
])("the default model of %s fixes a failing test under review", async (provider, format, effort) => {
  const { editor, model } = shared;
  const { run, look, edit } = habits[provider]!;
  const name = providerNamed(provider).defaultModel!;
  writeFiles(editor.folder, files);
  await freshChat(editor);
  await button(editor, /^Model:/).click();
  await editor.pick(name);
  await button(editor, `Model: ${name}`).waitFor();
  const picker = editor.sidebar.getByLabel("Reasoning effort");
  await picker.selectOption("high");
  await eventually(async () => expect(await picker.inputValue()).toBe("high"));

  const earlier = model.requests.length;
  const steps = [run, look, call("load_tools", { groups: ["git"] }), edit, run, { text: "All the tests pass." }];
  model.play(steps.map((step) => ({ reasoning: "Let me think.", ...step })));
  await editor.send("A test fails. Fix it.");
  await editor.approve();
  const accept = button(editor, /^Accept( all)?$/).first();
  await accept.waitFor();
  expect(editor.read("index.js")).toBe(files["index.js"]);
  await accept.click();
  await editor.approve();
  await answered(editor, "All the tests pass.");

  const requests = model.requests.slice(earlier);
  expect(model.refusals).toEqual([]);
  expect(requests).toMatchObject(steps.map(() => ({ format, model: name })));
  expect(requests[0]!.body).toMatchObject(effort);
  expect(requests[1]!.lastResult).toMatch(/fail [1-9]/);
  expect(requests.at(-1)!.lastResult).toMatch(/fail 0/);
  expect(editor.read("index.js")).toBe(original("index.js"));
  expect(spawnSync(process.execPath, ["--test"], { cwd: editor.folder }).status).toBe(0);
  expect(git(editor.folder, "status", "--porcelain")).toBe(" M index.js\n");
  expect(proxy.hosts()).toContain(`${provider}.test`);
});
