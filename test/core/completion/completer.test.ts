import path from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Completer } from "../../../src/agent/completion/completer";
import { gapAt, trimAnswer } from "../../../src/agent/completion/gap";
import { openCore, type CoreOptions } from "../../support/core";
import { startFillInServer } from "../../support/providers/fill-in";

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

async function open(model: string, options: CoreOptions = {}) {
  const server = await startFillInServer(() => "total(cart, 2);");
  const settings = {
    "completion.model": model,
    "model.baseUrls": server.baseUrls,
    "search.embeddings.provider": "off",
  };
  const env = { MISTRAL_API_KEY: "right-key", DEEPSEEK_API_KEY: "right-key" };
  const opened = await openCore({ settings, env, ...options });
  const completer = new Completer(opened.core);
  onTestFinished(() => (completer.dispose(), server.close()));
  const problems: (string | undefined)[] = [];
  completer.onProblem((problem) => problems.push(problem));
  const type = (text: string, file = "use.ts", signal = new AbortController().signal) => {
    const [before, after = ""] = text.split("‸") as [string, string?];
    return completer.suggest({ file: path.resolve(opened.root, file), before, after }, signal);
  };
  return { ...opened, ...server, type, problems };
}
const ollama = "ollama:qwen2.5-coder:1.5b";

test.each([
  ollama,
  "llamacpp:any",
  "mistral:codestral-latest",
  "deepseek:deepseek-flash",
  "openai-compatible:Qwen/Qwen2.5-Coder-7B",
])("%s gets both sides of the cursor in its own form", async (model) => {
  const { type, gaps, problems } = await open(model);
  expect(await type("const sum = ‸\nprint(sum);\n"), problems.join()).toBe("total(cart, 2);");
  expect(gaps).toMatchObject([{ prefix: "// File: use.ts\nconst sum = ", suffix: "\nprint(sum);\n" }]);
  expect(await type("const atEnd = ")).toBe("total(cart, 2);");
});

test("nothing is sent until a model is chosen", async () => {
  const { type, gaps } = await open("");
  expect(await type("const sum = ")).toBe("");
  expect(gaps).toEqual([]);
});

test("typing through a suggestion asks nothing, even where the editor closes a bracket", async () => {
  const { type, gaps } = await open(ollama);
  await type("x = ‸\n");
  expect(await type("x = to‸\n")).toBe("tal(cart, 2);");
  expect(await type("x = total(‸)\n")).toBe("cart, 2");
  expect(await type("x = total(cart, 2)‸\n")).toBe(";");
  expect(await type("x = t‸\n")).toBe("otal(cart, 2);");
  expect(gaps).toHaveLength(1);
  await type("x = tx‸\n");
  expect(gaps).toHaveLength(2);
});

test("the next key, or the editor, ends the request at the server, and that is no failure", async () => {
  const { type, gaps, play, problems } = await open(ollama);
  play(() => new Promise(() => undefined));
  const first = type("a");
  await eventually(() => expect(gaps).toHaveLength(1));
  const editor = new AbortController();
  const second = type("ab", "use.ts", editor.signal);
  await eventually(() => expect(gaps.map(({ isCancelled }) => isCancelled)).toEqual([true, false]));
  editor.abort();
  await eventually(() => expect(gaps[1]!.isCancelled).toBe(true));
  expect([await first, await second, problems]).toEqual(["", "", []]);
});

test("secret, ignored and outside files are never sent, nor a secret's value in another file", async () => {
  const files = {
    ".gitignore": "local/\n",
    ".codebuddyignore": "vendor.ts\n",
    ".env": "API_TOKEN=a1b2c3d4e5f6g7h8i9\n",
  };
  const { type, gaps } = await open(ollama, { files });
  for (const file of [".env", "keys/a.pem", "vendor.ts", "local/deep/a.ts", "../a.ts", ".git/config"])
    expect(await type("x = ", file)).toBe("");
  expect(gaps).toEqual([]);
  await type('const token = "a1b2c3d4e5f6g7h8i9";\nx = ');
  expect(gaps[0]!.prefix).not.toContain("a1b2c3");
});

test("the graph gives the scope and the receiver, and leaves a file out from the moment that it is ignored", async () => {
  const files = {
    "cart.ts": "export class Cart { add(sku: string) {} }\nexport function open() { return new Cart(); }",
    "tax.ts": "export function taxOf(amount: number) {}",
    "keys.ts": "export function unlock(code: 1234) {}",
    ".codebuddyignore": "keys.ts\n",
  };
  const { type, gaps, core, write } = await open(ollama, { files });
  await core.index.start(new AbortController().signal);
  const imports = 'import { open } from "./cart";\nimport { taxOf } from "./tax";\nimport { unlock } from "./keys";\n';
  let keys = "";
  const nextKey = () => type(`${imports}open().${(keys = keys === "a" ? "ad" : "a")}‸\n`);
  await eventually(async () => {
    await nextKey();
    expect(gaps.at(-1)!.prefix).toMatch(/taxOf\(amount: number\)[^]*\/\/ .*class Cart\n\/\/ {3}add\(sku: string\)/);
  });
  write({ ".gitignore": "tax.ts\n" });
  await type(`${imports}open().z‸\n`);
  expect(gaps.at(-1)!.prefix).not.toContain("amount");
  expect(JSON.stringify(gaps)).not.toContain("1234");
});

test.each([
  ["ollama:llama3", {}, "llama3 cannot fill in the middle"],
  ["openai-compatible:mystery", {}, "mystery cannot fill in the middle"],
  ["mistral:codestral-latest", { MISTRAL_API_KEY: "wrong" }, "Mistral did not accept the API key"],
  ["anthropic:claude", {}, "Write it as provider:model, with one of"],
])("%s says once why it gives nothing, and is not asked at each key", async (model, env, reason) => {
  const { type, problems } = await open(model, { env });
  expect([await type("a"), await type("ab")]).toEqual(["", ""]);
  expect(problems).toEqual([expect.stringContaining(reason)]);
});

test.each([
  ["f(‸)", "a, b)", "a, b"],
  ["f(‸)", "a, b);", "a, b"],
  ["f(‸)", "g(a)", "g(a)"],
  ["f(‸)", "g(a))", "g(a)"],
  ['f("‸")', 'text")', "text"],
  ["f(‸);", "a,\n  b", "a,"],
  ["function f() {\n  ‸\n}", "return 1;\n}\nfunction g() {}", "return 1;"],
  ["function f() {\n  ‸\n}", "if (a) {\n    b();\n  }", "if (a) {\n    b();\n  }"],
  ["def f():\n    ‸\n    return x", "x = 1\n    return x", "x = 1"],
  ["def f():\n    ‸\n    return x", "return x", ""],
  ["x = ‸", "1<|endoftext|>import os", "1"],
])("at %j, the answer %j is shown as %j", (text, answer, shown) => {
  expect(trimAnswer(answer, ...(text.split("‸") as [string, string]))).toBe(shown);
});

test("for any text, the gap is a bounded piece of it, and a suggestion is a start of the answer", async () => {
  const piece = fc.constantFrom("a", " ", "\n", "(", ")", '"', "x".repeat(900));
  const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(text, text, text, (before, after, answer) => {
      const { prefix, suffix } = gapAt("a.ts", before, after, { scope: [], receiver: [] }, "//");
      expect(before.endsWith(prefix) && after.startsWith(suffix)).toBe(true);
      expect(prefix.length + suffix.length).toBeLessThan(5600);
      expect(answer.startsWith(trimAnswer(answer, before, after))).toBe(true);
    }),
    { seed: 1 },
  );
});
