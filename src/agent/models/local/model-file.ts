import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { ToolError } from "../../../base/errors";
import { downloadFromHub, hubFile, HubRefusal } from "../../../base/hugging-face";
import type { Host } from "../../../host/host";
import { localModelSetting } from "../settings";

const gigabyte = 2 ** 30;

/**
 * The largest model that leaves about half of the memory to everything else, smallest first. Qwen3 is trained to call
 * tools at every size, has the Apache licence, and comes as GGUF from its makers. A machine reports a little less
 * memory than it is sold with.
 */
const modelsByMemory = [
  { fromGigabytes: 0, file: "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf" },
  { fromGigabytes: 11, file: "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf" },
  { fromGigabytes: 15, file: "Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf" },
  { fromGigabytes: 46, file: "Qwen/Qwen3-30B-A3B-GGUF/Qwen3-30B-A3B-Q4_K_M.gguf" },
];

export function modelForMemory(bytes: number): string {
  return modelsByMemory.findLast(({ fromGigabytes }) => bytes >= fromGigabytes * gigabyte)?.file ?? "";
}

/** A GGUF file on this machine, or `owner/name/file` on Hugging Face. */
export function chosenLocalModel({ settings }: Host): string {
  return settings.get(localModelSetting) || modelForMemory(os.totalmem());
}

/** The model's path on this machine. One from Hugging Face is downloaded once, with progress. */
export async function localModelFile(reference: string, host: Host, signal: AbortSignal): Promise<string> {
  if (existsSync(reference) && path.isAbsolute(reference)) return reference;
  const [owner, name, ...rest] = reference.split("/");
  if (path.isAbsolute(reference) || !rest.length) {
    throw new ToolError(
      `The local model ${reference} is neither a file here nor owner/name/file.gguf on Hugging Face. Correct codebuddy.local.model.`,
    );
  }
  const download = {
    model: `${owner}/${name}`,
    file: rest.join("/"),
    folder: path.join(host.dataHome, "models"),
    env: host.env,
    signal,
  };
  if (existsSync(hubFile(download))) return hubFile(download);
  try {
    return await host.progress(`Downloading ${name}`, (report) => {
      const size = (bytes: number): string => `${(bytes / gigabyte).toFixed(1)} GB`;
      const onProgress = (bytes: number, total?: number): void =>
        report(size(bytes) + (total ? ` of ${size(total)}` : ""), total && bytes / total);
      return downloadFromHub({ ...download, onProgress });
    });
  } catch (error) {
    if (!(error instanceof HubRefusal)) throw error;
    throw new ToolError(
      `Hugging Face does not give out ${reference} (${error.status}). Set codebuddy.local.model to another GGUF file.`,
      { cause: error },
    );
  }
}
