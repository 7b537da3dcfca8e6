import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { chromium, errors, type Browser, type BrowserContext, type Locator, type Page } from "playwright-core";
import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { count, shorten } from "../../base/words";
import type { AddressRule } from "../web/addresses";
import { NavigationGuard, type Approve } from "./navigation-guard";
import { PageLog } from "./page-log";
import { CheckingProxy } from "./proxy";

export interface LaunchOptions {
  executablePath: string;
  headless: boolean;
  env: NodeJS.ProcessEnv;
  rule: AddressRule;
}

const longestSettleMs = 3000;

/** Playwright's message without its method name, and with only the last lines of its call log. */
function plainMessage(error: unknown): string {
  const [message = "", log = ""] = stripVTControlCharacters(messageOf(error)).split(/\n+Call log:\n/);
  const steps = new Set(log.split("\n").map((line) => line.replace(/^[\s-]*(\d+ × )?/, "")));
  const reasons = [...steps].filter((line) => /is not |intercepts|did not find/.test(line)).slice(-2);
  return shorten([message.replace(/^\w+\.\w+: /, "").replace(/\n\s+at .*/g, ""), ...reasons].join(" "), 800);
}

async function launch({ executablePath, headless, env }: LaunchOptions): Promise<Browser> {
  const options = {
    executablePath,
    headless,
    env,
    // What the proxy cannot see must not reach the network: the browser's own background requests, and WebRTC.
    args: [
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    ],
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  try {
    return await chromium.launch({ ...options, chromiumSandbox: process.getuid?.() !== 0 }).catch((error: unknown) => {
      // Containers often lack what Chromium's own sandbox needs.
      if (process.platform === "linux" && /sandbox/i.test(messageOf(error))) return chromium.launch(options);
      throw error;
    });
  } catch (cause) {
    const advice = "Check that it runs, or name another in the setting codebuddy.browser.executablePath.";
    throw new ToolError(
      `The browser ${executablePath} did not start: ${plainMessage(cause).split("\n")[0]} ${advice}`,
      { cause },
    );
  }
}

/** One running browser, in a profile that ends with it. */
export class BrowserSession {
  readonly log: PageLog;
  readonly guard: NavigationGuard;
  /** Whether the running action answers yes to `confirm` and `prompt`. */
  acceptsDialogs = true;
  private current: Page | undefined;
  private refusal: unknown;
  private timeoutMs = 0;

  static async start(options: LaunchOptions): Promise<BrowserSession> {
    const browser = await launch(options);
    const proxy = new CheckingProxy(options.rule);
    browser.on("disconnected", () => proxy.close());
    try {
      const context = await browser.newContext({
        proxy: { server: await proxy.listen(), bypass: "<-loopback>" },
        viewport: { width: 1280, height: 800 },
        acceptDownloads: false,
      });
      const session = new BrowserSession(browser, context, proxy, options.rule);
      await session.guard.attach(browser);
      return session;
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  private constructor(
    private readonly browser: Browser,
    private readonly context: BrowserContext,
    private readonly proxy: CheckingProxy,
    rule: AddressRule,
  ) {
    this.log = new PageLog(context, (url) => proxy.problemWith(url));
    this.guard = new NavigationGuard(rule, (url, error) => {
      if (this.guard.approve) this.refusal = error;
      else this.log.report(`The page tried to go to ${url}. ${messageOf(error)}`);
    });
    proxy.check = async (url) => (this.showsSandboxPage ? this.guard.checkConnection(url) : undefined);
    context.on("page", (page) => (this.current = page));
    context.on("dialog", (dialog) => {
      this.log.report(
        `Dialog (${dialog.type()}), ${this.acceptsDialogs ? "accepted" : "dismissed"}: ${dialog.message()}`,
      );
      (this.acceptsDialogs ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => undefined);
    });
  }

  get isOpen(): boolean {
    return this.browser.isConnected();
  }

  get showsSandboxPage(): boolean {
    return this.guard.wentUnasked || this.tabs.some((tab) => this.guard.unasked.has(URL.parse(tab.url())?.host ?? ""));
  }

  get tabs(): Page[] {
    return this.context.pages();
  }

  get page(): Page {
    const page = this.current && !this.current.isClosed() ? this.current : this.tabs.at(-1);
    if (!page) throw new ToolError("No page is open.", { advice: { model: "Use the navigate action first." } });
    return page;
  }

  async newTab(): Promise<void> {
    this.current = await this.context.newPage();
  }

  /** The tab with this number, counted from 1. */
  tab(index: number): Page {
    const page = this.tabs[index - 1];
    if (!page)
      throw new ToolError(
        `There is no tab ${index}: the browser has ${count(this.tabs.length, "tab")}, counted from 1.`,
      );
    return page;
  }

  switchTo(page: Page): void {
    this.current = page;
  }

  async element(given: string): Promise<Locator> {
    const ref = /^\[?(?:ref=)?((?:f\d+)?e\d+)\]?$/.exec(given.trim())?.[1];
    if (!ref)
      throw new ToolError(`${given} is not a reference.`, {
        advice: { model: "Use one from a snapshot, such as e12." },
      });
    const element = this.page.locator(`aria-ref=${ref}`);
    if (await element.count().catch(() => 0)) return element;
    throw new ToolError(`${ref} is not on the page any more.`, {
      advice: { model: "Take a snapshot, and use a reference from it." },
    });
  }

  async goTo(url: URL): Promise<void> {
    if (!this.tabs.length) await this.newTab();
    try {
      await this.navigation(() => this.page.goto(url.href, { waitUntil: "domcontentloaded" }));
    } catch (cause) {
      const problem = this.proxy.problemWith(url.href);
      if (!problem) throw cause;
      this.log.forget(problem);
      throw new ToolError(problem, { cause });
    }
  }

  /** Runs a navigation. The time that the user takes to approve a redirect does not count against it. */
  async navigation(go: () => Promise<unknown>): Promise<void> {
    const { questions } = this.guard;
    try {
      await go();
    } catch (error) {
      if (!(error instanceof errors.TimeoutError) || this.guard.questions === questions) throw error;
    }
  }

  /** Runs what may change the page, then waits for the navigation and the requests that it set off. */
  async change(action: () => Promise<unknown>): Promise<void> {
    const began = Date.now();
    await action();
    let deadline = Date.now() + longestSettleMs;
    for (let quiet = 0; quiet < 3 && Date.now() < deadline;) {
      await delay(50);
      const asked = Date.now();
      await this.guard.settled();
      deadline += Date.now() - asked;
      quiet = this.log.isLoadingSince(began) ? 0 : quiet + 1;
    }
    if (this.refusal) throw this.refusal;
  }

  /** For the calls that have no time limit of their own, and never return from a page that is stuck in a loop. */
  async limited<T>(work: Promise<T>): Promise<T> {
    const deadline = AbortSignal.timeout(this.timeoutMs);
    try {
      return await abortable(work, deadline);
    } catch (error) {
      if (!deadline.aborted) throw error;
      throw new ToolError(`The page did not answer within ${this.timeoutMs / 1000} s. If it is stuck, use tab_close.`);
    }
  }

  /** Runs one action with a way to ask about new hosts, and words its failure. */
  async perform<T>(action: () => Promise<T>, approve: Approve, timeoutMs: number, signal: AbortSignal): Promise<T> {
    this.context.setDefaultTimeout((this.timeoutMs = timeoutMs));
    this.guard.approve = approve;
    this.refusal = undefined;
    try {
      return await abortable(action(), signal);
    } catch (cause) {
      signal.throwIfAborted();
      if (this.refusal ?? cause instanceof ToolError) throw this.refusal ?? cause;
      throw new ToolError([plainMessage(cause), ...this.log.takeNews()].join("\n"), { cause });
    } finally {
      this.guard.approve = undefined;
    }
  }

  async close(): Promise<void> {
    await this.browser.close();
  }
}
