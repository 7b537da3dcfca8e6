import { readFileSync } from "node:fs";
import path from "node:path";

import { messageOf } from "../../base/errors";
import { isBinary } from "../../base/text";
import { extractFile } from "../languages/extract-file";
import { isTestPath } from "../languages/file-kinds";
import type { SkipReason, Stamp } from "../store/files";
import { sourceText } from "../tree/source-text";
import { contentHash, stampHash, stampOf, statFile } from "../tree/stamps";
import { packageNameIn } from "./manifests";

export interface ParseJob {
  root: string;
  path: string;
  /** Configuration is read and hashed, but not parsed; the other kinds are not even read. */
  kind: "source" | "configuration" | "unsupported" | "filtered";
  maxBytes: number;
}

export interface ParsedFile extends Stamp {
  path: string;
  hash: string;
  lines: number;
  isTest: boolean;
  skipped?: SkipReason;
  problem?: string;
  packageName?: string;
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
  return { ...stamp, path: job.path, hash: stampHash(stamp), lines: 0, isTest: isTestPath(job.path), skipped, problem };
}

export const parseFile: ParseFile = async (job) => {
  // The stamp is taken first, so that a write in between makes the file look stale rather than fresh.
  const unread = skipFile(job, "oversized");
  if (!unread || unread.size > job.maxBytes) return unread;
  let bytes: Buffer;
  try {
    bytes = readFileSync(path.join(job.root, job.path));
  } catch (error) {
    return skipFile(job, "unreadable", messageOf(error));
  }
  const file = { ...unread, hash: contentHash(bytes), skipped: undefined };
  if (isBinary(bytes)) return { ...file, skipped: "binary" };
  const text = sourceText(bytes);
  file.lines = countLines(text);
  if (job.kind !== "source") return { ...file, skipped: "unsupported", packageName: packageNameIn(job.path, text) };
  if (isMinified(job.path, text)) return { ...file, skipped: "minified" };
  try {
    return { ...file, json: JSON.stringify(await extractFile(job.path, text)) };
  } catch (error) {
    return { ...file, skipped: "failed", problem: messageOf(error) };
  }
};

function countLines(text: string): number {
  let lines = text && !text.endsWith("\n") ? 1 : 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** Named so, or a script or style of code that is nearly all in very long lines which are not just one long string. */
function isMinified(file: string, text: string): boolean {
  if (/[.-]min\.[cm]?js$/i.test(file)) return true;
  if (text.length < 5000 || !/\.[cm]?[jt]sx?$/i.test(file)) return false;
  const long = text.split("\n").filter((line) => line.length > 1000 && line.split(/[;{(]/).length > line.length / 100);
  return long.reduce((sum, line) => sum + line.length, 0) > text.length * 0.8;
}
