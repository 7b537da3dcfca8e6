import { once } from "node:events";
import { Worker } from "node:worker_threads";
import iconv from "iconv-lite";
import { entryScript } from "../../base/assets";
import { messageOf, ToolError } from "../../base/errors";
import { decodeText, isBinary } from "../../base/text";
import type { Settings } from "../../host/settings";
import type { AddressRule } from "./addresses";
import type { Download } from "./download";
import { fetchTimeout } from "./settings";

export interface WebPage {
  url: string;
  status: number;
  text: string;
  /** The page went on past the size limit. */
  cut: boolean;
}

const keptPages = 8;
const conversionTimeoutMs = 30_000;

function decode({ body, contentType }: Download): string {
  const charset = /charset=["']?([\w-]+)/i;
  const declared =
    charset.exec(contentType)?.[1] ?? /<meta[^>]+charset=["']?([\w-]+)/i.exec(body.toString("latin1", 0, 2048))?.[1];
  return declared && iconv.encodingExists(declared) ? iconv.decode(body, declared) : decodeText(body).text;
}

/** A large page takes seconds to convert, which the editor must not wait for. */
async function convert(html: string, url: string, signal: AbortSignal): Promise<string> {
  const worker = new Worker(entryScript("markdown"), { workerData: { html, url } });
  const deadline = AbortSignal.timeout(conversionTimeoutMs);
  try {
    const [markdown] = await once(worker, "message", { signal: AbortSignal.any([signal, deadline]) });
    return markdown as string;
  } catch (cause) {
    signal.throwIfAborted();
    const why = deadline.aborted ? "it took too long" : messageOf(cause);
    throw new ToolError(`${url} could not be turned into Markdown (${why}).`, {
      cause,
      advice: { model: "Try the browser tool." },
    });
  } finally {
    void worker.terminate();
  }
}

async function textOf(response: Download, signal: AbortSignal): Promise<string> {
  const type = response.contentType.split(";")[0]!.trim().toLowerCase();
  if (/^(image\/(?!svg)|audio\/|video\/|font\/|application\/pdf)/.test(type) || isBinary(response.body)) {
    throw new ToolError(
      `${response.url.href} is not text (${type || "binary data"}). Only pages and text files can be read.`,
    );
  }
  const text = decode(response);
  const isHtml = type ? type.includes("html") : /^\s*<(!doctype html|html)/i.test(text);
  return isHtml ? convert(text, response.url.href, signal) : text;
}

/** Fetches pages as text, and keeps the last few so that paging reads one version of each. */
export class WebPages {
  private readonly recent = new Map<string, WebPage>();

  constructor(
    readonly rule: AddressRule,
    private readonly settings: Settings,
  ) {}

  kept(url: URL): WebPage | undefined {
    return this.recent.get(url.href);
  }

  async fetch(url: URL, approve: (redirect: URL) => Promise<unknown>, signal: AbortSignal): Promise<WebPage> {
    const { download } = await import("./download");
    const response = await download(url, {
      rule: this.rule,
      timeoutMs: this.settings.get(fetchTimeout),
      approve,
      signal,
    });
    const page = {
      url: response.url.href,
      status: response.status,
      cut: response.cut,
      text: await textOf(response, signal),
    };
    this.recent.delete(url.href);
    this.recent.set(url.href, page);
    for (const key of [...this.recent.keys()].slice(0, -keptPages)) this.recent.delete(key);
    return page;
  }
}
