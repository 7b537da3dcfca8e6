import { setTimeout as delay } from "node:timers/promises";

/** A server that will report its loading as progress has begun to within this time. */
const progressGraceMs = 500;

/**
 * Tells when a server has loaded the project. The protocol has no message for that, and a server that is asked early
 * answers from the part that it has seen.
 */
export class Readiness {
  private readonly tasks = new Set<string | number>();
  private awaitsLog: boolean;
  private quietSince = Date.now();
  private wasReady = false;

  constructor(command: string) {
    this.awaitsLog = /pyright/i.test(command);
  }

  log(message: string): void {
    // Pyright lists the project's files in the background, and says so only in its log.
    if (/^(Found \d+ source files?|No source files found)/.test(message)) this.awaitsLog = false;
  }

  progress(token: string | number, kind: string): void {
    if (kind === "begin") this.tasks.add(token);
    if (kind === "end") this.tasks.delete(token);
    this.quietSince = Date.now();
  }

  /** Call it once the server has been given a document. */
  async wait(signal: AbortSignal): Promise<void> {
    if (this.wasReady) return;
    this.quietSince = Date.now();
    while (this.awaitsLog || this.tasks.size || Date.now() - this.quietSince < progressGraceMs) {
      await delay(25, undefined, { signal });
    }
    this.wasReady = true;
  }
}
