import { constants } from "node:fs";
import { lstat, readFile, readlink } from "node:fs/promises";
import { isMissing, ToolError } from "../../base/errors";
import { nativePath } from "../../base/file-names";
import { decodeText, isBinary } from "../../base/text";
import { megabytes } from "../../base/words";
import { blobId, idOfFile, MAX_FILE_BYTES } from "./store/file-ids";
import { encodeLike } from "./text/encode";
import { merge } from "./text/merge";

/** What is at a path. Where there is nothing, it is `undefined`. */
export interface Content {
  /** For a symbolic link, its target. */
  bytes: Buffer;
  /** As `stat` gives it, with the type. Only the type is set for a new file, which gets the default permissions. */
  mode: number;
  /** The bytes are those of an editor's unsaved buffer. */
  unsaved?: boolean;
  /** The user's `files.encoding` for the file. */
  encoding?: string;
  /** For a file too large to hold in memory, whose `bytes` are empty: its id, and a path that has it, if any does. */
  large?: { id: string; file?: string };
}

export const NEW_FILE_MODE = constants.S_IFREG;

export function isLink(mode: number): boolean {
  return (mode & constants.S_IFMT) === constants.S_IFLNK;
}

export function permissionsOf(mode: number): number {
  return mode & 0o7777;
}

export function tooLarge(name: string, size: number): ToolError {
  return new ToolError(`${name} is ${megabytes(size)}, over the limit of ${megabytes(MAX_FILE_BYTES)} for a file.`, {
    advice: { model: "Use a command instead." },
  });
}

export async function readContent(file: string, name = file): Promise<Content | undefined> {
  try {
    const stats = await lstat(nativePath(file));
    if (stats.isSymbolicLink()) return { bytes: await readlink(nativePath(file), "buffer"), mode: stats.mode };
    if (stats.isDirectory())
      throw new ToolError(`${name} is a folder.`, { advice: { model: "Give the path of a file." } });
    if (!stats.isFile()) throw new ToolError(`${name} is not a regular file.`);
    if (stats.size > MAX_FILE_BYTES) throw tooLarge(name, stats.size);
    return { bytes: await readFile(nativePath(file)), mode: stats.mode };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** As `readContent`, but a file of any size is content, and a folder is none. */
export async function readAnyContent(file: string): Promise<Content | undefined> {
  const stats = await lstat(nativePath(file)).catch((error) => (isMissing(error) ? undefined : Promise.reject(error)));
  if (!stats || stats.isDirectory()) return undefined;
  if (!stats.isFile() || stats.size <= MAX_FILE_BYTES) return readContent(file);
  return { bytes: Buffer.alloc(0), mode: stats.mode, large: { id: idOfFile(file), file } };
}

export function idOf(content: Content): string {
  return content.large?.id ?? blobId(content.bytes);
}

export function sameBytes(a: Content | undefined, b: Content | undefined): boolean {
  return a && b ? a.bytes.equals(b.bytes) && a.large?.id === b.large?.id && isLink(a.mode) === isLink(b.mode) : a === b;
}

export function sameContent(a: Content | undefined, b: Content | undefined): boolean {
  return sameBytes(a, b) && a?.mode === b?.mode;
}

/** Empty where there is no file, and undefined where the content is not text. */
export function textOf(content: Content | undefined): string | undefined {
  if (!content) return "";
  return isText(content) ? decodeText(content.bytes, content.encoding).text : undefined;
}

/** The texts of several versions of a file. Where the encoding must be guessed, one guess holds for them all. */
export function textsOf(...versions: (Content | undefined)[]): (string | undefined)[] {
  let guess: string | undefined;
  return versions.map((content) => {
    if (!content || !isText(content)) return textOf(content);
    const { text, encoding, guessed } = decodeText(content.bytes, content.encoding);
    return guessed ? decodeText(content.bytes, (guess ??= encoding)).text : text;
  });
}

function isText({ mode, bytes, encoding, large }: Content): boolean {
  return !large && !isLink(mode) && !isBinary(bytes, encoding);
}

export function withText(content: Content | undefined, text: string, name: string): Content {
  const { bytes = Buffer.alloc(0), mode = NEW_FILE_MODE, encoding } = content ?? {};
  return { bytes: encodeLike(bytes, text, name, encoding), mode, encoding };
}

export interface Carried {
  /** Where changes clash, this holds what `current` has. */
  content: Content | undefined;
  /** Present if some of the change was left out: the lines that clash, or none when it is the whole file. */
  conflicts?: number[];
}

/** Makes the change from `from` to `to` in a file that now holds `current`. */
export function carryOver(from: Content | undefined, to: Content | undefined, current: Content | undefined): Carried {
  const clash = { content: current, conflicts: [] };
  if (!to && current?.unsaved) return clash;
  const mode = current && from?.mode === to?.mode ? current.mode : to?.mode;
  if (sameBytes(current, from)) return { content: to && { ...to, unsaved: undefined, mode: mode! } };
  if (sameBytes(current, to)) return { content: current };
  if (!from || !to || !current) return clash;
  if (sameBytes(from, to)) return { content: { ...current, mode: mode! } };
  const [now, base, wanted] = textsOf(current, from, to);
  if (base === undefined || wanted === undefined || now === undefined) return clash;
  const { text, conflicts } = merge(base, wanted, now);
  try {
    return { content: { ...withText(current, text, ""), mode: mode! }, ...(conflicts.length ? { conflicts } : {}) };
  } catch (error) {
    // The file has been saved in an encoding that cannot hold the change.
    if (error instanceof ToolError) return clash;
    throw error;
  }
}
