import { readFileSync } from "node:fs";
import path from "node:path";
import { decodeText } from "../../../base/text";
import { statFile } from "./stamps";

/** Grammars count only LF as a line's end, so a lone CR becomes one, which moves no offset. */
export function sourceText(bytes: Buffer, encoding?: string): string {
  return decodeText(bytes, encoding).text.replace(/\r(?!\n)/g, "\n");
}

/** Undefined for a file that is gone or cannot be read, or that has become a link. */
export function readSource(root: string, relative: string, encoding?: string): string | undefined {
  const file = path.join(root, relative);
  try {
    return statFile(file) && sourceText(readFileSync(file), encoding);
  } catch {
    return undefined;
  }
}
