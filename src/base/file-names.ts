import { isUtf8 } from "node:buffer";

/*
 * On Linux a file's name is any bytes. As in Python, a byte that is not UTF-8 is held in a string as a lone surrogate,
 * U+DC80 to U+DCFF, so that such a file can be named again.
 */

const ESCAPED_BYTE = /[\udc80-\udcff]/u;

export function decodeFileName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let name = "";
  for (let at = 0; at < bytes.length;) {
    const length = [1, 2, 3, 4].find((size) => isUtf8(bytes.subarray(at, at + size)));
    name += length ? bytes.toString("utf8", at, at + length) : String.fromCharCode(0xdc00 + bytes[at]!);
    at += length ?? 1;
  }
  return name;
}

/** A path as Node's file functions take it. */
export function nativePath(file: string): string | Buffer {
  if (file.isWellFormed() || process.platform === "win32") return file;
  return Buffer.concat(
    [...file].map((char) => (ESCAPED_BYTE.test(char) ? Buffer.of(char.charCodeAt(0) - 0xdc00) : Buffer.from(char))),
  );
}
