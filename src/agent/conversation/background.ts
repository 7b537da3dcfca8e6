import { setMaxListeners } from "node:events";
import { messageOf, ToolError } from "../../base/errors";
import type { BackgroundAgent } from "../../protocol/transcript";

export interface Report extends BackgroundAgent {
  text: string;
}

const maxAtOnce = 8;

/** The subagents that go on after their `task` call has answered, and the reports that they have left. */
export class BackgroundAgents {
  private readonly running = new Map<string, { agent: BackgroundAgent; stop: AbortController; ended: Promise<void> }>();
  private reports: Report[] = [];
  /** Reports that nothing should start a turn for. They reach the model with the next one. */
  private quiet: Report[] = [];

  constructor(private readonly onDidChange: () => void) {}

  get list(): BackgroundAgent[] {
    return [...this.running.values()].map(({ agent }) => agent);
  }

  get hasNews(): boolean {
    return this.reports.length > 0;
  }

  /** Settles when any has ended. Undefined if none runs. */
  get anyEnded(): Promise<void> | undefined {
    return this.running.size ? Promise.race([...this.running.values()].map(({ ended }) => ended)) : undefined;
  }

  start(agent: BackgroundAgent, work: (signal: AbortSignal) => Promise<string>): void {
    if (this.running.size >= maxAtOnce)
      throw new ToolError(`${maxAtOnce} subagents are in the background already. Wait for a report.`);
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const ended = work(stop.signal)
      .catch((error: unknown) => (stop.signal.aborted ? "The user stopped it." : `It failed: ${messageOf(error)}`))
      .then((text) => {
        (stop.signal.aborted ? this.quiet : this.reports).push({ ...agent, text });
        this.running.delete(agent.id);
        this.onDidChange();
      });
    this.running.set(agent.id, { agent, stop, ended });
    this.onDidChange();
  }

  /** Stops one, or without an id all. */
  async stop(id?: string): Promise<void> {
    const stopped = [...this.running.values()].filter(({ agent }) => id === undefined || agent.id === id);
    if (id === undefined) this.holdReports();
    for (const { stop } of stopped) stop.abort();
    await Promise.all(stopped.map(({ ended }) => ended));
  }

  holdReports(): void {
    this.quiet.push(...this.reports.splice(0));
  }

  takeReports(): Report[] {
    const all = [...this.quiet, ...this.reports];
    [this.quiet, this.reports] = [[], []];
    return all;
  }
}
