import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { open, readdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { messageOf, ToolError } from "./errors";
import { certificateProblem } from "./network";
import { withLock } from "./lock";

export interface HubDownload {
  /** `owner/name`. */
  model: string;
  /** Its path in the model's repository, with `/`. */
  file: string;
  /** The file is put at `folder/owner/name/file`. */
  folder: string;
  /** Read for HF_ENDPOINT and HF_TOKEN. */
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  onProgress?: (bytes: number, total: number | undefined) => void;
}

/** The hub answered, and has no such file for us. Trying again does not help. */
export class HubRefusal extends ToolError {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

interface RemoteFile {
  size?: number;
  /** SHA-256 of a large file, or git's id of a small one. */
  digest?: string;
}

const attempts = 3;
const silenceMs = 60_000;

export function isHubName(model: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(model);
}

export function hubFile({ model, file, folder }: Pick<HubDownload, "model" | "file" | "folder">): string {
  if (!isHubName(model) || file.split(/[\\/]/).some((part) => !part || part === "..")) {
    throw new ToolError(`${model}/${file} is not a file on Hugging Face. Name the model as owner/name.`);
  }
  return path.join(folder, ...model.split("/"), ...file.split("/"));
}

/**
 * The local path of a model's file, downloaded first if need be. The file appears only once it is whole and matches
 * the hub's checksum; a download that was cut short goes on from where it stopped.
 */
export async function downloadFromHub(download: HubDownload): Promise<string> {
  const target = hubFile(download);
  if (existsSync(target)) return target;
  const fetchMissing = async (): Promise<void> => {
    for (let attempt = 1; !existsSync(target); attempt++) {
      try {
        await transfer(download, target);
      } catch (error) {
        download.signal?.throwIfAborted();
        if (error instanceof HubRefusal) throw error;
        const untrusted = certificateProblem(endpointOf(download.env), error);
        if (untrusted) throw new ToolError(untrusted, { cause: error });
        if (attempt === attempts) throw failure(download, error);
        await pause(200 * attempt, undefined, { signal: download.signal });
      }
    }
  };
  // Another window may hold the lock for as long as its download takes, so there is no time limit.
  await withLock(target, fetchMissing, download.signal ?? new AbortController().signal);
  return target;
}

function endpointOf(env: NodeJS.ProcessEnv): string {
  return (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
}

function failure({ model, file, env }: HubDownload, error: unknown): ToolError {
  const cause = messageOf(error instanceof Error && error.cause ? error.cause : error) || messageOf(error);
  return new ToolError(
    `Could not download ${file} of ${model} from ${endpointOf(env)} (${cause}). ` +
      "Check the network or HF_ENDPOINT; the download resumes on the next try.",
    { cause: error },
  );
}

async function transfer(download: HubDownload, target: string): Promise<void> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error("the server stopped answering")), silenceMs);
  const signal = AbortSignal.any([silence.signal, ...(download.signal ? [download.signal] : [])]);
  try {
    const remote = await describe(download, signal);
    // The digest in the name keeps the start of one revision from being joined to the end of another.
    const partial = `${target}.${remote.digest ?? "unknown"}.part`;
    const had = remote.digest ? (statSync(partial, { throwIfNoEntry: false })?.size ?? 0) : 0;
    if (remote.size === undefined || had < remote.size || !had) {
      const response = await request(download, { signal }, had ? { range: `bytes=${had}-` } : {});
      let bytes = response.status === 206 ? had : 0;
      const output = await open(partial, bytes ? "a" : "w");
      try {
        for await (const piece of response.body ?? []) {
          timer.refresh();
          await output.appendFile(piece);
          bytes += piece.length;
          download.onProgress?.(bytes, remote.size);
        }
      } finally {
        await output.close();
      }
      if (bytes < (remote.size ?? 0)) throw new Error(`it ended after ${bytes} of ${remote.size} bytes`);
    }
    if (remote.digest && (await digestOf(partial, remote.digest)) !== remote.digest) {
      await rm(partial);
      throw new Error("its checksum is wrong");
    }
    await rename(partial, target);
    await removePartials(target);
  } finally {
    clearTimeout(timer);
  }
}

/** Large files redirect to a storage host, and only the hub's own answer carries their checksum. */
async function describe(download: HubDownload, signal: AbortSignal): Promise<RemoteFile> {
  let response = await request(download, { method: "HEAD", redirect: "manual", signal });
  if (!response.ok && !response.headers.has("x-linked-etag")) {
    response = await request(download, { method: "HEAD", signal });
  }
  const { headers, ok } = response;
  const size = headers.get("x-linked-size") ?? (ok ? headers.get("content-length") : null);
  const tag = headers.get("x-linked-etag") ?? headers.get("etag") ?? "";
  return { size: size ? Number(size) : undefined, digest: /"([\da-f]{40}|[\da-f]{64})"/.exec(tag)?.[1] };
}

async function request(
  { model, file, env }: HubDownload,
  init: RequestInit,
  headers: Record<string, string> = {},
): Promise<Response> {
  const url = `${endpointOf(env)}/${model}/resolve/main/${file.split("/").map(encodeURIComponent).join("/")}`;
  const authorization: Record<string, string> = env.HF_TOKEN ? { authorization: `Bearer ${env.HF_TOKEN}` } : {};
  const response = await fetch(url, {
    ...init,
    headers: { "accept-encoding": "identity", ...authorization, ...headers },
  });
  if (response.status < 400) return response;
  await response.body?.cancel();
  if (![401, 403, 404].includes(response.status)) throw new Error(`HTTP ${response.status}`);
  throw new HubRefusal(
    `${endpointOf(env)} does not offer ${file} of ${model} (HTTP ${response.status}). ` +
      "Check the model's name; a private model needs HF_TOKEN.",
    response.status,
  );
}

async function digestOf(file: string, expected: string): Promise<string> {
  const hash =
    expected.length === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${statSync(file).size}\0`);
  for await (const piece of createReadStream(file)) hash.update(piece as Buffer);
  return hash.digest("hex");
}

async function removePartials(target: string): Promise<void> {
  const folder = path.dirname(target);
  for (const name of await readdir(folder)) {
    if (name.startsWith(`${path.basename(target)}.`) && name.endsWith(".part")) await rm(path.join(folder, name));
  }
}
