import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { foldersAbove } from "../../workspace/paths";
import { decodeText } from "../../base/text";

export function hasAny(folder: string, ...names: string[]): boolean {
  return names.some((name) => existsSync(path.join(folder, name)));
}

/** Empty when it cannot be read. */
export function textOf(...parts: string[]): string {
  try {
    return decodeText(readFileSync(path.join(...parts))).text;
  } catch {
    return "";
  }
}

/** `folder`, then each folder above it. */
export function upFrom(folder: string): string[] {
  return [folder, ...foldersAbove(folder)];
}
