import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isMissing } from "./errors";
import { decodeText } from "./text";

/** A file's text in whatever encoding it was saved, or undefined if there is no such file. */
export async function readTextIfExists(file: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(file)).text;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Replaces a file whole: after a crash it holds the old content or the new. */
export async function writeAtomic(file: string, content: string | Buffer): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, content);
}
