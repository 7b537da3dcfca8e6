// `@path` in an instruction file brings in that file.
import { existsSync } from "node:fs";
import path from "node:path";
import type { GuidanceFiles, Source } from "./guidance-files";

const maxDepth = 5;
const maxImports = 50;

/** The paths after an `@` that begins a word, outside code. A space in one is written `\ `. */
export function importsIn(text: string): string[] {
  const prose = text.replace(/^[ \t]*(`{3,}|~{3,})[^]*?(?:^[ \t]*\1|(?![^]))|`[^`\n]*`/gm, " ");
  return [...prose.matchAll(/(?<=^|[\s(])@((?:\\ |[^\s\0)])+)/g)].map(([, given = ""]) =>
    given.replaceAll("\\ ", " ").replace(/#.*|(?<=[^.])[.,;:!?]$/, ""),
  );
}

/**
 * The sources, each followed by what it imports, and none twice. A path is taken from the importing file's folder, or
 * else from `root`. One that names no file, such as `@types/node`, is just text.
 */
export async function withImports(sources: Source[], root: string, files: GuidanceFiles): Promise<Source[]> {
  const seen = new Set(sources.map(({ file }) => file));
  const expand = async (source: Source, depth: number): Promise<Source[]> => {
    const found = [source];
    for (const given of depth < maxDepth ? importsIn(source.text).slice(0, maxImports) : []) {
      if (given.startsWith("~/")) files.report(`${source.name} imports ${given}, which is outside the workspace.`);
      const file = [path.dirname(source.file), root].map((from) => path.resolve(from, given)).find(existsSync);
      if (!file || seen.has(file) || seen.size >= sources.length + maxImports) continue;
      seen.add(file);
      const [imported] = await files.sources([file]);
      if (imported) found.push(...(await expand({ ...imported, importedBy: source.name }, depth + 1)));
    }
    return found;
  };
  const all: Source[] = [];
  for (const source of sources) all.push(...(await expand(source, 0)));
  return all;
}
