import type { Caller } from "../host/caller";
import type { ToolOutput } from "../tools/tool";
import { isObject, type Arguments } from "./arguments";

const maxEntries = 64;

/** JSON with sorted keys, so that equal arguments give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

/** Stage 5: a read that repeats within a turn gets its first answer, unless anything may have changed. */
export class Dedup {
  private readonly entries = new Map<string, { output: ToolOutput; hasChanged(): boolean }>();
  private epoch = 0;

  constructor(private readonly watch: (paths: string[]) => () => boolean) {}

  async read(
    tool: string,
    args: Arguments,
    paths: string[],
    { turnId, agent }: Caller,
    run: () => Promise<ToolOutput>,
  ): Promise<{ output: ToolOutput; cached: boolean }> {
    const key = canonicalJson([turnId, agent, tool, args]);
    const known = this.entries.get(key);
    if (known && !known.hasChanged()) return { output: known.output, cached: true };
    this.entries.delete(key);
    const { epoch } = this;
    const hasChanged = this.watch(paths);
    const output = await run();
    if (!output.isError && epoch === this.epoch) this.entries.set(key, { output, hasChanged });
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= maxEntries) break;
      this.entries.delete(oldest);
    }
    return { output, cached: false };
  }

  /** Runs a call that is no read. What was read before it ends may be out of date. */
  async change<T>(run: () => Promise<T>): Promise<T> {
    this.clear();
    try {
      return await run();
    } finally {
      this.clear();
    }
  }

  private clear(): void {
    this.entries.clear();
    this.epoch++;
  }
}
