import { closeSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { isMissing } from "./errors";
import { splitLines } from "./lines";
import { decodeText } from "./text";

/**
 * Appends one record in one write, so that records of several processes do not mix. A last line that a crash cut short
 * is closed first, and so spoils only itself.
 */
export function appendJsonLine(file: string, record: unknown): void {
  mkdirSync(path.dirname(file), { recursive: true });
  const descriptor = openSync(file, "a+");
  try {
    const { size } = fstatSync(descriptor);
    const last = Buffer.from("\n");
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    writeFileSync(descriptor, `${last[0] === 0x0a ? "" : "\n"}${JSON.stringify(record)}\n`);
  } finally {
    closeSync(descriptor);
  }
}

export interface JsonLines {
  records: { line: number; value: unknown }[];
  /** Numbers of the lines that are not JSON. */
  damaged: number[];
}

/** A crash can cut a line inside a character. That must not make the other lines pass for another encoding. */
function decodeLines(bytes: Buffer): string[] {
  const { text } = decodeText(bytes, "utf8");
  // Splitting at a plain string is several times faster, and our own files have no carriage returns.
  return text.includes("\r") ? splitLines(text) : text.split("\n");
}

/** Every record that can be read. A missing file has none. */
export async function readJsonLines(file: string): Promise<JsonLines> {
  const result: JsonLines = { records: [], damaged: [] };
  decodeLines(
    await readFile(file).catch((error: unknown) => (isMissing(error) ? Buffer.alloc(0) : Promise.reject(error))),
  ).forEach((text, index) => {
    if (!text.trim()) return;
    try {
      result.records.push({ line: index + 1, value: JSON.parse(text) });
    } catch {
      result.damaged.push(index + 1);
    }
  });
  return result;
}
