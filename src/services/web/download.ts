import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline, type Readable, type Transform } from "node:stream";
import { urlToHttpOptions } from "node:url";
import zlib from "node:zlib";
import { abortable } from "../../base/async";
import { ToolError } from "../../base/errors";
import { connectionProblem, type AddressRule } from "./addresses";

const maxDownloadBytes = 5 * 1024 * 1024;
const maxRedirects = 10;

export interface Download {
  /** After redirects. */
  url: URL;
  status: number;
  contentType: string;
  body: Buffer;
  /** The body went on past the size limit. */
  cut: boolean;
}

export interface DownloadOptions {
  rule: AddressRule;
  timeoutMs: number;
  signal: AbortSignal;
  /** Asked before a redirect to another host is followed. Throws to refuse. */
  approve(url: URL): Promise<unknown>;
}

const decoders: Record<string, () => Transform> = {
  gzip: () => zlib.createUnzip(),
  deflate: () => zlib.createUnzip(),
  br: () => zlib.createBrotliDecompress(),
};

/** The limit counts bytes after decompression, so a small response cannot expand without bound. */
async function readBody(response: IncomingMessage): Promise<{ body: Buffer; cut: boolean }> {
  const decoder = decoders[response.headers["content-encoding"]?.toLowerCase() ?? ""]?.();
  const stream: Readable = decoder ? pipeline(response, decoder, () => undefined) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxDownloadBytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(size, maxDownloadBytes)), cut: size > maxDownloadBytes };
}

async function get(url: URL, options: DownloadOptions): Promise<Download | { redirect: string }> {
  const deadline = AbortSignal.timeout(options.timeoutMs);
  const signal = AbortSignal.any([options.signal, deadline]);
  const headers = {
    accept: "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5",
    "accept-encoding": "gzip, br",
    "user-agent": "Mozilla/5.0 (compatible; CodeBuddy)",
  };
  try {
    const { lookup } = await abortable(options.rule.pin(url.hostname), signal);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const agent = url.protocol === "https:" ? new https.Agent() : new http.Agent();
      // The editor replaces `http.get` with one that may connect elsewhere than to the checked address.
      new http.ClientRequest({ ...urlToHttpOptions(url), agent, lookup, headers, signal }, resolve)
        .on("error", reject)
        .end();
    });
    const status = response.statusCode ?? 0;
    if ([301, 302, 303, 307, 308].includes(status) && response.headers.location) {
      response.destroy();
      return { redirect: response.headers.location };
    }
    return { url, status, contentType: response.headers["content-type"] ?? "", ...(await readBody(response)) };
  } catch (cause) {
    options.signal.throwIfAborted();
    if (cause instanceof ToolError) throw cause;
    if (!deadline.aborted) throw new ToolError(connectionProblem(url.host, cause), { cause });
    throw new ToolError(`${url.host} did not finish answering within ${options.timeoutMs / 1000} s. Try again later.`);
  }
}

/** Follows redirects itself, so that each step crosses the rule on addresses and the gate. */
export async function download(start: URL, options: DownloadOptions): Promise<Download> {
  let url = start;
  for (let step = 0; step <= maxRedirects; step++) {
    const result = await get(url, options);
    if (!("redirect" in result)) return result;
    const next = options.rule.checkUrl(URL.parse(result.redirect, url.href)?.href ?? result.redirect);
    if (next.host !== url.host) await options.approve(next);
    url = next;
  }
  throw new ToolError(
    `${start.href} redirects more than ${maxRedirects} times. It may need cookies: try the browser tool.`,
  );
}
