/** @module-tag integration */
import { spawn } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { fillIn } from "../../../src/agent/models/fill-in";
import { llamaServerProgram } from "../../../src/agent/models/local/program";
import { providerNamed } from "../../../src/agent/models/providers";
import { openCore } from "../../support/core";
import { smallModel } from "../../support/gguf/small-model";

const { signal } = new AbortController();
const gap = { context: "# File: a.py\n", prefix: "def add(a, b):\n    return", suffix: "\n", stop: [], maxTokens: 4 };

async function serve(...flags: string[]) {
  const program = await llamaServerProgram((await openCore()).host, signal);
  const server = spawn(program, ["--model", await smallModel(), "--port", "0", "--ctx-size", "512", ...flags]);
  onTestFinished(() => void server.kill("SIGKILL"));
  let printed = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (printed += chunk));
  const ready = async () => {
    const origin = /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(printed)![0];
    expect((await fetch(`${origin}/health`)).ok).toBe(true);
    return origin;
  };
  const origin = await vi.waitFor(ready, { timeout: 120_000, interval: 100 });
  return { provider: providerNamed("llamacpp"), baseUrl: `${origin}/v1`, model: "small" };
}

test("a real llama.cpp server takes the request and fills in", { timeout: 600_000 }, async () => {
  // The small model was not trained to fill in, so three of its spare tokens are given those roles.
  const roles = ["pre", "suf", "mid"].map((role, at) => `tokenizer.ggml.fim_${role}_token_id=int:${at + 3}`);
  const target = await serve("--override-kv", roles.join(), "--ignore-eos");
  expect(await fillIn(target, gap, signal)).not.toBe("");
});

test("a real llama.cpp server says that a chat model cannot fill in", { timeout: 600_000 }, async () => {
  await expect(fillIn(await serve(), gap, signal)).rejects.toThrow("cannot fill in the middle");
});
