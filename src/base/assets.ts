import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { ToolError } from "./errors";

function findUp(relative: string): string | undefined {
  for (let folder = import.meta.dirname; ; folder = path.dirname(folder)) {
    if (existsSync(path.join(folder, relative))) return path.join(folder, relative);
    if (folder === path.dirname(folder)) return undefined;
  }
}

function required(relative: string): string {
  const found = findUp(relative);
  if (!found) throw new ToolError(`CodeBuddy's own file ${relative} is missing. Install or build CodeBuddy again.`);
  return found;
}

/** A file that ships with CodeBuddy, by its path from the project's root, such as `media/icon.svg`. */
export function productFile(relative: string): string {
  return path.join(path.dirname(required("package.json")), relative);
}

/** The built script of `src/…/NAME.entry.ts`, to start as a process or a worker. */
export function entryScript(name: string): string {
  return productFile(`dist/${name}.js`);
}

/** A file inside a dependency, whatever that package exports, such as `web-tree-sitter/web-tree-sitter.wasm`. */
export function dependencyFile(relative: string): string {
  return required(path.join("node_modules", relative));
}

function manifest(): { version: string; contributes: { configuration: { properties: object } } } {
  return JSON.parse(readFileSync(productFile("package.json"), "utf8"));
}

export function productVersion(): string {
  return manifest().version;
}

/** The full name of every setting. */
export function settingKeys(): string[] {
  return Object.keys(manifest().contributes.configuration.properties);
}
