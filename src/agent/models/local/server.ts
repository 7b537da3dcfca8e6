import { spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { Queue } from "../../../base/async";
import { ToolError } from "../../../base/errors";
import { splitLines } from "../../../base/lines";
import type { Host } from "../../../host/host";
import { endProcessTree } from "../../../services/shell/process-tree";
import { Reaper } from "../../../services/shell/reaper";
import { contextTokensSetting } from "../settings";
import { localModelFile } from "./model-file";
import { llamaServerProgram } from "./program";

export interface LocalEndpoint {
  baseUrl: string;
  apiKey: string;
  contextTokens: number;
}

/** The window is allocated at the start, and costs a gigabyte or two at this size. */
const defaultContextTokens = 16_384;
const startTimeoutMs = 600_000;
const properties = z.object({
  default_generation_settings: z.object({ n_ctx: z.number() }),
  chat_template: z.string().optional(),
});

async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** A llama.cpp server of our own, on loopback and behind a key. It lives as long as this process. */
export class LocalServer {
  private readonly starts = new Queue();
  private readonly reaper = new Reaper();
  private child?: ChildProcess;
  private serving?: { model: string; endpoint: LocalEndpoint };

  constructor(private readonly host: Host) {}

  /** Installs, downloads and starts whatever is not there yet. */
  endpoint(model: string, signal: AbortSignal): Promise<LocalEndpoint> {
    return this.starts.run(async () => {
      if (this.serving?.model === model) return this.serving.endpoint;
      await this.dispose();
      const program = await llamaServerProgram(this.host, signal);
      const file = await localModelFile(model, this.host, signal);
      try {
        const endpoint = await this.host.progress("Starting the local model", () => this.start(program, file, signal));
        this.serving = { model, endpoint };
        return endpoint;
      } catch (error) {
        await this.dispose();
        throw error;
      }
    });
  }

  async dispose(): Promise<void> {
    if (this.child?.exitCode === null) await endProcessTree(this.child.pid);
    this.reaper.dispose();
    this.child = this.serving = undefined;
  }

  private async start(program: string, file: string, signal: AbortSignal): Promise<LocalEndpoint> {
    const [port, apiKey] = [await freePort(), randomUUID()];
    const wanted = this.host.settings.get(contextTokensSetting) || defaultContextTokens;
    const args = [
      "--model",
      file,
      "--host",
      "127.0.0.1",
      "--port",
      String(port),
      "--ctx-size",
      String(wanted),
      "--parallel",
      "1",
      "--jinja",
    ];
    const env = { ...this.host.env, LLAMA_API_KEY: apiKey };
    const child = (this.child = spawn(program, args, {
      env,
      stdio: ["ignore", "ignore", "pipe"],
      detached: process.platform !== "win32",
      windowsHide: true,
    }));
    let printed = "";
    let hasEnded = false;
    child.stderr.on("data", (chunk: Buffer) => (printed = (printed + chunk.toString()).slice(-4000)));
    child.on("error", (error) => (printed += `\n${error.message}`));
    child.on("close", () => {
      hasEnded = true;
      this.reaper.forget(child.pid ?? 0);
      if (this.child === child) this.serving = undefined;
    });
    if (child.pid) this.reaper.watch(child.pid);

    const origin = `http://127.0.0.1:${port}`;
    for (
      const deadline = Date.now() + startTimeoutMs;
      !hasEnded && Date.now() < deadline;
      await sleep(200, undefined, { signal })
    ) {
      const headers = { authorization: `Bearer ${apiKey}` };
      const answer = await fetch(`${origin}/props`, { headers, signal }).catch(() => undefined);
      if (!answer?.ok) continue;
      const { data } = properties.safeParse(await answer.json());
      if (data?.chat_template && !/tool/i.test(data.chat_template)) {
        this.host.notify(
          "warn",
          `${path.basename(file)} has no way to call tools, so it can talk but cannot read or edit your files.`,
        );
      }
      // The server gives a model no larger a window than it was trained with.
      const contextTokens = data?.default_generation_settings.n_ctx ?? wanted;
      return { baseUrl: `${origin}/v1`, apiKey, contextTokens };
    }
    const lines = splitLines(printed.trim());
    const cause = lines.find((line) => /error|failed|invalid/i.test(line)) ?? lines.at(-1);
    throw new ToolError(
      `llama.cpp could not load ${file} (${cause?.trim()}). Choose another model in codebuddy.local.model.`,
    );
  }
}
