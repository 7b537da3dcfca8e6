import { ToolError } from "../base/errors";

const windowMs = 60_000;

export class RateLimitError extends ToolError {
  override name = "RateLimitError";
}

export interface RateLimits {
  /** Calls a minute. */
  overall: number;
  perTool: number;
}

/** Stage 4: a sliding window, which stops an agent that has run away. */
export class RateLimiter {
  private readonly all: number[] = [];
  private readonly byTool = new Map<string, number[]>();

  constructor(
    private readonly limits: () => RateLimits,
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** Counts a call, or throws if it is one too many. A refused call is not counted. */
  take(tool: string): void {
    const now = this.now();
    const { overall, perTool } = this.limits();
    const own = this.byTool.get(tool) ?? [];
    this.byTool.set(tool, own);
    for (const [times, limit, what] of [
      [own, perTool, "calls of this tool"],
      [this.all, overall, "tool calls"],
    ] as const) {
      while (times[0] !== undefined && times[0] <= now - windowMs) times.shift();
      if (times.length < limit) continue;
      const seconds = Math.ceil(((times[0] ?? now) + windowMs - now) / 1000);
      throw new RateLimitError(`More than ${limit} ${what} in a minute.`, {
        advice: { model: `Try again in ${seconds} s, with fewer calls.` },
      });
    }
    own.push(now);
    this.all.push(now);
  }
}
