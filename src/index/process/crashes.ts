const maxCrashes = 3;
const crashWindowMs = 5 * 60_000;

export function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  return signal ? `killed by ${signal}` : `exit code ${code}`;
}

/** The index process's last crashes, which bound how often it is started again. */
export class Crashes {
  private recent: { time: number; cause: string }[] = [];

  get last(): string | undefined {
    return this.recent.at(-1)?.cause;
  }

  /** What to say when there have been too many. */
  get excess(): string | undefined {
    if (this.recent.filter(({ time }) => Date.now() - time < crashWindowMs).length < maxCrashes) return undefined;
    return `The index process stopped ${maxCrashes} times in a few minutes (${this.last}), so it is not started again for now.`;
  }

  note(cause: string): void {
    this.recent = [...this.recent, { time: Date.now(), cause }].slice(-maxCrashes);
  }

  forgive(): void {
    this.recent = [];
  }
}
