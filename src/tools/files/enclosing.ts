import { pacer } from "../../base/pacer";
import { languageOf } from "../../languages";
import type { Definition } from "../../languages/shared/facts";

const maxFiles = 40;
const maxFileCharacters = 300_000;

/** The definitions in each of the first few source files. It needs no index. */
export async function definitionsIn(
  paths: string[],
  read: (path: string) => Promise<string>,
  signal: AbortSignal,
): Promise<Map<string, Definition[]>> {
  const found = new Map<string, Definition[]>();
  const pace = pacer(signal);
  for (const path of [...new Set(paths)].filter((file) => languageOf(file)?.grammar).slice(0, maxFiles)) {
    const text = await read(path).catch(() => "");
    if (!text || text.length > maxFileCharacters) continue;
    const { extractFile } = await import("../../languages/extract-file");
    found.set(path, (await extractFile(path, text)).definitions);
    await pace();
  }
  return found;
}

/** The innermost function or type around a line. */
export function enclosing(definitions: Definition[] = [], line: number): Definition | undefined {
  return definitions.findLast(
    ({ label, startLine, endLine }) => label !== "Variable" && startLine <= line && line <= endLine,
  );
}

/** For a search that is a symbol's name, where it is defined and how to get its real callers. */
export function callersHint(pattern: string, definitions: Map<string, Definition[]>): string[] {
  const name = /^(?:\\b|\\\.|\.)?([\p{L}_$][\p{L}\d_$]*)(?:\\b|\\?\(|\\s\*\\\()?$/u.exec(pattern)?.[1];
  const [first] = [...definitions].flatMap(([path, own]) =>
    own
      .filter((it) => it.name === name && ["Function", "Method", "Class"].includes(it.label))
      .map((it) => `${path}:${it.nameLine}`),
  );
  return first ? [`[${name} is defined at ${first}. trace_path gives its resolved callers, without namesakes.]`] : [];
}
