import type { Browser, CDPSession } from "playwright-core";
import { Queue } from "../../base/async";
import { DeniedError } from "../../base/errors";
import type { Grant } from "../../permissions/access";
import type { AddressRule } from "../web/addresses";

/** Throws unless the URL's host may be visited. */
export type Approve = (url: URL) => Promise<Grant>;

/**
 * Holds each navigation of a tab until its host is approved. It speaks the DevTools protocol itself, because
 * Playwright's routes do not see redirects.
 */
export class NavigationGuard {
  /** Set while an action runs. At other times there is nobody to ask. */
  approve: Approve | undefined;
  /** How many times the gate was asked. */
  questions = 0;
  private readonly approved = new Set<string>();
  private readonly refused = new Set<string>();
  /** Servers in the sandbox, which were opened without asking. */
  readonly unasked = new Set<string>();
  /** Whether the last navigation went to one of those. */
  wentUnasked = false;
  private readonly decisions = new Queue();

  constructor(
    private readonly rule: AddressRule,
    private readonly onRefusal: (url: string, error: unknown) => void,
  ) {}

  async attach(browser: Browser): Promise<void> {
    const devtools = await browser.newBrowserCDPSession();
    devtools.on("Fetch.requestPaused", ({ requestId, request, frameId }) => {
      this.decisions
        .run(() => this.check(devtools, request.url, frameId))
        .then(
          () => devtools.send("Fetch.continueRequest", { requestId }),
          (error: unknown) => {
            this.onRefusal(request.url, error);
            // Unlike other reasons, this one leaves the current page in place.
            return devtools.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
          },
        )
        .catch(() => undefined); // The tab has closed meanwhile.
    });
    await devtools.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] });
  }

  /** Records a host that the gate has already allowed. */
  allow(url: URL, { allowedBy }: Grant): void {
    this.wentUnasked = allowedBy === "sandbox";
    (this.wentUnasked ? this.unasked : this.approved).add(url.host);
  }

  /** For a page from the sandbox, which must not reach more than the sandbox can: each other host needs approval. */
  async checkConnection(url: URL): Promise<void> {
    if (this.approved.has(url.host) || this.unasked.has(url.host)) return;
    await this.decisions.run(async () => {
      if (this.approved.has(url.host)) return;
      if (!this.approve || this.refused.has(url.host))
        throw new DeniedError(`${url.host} is not approved for a page from the sandbox.`, {
          advice: { model: "Navigate there to ask the user." },
        });
      this.questions++;
      this.refused.add(url.host);
      const { allowedBy } = await this.approve(url);
      this.refused.delete(url.host);
      (allowedBy === "sandbox" ? this.unasked : this.approved).add(url.host);
    });
  }

  /** Waits for the answers that are still open. */
  async settled(): Promise<void> {
    await this.decisions.run(() => undefined);
  }

  private async check(devtools: CDPSession, target: string, frameId: string): Promise<void> {
    const { host } = new URL(target);
    if (this.approved.has(host) || (this.unasked.has(host) && this.wentUnasked)) return;
    // A tab's main frame has the tab's own id. Inner frames are part of their page, like its images.
    const { targetInfos } = await devtools.send("Target.getTargets");
    if (!targetInfos.some(({ type, targetId }) => type === "page" && targetId === frameId)) return;
    const url = this.rule.checkUrl(target);
    if (!this.approve)
      throw new DeniedError(`${url.host} is not approved yet.`, { advice: { model: "Use navigate to go there." } });
    this.questions++;
    this.allow(url, await this.approve(url));
  }
}
