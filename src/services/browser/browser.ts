import { Queue } from "../../base/async";
import { messageOf } from "../../base/errors";
import type { HealthCheck } from "../../base/health";
import type { Host } from "../../host/host";
import type { Cover } from "../../permissions/access";
import { isLoopback } from "../../permissions/loopback";
import type { Shell } from "../shell/shell";
import type { AddressRule } from "../web/addresses";
import type { Approve } from "./navigation-guard";
import type { BrowserSession } from "./session";
import { browserHeadless, browserTimeout } from "./settings";

const idleMs = 15 * 60_000;

/** The agent's browser. It starts on first use, runs one action at a time, and closes when left idle. */
export class AgentBrowser {
  private session: Promise<BrowserSession> | undefined;
  private running: BrowserSession | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly actions = new Queue();

  constructor(
    private readonly host: Host,
    private readonly shell: Pick<Shell, "environment">,
    readonly rule: AddressRule,
  ) {}

  get isStarted(): boolean {
    return this.running?.isOpen ?? this.session !== undefined;
  }

  /** While all tabs show this machine's own pages, what allowed them to be opened covers working in them too. */
  get localCover(): Cover | undefined {
    const session = this.running?.isOpen ? this.running : undefined;
    const hosts = session?.tabs.flatMap((tab) => URL.parse(tab.url())?.hostname || []) ?? [];
    if (hosts.length === 0 || !hosts.every(isLoopback)) return undefined;
    return session!.showsSandboxPage ? "sandbox" : "user";
  }

  use<T>(action: (session: BrowserSession) => Promise<T>, approve: Approve, signal: AbortSignal): Promise<T> {
    return this.actions.run(async () => {
      signal.throwIfAborted();
      clearTimeout(this.idleTimer);
      try {
        const session = (this.running = await this.open());
        return await session.perform(() => action(session), approve, this.host.settings.get(browserTimeout), signal);
      } finally {
        this.idleTimer = setTimeout(() => void this.dispose(), idleMs).unref();
      }
    });
  }

  async checkHealth(): Promise<HealthCheck[]> {
    try {
      return [{ name: "Browser", status: "ok", detail: await this.executable() }];
    } catch (error) {
      return [{ name: "Browser", status: "missing", detail: "not found", fix: messageOf(error) }];
    }
  }

  async dispose(): Promise<void> {
    clearTimeout(this.idleTimer);
    const { session } = this;
    this.session = undefined;
    await session?.then((open) => open.close()).catch(() => undefined);
  }

  private async executable(): Promise<string> {
    return (await import("./find-browser")).findBrowser(this.host);
  }

  private async open(): Promise<BrowserSession> {
    const running = await this.session?.catch(() => undefined);
    return running?.isOpen ? running : (this.session = this.start());
  }

  private async start(): Promise<BrowserSession> {
    const executablePath = await this.executable();
    const { BrowserSession } = await import("./session");
    const { settings } = this.host;
    const env = this.shell.environment();
    return BrowserSession.start({ executablePath, headless: settings.get(browserHeadless), env, rule: this.rule });
  }
}
