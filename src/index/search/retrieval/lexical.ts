import type { Chunk } from "../chunks/chunk";
import type { ChunkFilter } from "../filters";
import type { QueryTerm, QueryTerms } from "../query/query-terms";
import type { ChunkStore } from "../store/chunk-store";
import { inName, inOwner, inPath, maxCount, type TermIndex, type TermMatches } from "../store/term-index";

/** BM25F's parameters. A term in a name, an owner or a path counts as that many occurrences in the text. */
const ofChunks = { k1: 1.5, b: 0.8, name: 4, owner: 3, path: 8 };
const ofFiles = { k1: 4, b: 0.7, name: 4, path: 20 };
/** A pair of words counts once, however often it occurs. */
const ofPairs = { chunks: { k1: 0.5, b: 0.4 }, files: { k1: 1, b: 0.6 } };

export interface LexicalSignals {
  words: number;
  phrases: number;
  /** The share of the title's words that the chunk has, rare ones counting more. */
  title: number;
  fileWords: number;
  filePhrases: number;
  pathWords: number;
}

function bm25(frequency: number, relativeLength: number, { k1, b }: { k1: number; b: number }): number {
  return (frequency * (k1 + 1)) / (frequency + k1 * (1 - b + b * relativeLength));
}

function idf(total: number, holders: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function mean(values: Int32Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length || 1;
}

/** BM25 of every chunk and of every file for one query. */
export class LexicalScores {
  private readonly index: TermIndex;
  private readonly terms: QueryTerm[];
  private readonly matches: TermMatches;
  /** For each term, its weight in the query times its rarity. */
  private readonly chunkWeights: number[] = [];
  private readonly fileWeights: number[] = [];
  private readonly titleWeights: number[] = [];
  private readonly chunks: Record<"words" | "phrases" | "title", Float32Array>;
  private readonly files: Record<"words" | "phrases" | "path", Float32Array>;

  constructor(
    private readonly store: ChunkStore,
    terms: QueryTerms,
  ) {
    this.index = store.termIndex();
    this.terms = [...terms.values()];
    this.matches = this.index.find([...terms.keys()]);
    const zeros = (like: Int32Array): Float32Array => new Float32Array(like.length);
    const { chunkLengths, fileLengths } = this.index;
    this.chunks = { words: zeros(chunkLengths), phrases: zeros(chunkLengths), title: zeros(chunkLengths) };
    this.files = { words: zeros(fileLengths), phrases: zeros(fileLengths), path: zeros(fileLengths) };
    this.weighTerms();
    this.scoreChunks();
    this.scoreFiles();
  }

  of(chunk: Chunk): LexicalSignals {
    const position = this.index.positionOf(chunk.source.path, chunk.row);
    const file = this.index.fileOfChunk[position] ?? -1;
    return {
      words: this.chunks.words[position] ?? 0,
      phrases: this.chunks.phrases[position] ?? 0,
      title: this.chunks.title[position] ?? 0,
      fileWords: this.files.words[file] ?? 0,
      filePhrases: this.files.phrases[file] ?? 0,
      pathWords: this.files.path[file] ?? 0,
    };
  }

  /** What a real match scores at least: one rare word of the title, or a few phrases. */
  get floors(): LexicalSignals {
    const [words, fileWords] = [3 * idf(this.index.rows.length, 1), 3 * idf(this.index.segments.length, 1)];
    return { words, fileWords, title: 1, phrases: 30, filePhrases: 30, pathWords: 20 };
  }

  /** The chunks that match best, helped by their files. Those of tests, docs and generated files count for `secondary`. */
  best(wanted: number, accept: ChunkFilter | undefined, secondary = 1): Chunk[] {
    const { rows, fileOfChunk, segments } = this.index;
    const [words, phrases, fileWords] = [this.chunks.words, this.chunks.phrases, this.files.words];
    const highest = (values: Float32Array): number => values.reduce((max, value) => Math.max(max, value), 1);
    const [maxWords, maxPhrases, maxFile] = [highest(words), highest(phrases), highest(fileWords)];
    // A whole-number score and the position share a number, since typed arrays sort far faster than objects.
    const keys: number[] = [];
    for (let position = 0; position < rows.length; position++) {
      if (!words[position]) continue;
      const file = fileOfChunk[position]!;
      const score =
        words[position]! / maxWords + (0.3 * phrases[position]!) / maxPhrases + (0.4 * fileWords[file]!) / maxFile;
      keys.push(position - Math.ceil(score * (segments[file]!.isSecondary ? secondary : 1) * 1e6) * rows.length);
    }
    const chunks: Chunk[] = [];
    for (const key of Float64Array.from(keys).sort()) {
      const chunk = this.store.at(rows[key - Math.floor(key / rows.length) * rows.length]!);
      if (chunk && accept?.(chunk) !== false && chunks.push(chunk) === wanted) break;
    }
    return chunks;
  }

  /** The query's words that a chunk has, those that count most first. */
  wordsIn(chunk: Chunk): string[] {
    const position = this.index.positionOf(chunk.source.path, chunk.row);
    const { chunks, terms } = this.matches;
    const found: number[] = [];
    for (let at = chunks.indexOf(position); chunks[at] === position; at++) found.push(terms[at]!);
    return found
      .filter((term) => this.chunkWeights[term])
      .sort((a, b) => this.chunkWeights[b]! - this.chunkWeights[a]!)
      .flatMap((term) => this.terms[term]!.word ?? []);
  }

  private weighTerms(): void {
    const { fileOfChunk, rows, segments } = this.index;
    const { terms, chunks, occurrences } = this.matches;
    const perTerm = (): Int32Array => new Int32Array(this.terms.length);
    const [inChunks, inFiles, flags, lastFile] = [perTerm(), perTerm(), perTerm(), perTerm().fill(-1)];
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at]!;
      const file = fileOfChunk[chunks[at]!]!;
      inChunks[term]!++;
      flags[term]! |= occurrences[at]!;
      if (lastFile[term] !== file) inFiles[term]!++;
      lastFile[term] = file;
    }
    let titleTotal = 0;
    this.terms.forEach(({ weight, titleWeight, isAbbreviation }, term) => {
      const counts = Number(inChunks[term]! > 0 && (!isAbbreviation || (flags[term]! & inName) > 0));
      this.chunkWeights.push(counts * weight * idf(rows.length, inChunks[term]!));
      this.fileWeights.push(counts * weight * idf(segments.length, inFiles[term]!));
      this.titleWeights.push(counts * titleWeight * Math.log(1 + segments.length / (1 + inFiles[term]!)));
      titleTotal += this.titleWeights[term]!;
    });
    this.titleWeights.forEach((weight, term) => (this.titleWeights[term] = weight && weight / titleTotal));
  }

  private scoreChunks(): void {
    const { chunkLengths } = this.index;
    const { terms, chunks, occurrences } = this.matches;
    const { words, phrases, title } = this.chunks;
    const meanLength = mean(chunkLengths);
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at]!;
      const chunk = chunks[at]!;
      const byte = occurrences[at]!;
      const length = chunkLengths[chunk]! / meanLength;
      if (this.terms[term]!.word === undefined) {
        phrases[chunk]! += this.chunkWeights[term]! * bm25(1, length, ofPairs.chunks);
        continue;
      }
      const inFields =
        (byte & inName && ofChunks.name) + (byte & inOwner && ofChunks.owner) + (byte & inPath && ofChunks.path);
      words[chunk]! += this.chunkWeights[term]! * bm25((byte & maxCount) + inFields, length, ofChunks);
      title[chunk]! += this.titleWeights[term]!;
    }
  }

  private scoreFiles(): void {
    const { fileLengths, fileOfChunk } = this.index;
    const { terms, chunks, occurrences } = this.matches;
    const { words, phrases, path } = this.files;
    const meanLength = mean(fileLengths);
    const frequencies = new Float32Array(this.terms.length);
    for (let at = 0; at < terms.length;) {
      const file = fileOfChunk[chunks[at]!]!;
      const present: number[] = [];
      for (; at < terms.length && fileOfChunk[chunks[at]!] === file; at++) {
        const term = terms[at]!;
        const byte = occurrences[at]!;
        if (!frequencies[term]) {
          present.push(term);
          frequencies[term] = byte & inPath ? ofFiles.path : 1e-3;
          if (byte & inPath) path[file]! += this.fileWeights[term]!;
        }
        frequencies[term]! += (byte & maxCount) + (byte & inName && ofFiles.name);
      }
      const length = fileLengths[file]! / meanLength;
      for (const term of present) {
        if (this.terms[term]!.word === undefined)
          phrases[file]! += this.fileWeights[term]! * bm25(1, length, ofPairs.files);
        else words[file]! += this.fileWeights[term]! * bm25(frequencies[term]!, length, ofFiles);
        frequencies[term] = 0;
      }
    }
  }
}
