import type { BrowserContext, Request } from "playwright-core";
import { shorten } from "../../base/words";

const keptLines = 200;
const reportedLines = 15;

function keep(lines: string[], line: string): void {
  if (lines.push(shorten(line, 600)) > keptLines) lines.shift();
}

/** What pages print and request. Errors are also held until the next answer reports them. */
export class PageLog {
  readonly console: string[] = [];
  readonly network: string[] = [];
  /** Requests that an action's result may depend on, with the time that each began. */
  private readonly loading = new Map<Request, number>();
  private readonly news = new Map<string, number>();
  private readonly reportedImages = new Set<string>();
  private overflow = 0;

  constructor(context: BrowserContext, problemWith: (url: string) => string | undefined) {
    context.on("console", (message) => {
      // The request itself is reported, with more detail.
      if (message.text().startsWith("Failed to load resource")) return;
      const { url, lineNumber } = message.location();
      const line = `${message.text()}${url ? ` (${url}:${lineNumber + 1})` : ""}`;
      keep(this.console, `[${message.type()}] ${line}`);
      if (message.type() === "error" || message.type() === "assert") this.report(`Console error: ${line}`);
    });
    context.on("weberror", (event) => {
      const { name, message, stack } = event.error();
      const frames = (stack ?? "").split("\n").filter((frame) => /^\s+at /.test(frame));
      const line = [`Uncaught ${name || "exception"}: ${message}`, ...frames.slice(0, 3)].join("\n");
      keep(this.console, `[error] ${line}`);
      this.report(`Console error: ${line}`);
    });
    context.on("request", (request) => this.loading.set(request, Date.now()));
    context.on("requestfinished", (request) => this.loading.delete(request));
    context.on("response", (response) =>
      this.finish(response.request(), String(response.status()), response.status() >= 400),
    );
    context.on("requestfailed", (request) => {
      this.loading.delete(request);
      const error = request.failure()?.errorText ?? "failed";
      this.finish(request, problemWith(request.url()) ?? error, error !== "net::ERR_ABORTED");
    });
  }

  /** Whether a request that began at or after `time` is still open. */
  isLoadingSince(time: number): boolean {
    return [...this.loading].some(([request, began]) => began >= time && request.resourceType() !== "eventsource");
  }

  report(line: string): void {
    const text = shorten(line, 600);
    if (this.news.has(text) || this.news.size < reportedLines) this.news.set(text, (this.news.get(text) ?? 0) + 1);
    else this.overflow++;
  }

  /** An image that is not shown is reported once for each time that it is asked for, unless its request has been. */
  reportImage(url: string): void {
    if (!this.reportedImages.has(url)) this.report(`Failed image: ${shorten(url, 200)} is not an image.`);
    this.reportedImages.add(url);
  }

  /** Drops the news of a problem that has been told in another way. */
  forget(problem: string): void {
    for (const line of this.news.keys()) if (line.endsWith(problem)) this.news.delete(line);
  }

  /** What went wrong since the last call. */
  takeNews(): string[] {
    const lines = [...this.news].map(([line, times]) => (times > 1 ? `${line} (${times} times)` : line));
    if (this.overflow) lines.push(`${this.overflow} more: see the console and network actions.`);
    this.news.clear();
    this.overflow = 0;
    return lines;
  }

  private finish(request: Request, outcome: string, failed: boolean): void {
    const line = `${request.method()} ${shorten(request.url(), 200)} → ${outcome}`;
    keep(this.network, line);
    if (request.resourceType() === "image") this.reportedImages[failed ? "add" : "delete"](request.url());
    if (failed && !request.url().endsWith("/favicon.ico")) this.report(`Failed request: ${line}`);
  }
}
