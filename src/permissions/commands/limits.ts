import { ToolError } from "../../base/errors";
import { stopwatch, withinTime } from "../time-limit";

/** What one command may cost the gate. docs/permissions.md states them. */
const limits = {
  characters: { most: 100_000, what: "100,000 characters" },
  nodes: { most: 20_000, what: "20,000 syntax nodes" },
  levels: { most: 200, what: "200 levels of nesting or chaining" },
  // To recover from an error, the parser takes memory by the square of the steps before it, and cannot be stopped then.
  steps: { most: 50_000, what: "50,000 steps of the parser" },
  expanded: { most: 1_000_000, what: "a million characters once its variables and wrappers are followed" },
  milliseconds: { most: 3000, what: "3 seconds of checking" },
};

type Limit = keyof typeof limits;

export function isWithin(limit: Limit, amount: number): boolean {
  return amount <= limits[limit].most;
}

export function pastLimit(limit: Limit): ToolError {
  return new ToolError(
    `The command is too complex: it passes the limit of ${limits[limit].what}. Split it, name fewer files, or put it in a script file.`,
  );
}

export function requireWithin(limit: Limit, amount: number): void {
  if (!isWithin(limit, amount)) throw pastLimit(limit);
}

/** The processor time that the judging of one command has taken. What happens between its steps is not its doing. */
export class Clock {
  private spent = 0;
  private running?: () => number;

  get elapsed(): number {
    return this.spent + (this.running?.() ?? 0);
  }

  /** Throws once the time is up. */
  check(): void {
    requireWithin("milliseconds", this.elapsed);
  }

  /** For a step that calls `check` as it goes, or has a limit of its own. */
  count<T>(work: () => T): T {
    this.check();
    this.running = stopwatch();
    try {
      return work();
    } finally {
      this.spent = this.elapsed;
      this.running = undefined;
    }
  }

  /** For a step that cannot check for itself: regular expressions, wildcards, and paths that lead anywhere. */
  limit<T>(work: () => T): T {
    const done = this.count(() => withinTime(limits.milliseconds.most - this.spent, work));
    if (!done) throw pastLimit("milliseconds");
    return done.value;
  }
}
