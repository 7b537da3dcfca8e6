import type { Chunk } from "../chunks/chunk";
import type { ChunkFilter } from "../filters";
import type { Query } from "../query/query";
import { priorsOf, relevanceOf, type SignalName, type Signals } from "../ranking/relevance";

export interface Candidate {
  chunk: Chunk;
  signals: Signals;
  /** For a signal that rests on something else, that thing's name or text. */
  details: Partial<Record<SignalName, string>>;
}

export interface Evidence {
  name: SignalName;
  chunk: Chunk;
  strength: number;
  detail?: string;
}

/** The pieces of a long definition have the same key. */
export function symbolKey({ source, symbolId, row }: Chunk): string {
  return `${source.path}\0${symbolId || row}`;
}

/** The chunks that may answer a query, with what speaks for each. */
export class Candidates {
  private readonly byRow = new Map<number, Candidate>();
  private readonly bySymbol = new Map<string, Candidate[]>();

  constructor(
    private readonly query: Query,
    private readonly accept: ChunkFilter | undefined,
    /** Gives a new candidate the signals that can be read off its chunk. */
    private readonly measure: (chunk: Chunk) => Signals,
  ) {}

  get all(): Candidate[] {
    return [...this.byRow.values()];
  }

  add(chunk: Chunk): void {
    if (this.byRow.has(chunk.row) || this.accept?.(chunk) === false) return;
    const candidate = { chunk, signals: Object.assign(priorsOf(chunk, this.query), this.measure(chunk)), details: {} };
    this.byRow.set(chunk.row, candidate);
    if (!this.bySymbol.get(symbolKey(chunk))?.push(candidate)) this.bySymbol.set(symbolKey(chunk), [candidate]);
  }

  /** Evidence for a definition counts for each of its pieces. Of several of one kind, the strongest counts. */
  addEvidence(evidence: Evidence[]): void {
    for (const { chunk } of evidence) this.add(chunk);
    for (const { name, chunk, strength, detail } of evidence) {
      for (const candidate of this.bySymbol.get(symbolKey(chunk)) ?? []) {
        // A frame or a line picks one piece.
        const share = candidate.chunk !== chunk && (name === "frame" || name === "line") ? 0.5 : 1;
        if (strength * share <= (candidate.signals[name] ?? 0)) continue;
        candidate.signals[name] = strength * share;
        candidate.details[name] = detail;
      }
    }
  }

  /** Best first. */
  ranked(): (Candidate & { relevance: number })[] {
    return this.all
      .map((candidate) => ({ ...candidate, relevance: relevanceOf(candidate.signals, this.query) }))
      .sort((a, b) => b.relevance - a.relevance || a.chunk.row - b.chunk.row);
  }
}
