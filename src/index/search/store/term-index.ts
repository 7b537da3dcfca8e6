// Each chunk's terms, packed by source. A search scans them all, which takes a few milliseconds for a million, and
// lets every term of a query have its own weight. SQLite's full-text index cannot do that.
import type { ChunkContent } from "../chunks/chunk";
import { forEachPair, forEachTerm, identifiersIn } from "../chunks/terms";

/** A posting's byte has these flags, and in the bits below them how often the term is in the text. */
export const inName = 0x80;
export const inOwner = 0x40;
export const inPath = 0x20;
export const maxCount = 0x1f;

/** The postings of one source's chunks, which have consecutive rows. */
export interface Postings {
  /** For each chunk, how many terms its text has. */
  lengths: Int32Array;
  /** For each chunk, where its postings end. */
  ends: Int32Array;
  terms: Int32Array;
  occurrences: Uint8Array;
}

export interface Segment extends Postings {
  path: string;
  firstRow: number;
  isSecondary: boolean;
}

export function postingsOf(path: string, contents: ChunkContent[]): Postings {
  const pathIdentifiers = identifiersIn(path.replace(/\.\w+$/, ""));
  const [lengths, ends] = [new Int32Array(contents.length), new Int32Array(contents.length)];
  const [terms, occurrences]: [number[], number[]] = [[], []];
  contents.forEach(({ name, owner, text }, chunk) => {
    const positions = new Map<number, number>();
    const positionOf = (term: number): number => {
      let position = positions.get(term);
      if (position === undefined) {
        positions.set(term, (position = terms.push(term) - 1));
        occurrences.push(0);
      }
      return position;
    };
    const countOne = (term: number): void => {
      const position = positionOf(term);
      if (occurrences[position]! < maxCount) occurrences[position]!++;
    };
    const identifiers = identifiersIn(text);
    forEachTerm(identifiers, countOne);
    forEachPair(identifiers, countOne);
    forEachTerm(identifiersIn(name), (term) => (occurrences[positionOf(term)]! |= inName));
    forEachTerm(identifiersIn(owner), (term) => (occurrences[positionOf(term)]! |= inOwner));
    forEachTerm(pathIdentifiers, (term) => (occurrences[positionOf(term)]! |= inPath));
    lengths[chunk] = identifiers.reduce((sum, identifier) => sum + identifier.terms.length, 0);
    ends[chunk] = terms.length;
  });
  return { lengths, ends, terms: Int32Array.from(terms), occurrences: Uint8Array.from(occurrences) };
}

/** The postings of some terms, as parallel lists in the order of the chunks. */
export interface TermMatches {
  /** Positions in the list of terms that was asked for. */
  terms: number[];
  chunks: number[];
  occurrences: number[];
}

/** All sources' postings at one moment. Chunks and files are known by their positions in it. */
export class TermIndex {
  readonly rows: Int32Array;
  readonly fileOfChunk: Int32Array;
  readonly chunkLengths: Int32Array;
  readonly fileLengths: Int32Array;
  private readonly starts = new Map<string, { file: number; chunk: number }>();

  constructor(readonly segments: Segment[]) {
    const size = segments.reduce((sum, { lengths }) => sum + lengths.length, 0);
    [this.rows, this.fileOfChunk, this.chunkLengths] = [
      new Int32Array(size),
      new Int32Array(size),
      new Int32Array(size),
    ];
    this.fileLengths = new Int32Array(segments.length);
    let chunk = 0;
    segments.forEach(({ path, firstRow, lengths }, file) => {
      this.starts.set(path, { file, chunk });
      this.chunkLengths.set(lengths, chunk);
      for (let i = 0; i < lengths.length; i++, chunk++) {
        this.rows[chunk] = firstRow + i;
        this.fileOfChunk[chunk] = file;
        this.fileLengths[file]! += lengths[i]!;
      }
    });
  }

  /** -1 for a chunk that was stored later. */
  positionOf(path: string, row: number): number {
    const start = this.starts.get(path);
    const position = start ? start.chunk + row - this.segments[start.file]!.firstRow : -1;
    return this.rows[position] === row ? position : -1;
  }

  /** `wanted` are distinct. */
  find(wanted: number[]): TermMatches {
    // Open addressing, kept sparse: nearly every posting is dismissed by one look at an empty slot.
    const mask = 2 ** Math.ceil(Math.log2(Math.max(4096, wanted.length * 16))) - 1;
    const slots = new Int32Array(mask + 1);
    wanted.forEach((term, position) => {
      let slot = term & mask;
      while (slots[slot]) slot = (slot + 1) & mask;
      slots[slot] = position + 1;
    });
    const found: TermMatches = { terms: [], chunks: [], occurrences: [] };
    let firstChunk = 0;
    for (const segment of this.segments) {
      scan(segment, firstChunk, wanted, slots, found);
      firstChunk += segment.ends.length;
    }
    return found;
  }
}

function scan(postings: Postings, firstChunk: number, wanted: number[], slots: Int32Array, found: TermMatches): void {
  const { ends, terms, occurrences } = postings;
  const mask = slots.length - 1;
  for (let at = skipAbsent(terms, 0, slots), chunk = 0; at < terms.length; at = skipAbsent(terms, at + 1, slots)) {
    const term = terms[at]!;
    for (let slot = term & mask; slots[slot]; slot = (slot + 1) & mask) {
      if (wanted[slots[slot]! - 1] !== term) continue;
      while (ends[chunk]! <= at) chunk++;
      found.terms.push(slots[slot]! - 1);
      found.chunks.push(firstChunk + chunk);
      found.occurrences.push(occurrences[at]!);
      break;
    }
  }
}

/** Apart from `scan`, since a loop that writes nothing is compiled to far faster code. */
function skipAbsent(terms: Int32Array, from: number, slots: Int32Array): number {
  const mask = slots.length - 1;
  const end = terms.length;
  let at = from;
  while (at < end && slots[terms[at]! & mask] === 0) at++;
  return at;
}
