import { hash, type SeenRequest, type WireUsage } from "./wire";

/** Anthropic looks this many blocks back from a marker for an entry. */
const lookBack = 20;
const minCachedTokens = 1024;

/** A provider's prompt cache, whose entries never expire. It matches whole blocks from the start of the prompt. */
export class PromptCache {
  private readonly entries = new Set<string>();

  constructor(private readonly countTokens: (text: string) => number) {}

  measure({ model, blocks, markers }: SeenRequest): Omit<WireUsage, "output"> {
    const [keys, sizes] = [[hash(model)], [0]];
    for (const block of blocks) {
      keys.push(hash([keys.at(-1), block]));
      sizes.push(sizes.at(-1)! + this.countTokens(block));
    }
    const isReachable = (length: number) =>
      !markers || markers.some((marker) => length <= marker && length >= marker - lookBack);
    const cached = sizes[keys.findLastIndex((key, length) => this.entries.has(key) && isReachable(length))] ?? 0;
    const stored = (markers ?? [...keys.keys()]).filter((length) => sizes[length]! >= minCachedTokens);
    for (const length of stored) this.entries.add(keys[length]!);
    const written = markers ? Math.max(0, ...stored.map((length) => sizes[length]! - cached)) : 0;
    return { input: sizes.at(-1)!, cached, written };
  }
}
