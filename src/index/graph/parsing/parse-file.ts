import { readFileSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../../../base/errors";
import { isBinary } from "../../../base/text";
import { isCodeFile, isTestFile, languageOf, packageNameIn } from "../../../languages";
import { extractFile } from "../../../languages/extract-file";
import { identifiersIn } from "../../../languages/shared/mentions";
import type { SkipReason, Stamp } from "../store/files";
import { readSource, sourceText } from "../tree/source-text";
import { contentHash, stampHash, stampOf, statFile } from "../tree/stamps";

export interface ParseJob {
  root: string;
  path: string;
  /** Only source is parsed. Configuration is hashed, and of `text` the words are kept. The other kinds are not read. */
  kind: "source" | "configuration" | "text" | "unsupported" | "filtered";
  maxBytes: number;
  /** The user's `files.encoding`. */
  encoding?: string;
}

export interface ParsedFile extends Stamp {
  path: string;
  hash: string;
  lines: number;
  isTest: boolean;
  skipped?: SkipReason;
  problem?: string;
  /** When a parse that failed is to be tried again. */
  retryAt?: number;
  packageName?: string;
  /** The distinct words of code that was not parsed, with spaces between. */
  words?: string;
  /** `FileFacts` as JSON, which crosses from a worker faster than objects do and is stored as it is. */
  json?: string;
}

/** Gives undefined for a file that is gone. */
export type ParseFile = (job: ParseJob) => Promise<ParsedFile | undefined>;

/** A file's entry without reading it. */
export function skipFile(job: ParseJob, skipped: SkipReason, problem?: string): ParsedFile | undefined {
  const stats = statFile(job.root + path.sep + job.path);
  if (!stats) return undefined;
  const stamp = stampOf(stats);
  return { ...stamp, path: job.path, hash: stampHash(stamp), lines: 0, isTest: isTestFile(job.path), skipped, problem };
}

export const parseFile: ParseFile = async (job) => {
  // The stamp is taken first, so that a write in between makes the file look stale rather than fresh.
  const unread = skipFile(job, "oversized");
  if (!unread) return undefined;
  if (unread.size > job.maxBytes * (languageOf(job.path)?.sizeFactor ?? 1))
    return job.kind === "text" ? { ...unread, skipped: "unsupported" } : withWords(job, unread);
  let bytes: Buffer;
  try {
    bytes = readFileSync(path.join(job.root, job.path));
  } catch (error) {
    return skipFile(job, "unreadable", messageOf(error));
  }
  const file = { ...unread, hash: contentHash(bytes), skipped: undefined };
  if (isBinary(bytes, job.encoding)) return { ...file, skipped: job.kind === "text" ? "unsupported" : "binary" };
  const text = sourceText(bytes, job.encoding);
  file.lines = countLines(text);
  file.isTest = isTestFile(job.path, text);
  if (job.kind === "text") return { ...file, skipped: "unsupported", words: wordsOf(text) };
  if (job.kind !== "source") return { ...file, skipped: "unsupported", packageName: packageNameIn(job.path, text) };
  if (languageOf(job.path)?.isMinified?.(job.path, text)) return { ...file, skipped: "minified" };
  try {
    return { ...file, json: JSON.stringify(await extractFile(job.path, text)) };
  } catch (error) {
    return { ...file, skipped: "failed", problem: messageOf(error), retryAt: 0, words: wordsOf(text) };
  }
};

/** A file that is larger than this is data, whatever its name. */
const maxWordsBytes = 32 * 2 ** 20;

/** Adds the words of a source file that could not be parsed. */
export function withWords(job: ParseJob, file: ParsedFile): ParsedFile {
  if (job.kind !== "source" || file.size > maxWordsBytes || !isCodeFile(job.path)) return file;
  const text = readSource(job.root, job.path) ?? "";
  return languageOf(job.path)?.isMinified?.(job.path, text) ? file : { ...file, words: wordsOf(text) };
}

function wordsOf(text: string): string {
  return [...identifiersIn(text)].join(" ");
}

function countLines(text: string): number {
  let lines = text && !text.endsWith("\n") ? 1 : 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
