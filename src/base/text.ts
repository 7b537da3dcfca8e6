import { isUtf8 } from "node:buffer";
import chardet from "chardet";
import iconv from "iconv-lite";

export interface DecodedText {
  /** Without the byte order mark; line endings are as they were. */
  text: string;
  /** A name that iconv-lite knows. */
  encoding: string;
  bom: boolean;
  /** The encoding is the detector's guess, which is good enough to read by but not to write new characters in. */
  guessed: boolean;
}

/** As many as git looks at. */
const BINARY_SAMPLE_BYTES = 8000;
const DETECTOR_SAMPLE_BYTES = 64 * 1024;

function encodingByMark(bytes: Buffer): string | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes[2] === 0 && bytes[3] === 0 ? "utf32le" : "utf16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be";
  if (bytes[0] === 0 && bytes[1] === 0 && bytes[2] === 0xfe && bytes[3] === 0xff) return "utf32be";
  return undefined;
}

/** A value of `files.encoding` as `decodeText` takes it. UTF-8 is the default, so it is no choice. */
export function configuredEncoding(value: unknown): string | undefined {
  return typeof value === "string" && !/^utf-?8/i.test(value) && iconv.encodingExists(value) ? value : undefined;
}

/** `configured` is the user's `files.encoding`. */
export function isBinary(bytes: Buffer, configured?: string): boolean {
  const wide = encodingByMark(bytes) ?? configured?.startsWith("utf16");
  return !wide && bytes.subarray(0, BINARY_SAMPLE_BYTES).includes(0);
}

/** The one place that turns a file's bytes into text. `configured` is the user's `files.encoding`. */
export function decodeText(bytes: Buffer, configured?: string): DecodedText {
  const marked = encodingByMark(bytes);
  const known = marked ?? configured ?? (isUtf8(bytes) ? "utf8" : undefined);
  const encoding = known ?? detectEncoding(bytes);
  return { text: iconv.decode(bytes, encoding), encoding, bom: !!marked, guessed: !known };
}

function detectEncoding(bytes: Buffer): string {
  const matches = chardet.analyse(bytes.subarray(0, DETECTOR_SAMPLE_BYTES));
  return matches.find(({ name, confidence }) => confidence > 0 && iconv.encodingExists(name))?.name ?? "windows-1252";
}
