import { sha256 } from "../../base/hash";
import { splitLines } from "../../base/lines";
import type { Definition, FileFacts } from "../shared/facts";

interface Heading {
  title: string;
  depth: number;
  line: number;
  column: number;
}

/** A section runs from its heading to the next heading of the same or a higher rank. */
export async function extractMarkdown(path: string, source: string): Promise<FileFacts> {
  const lines = splitLines(source.trimEnd());
  const definitions: Definition[] = [];
  const open: { index: number; depth: number }[] = [];
  const seen = new Map<string, number>();
  for (const { title, depth, line, column } of headings(lines)) {
    while (open.length && open.at(-1)!.depth >= depth) definitions[open.pop()!.index]!.endLine = line - 1;
    const trail = [path, ...open.map(({ index }) => definitions[index]!.name), title].join("\n");
    const repeat = seen.get(trail) ?? 0;
    seen.set(trail, repeat + 1);
    definitions.push({
      label: "Section",
      name: title,
      symbolId: `doc:${sha256(`${trail}\n${repeat}`).slice(0, 12)}`,
      ...(open.length ? { parent: open.at(-1)!.index } : {}),
      startLine: line,
      endLine: lines.length,
      nameLine: line,
      nameColumn: column,
      signature: `${"#".repeat(depth)} ${title}`,
      isExported: false,
      isTest: false,
      isEntryPoint: false,
    });
    open.push({ index: definitions.length - 1, depth });
  }
  return { language: "markdown", definitions, unparsed: [], model: null };
}

function* headings(lines: string[]): Generator<Heading> {
  const frontMatterEnd = lines[0]?.trim() === "---" ? lines.findIndex((line, at) => at && line.trim() === "---") : -1;
  let fence: string | undefined;
  for (let at = frontMatterEnd + 1; at < lines.length; at++) {
    const line = lines[at]!;
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence || marks) {
      if (!fence) fence = marks;
      else if (marks?.startsWith(fence) && line.trim() === marks) fence = undefined;
      continue;
    }
    const hashes = /^ {0,3}(#{1,6})[ \t]+(?=\S)/.exec(line);
    const underline = /^ {0,3}(=+|-+)[ \t]*$/.exec(lines[at + 1] ?? "")?.[1];
    if (hashes) {
      const title = line.slice(hashes[0].length).trim().replace(/\s#+$/, "").trim();
      yield { title, depth: hashes[1]!.length, line: at + 1, column: hashes[0].length + 1 };
    } else if (underline && /^ {0,3}(?![-*+] )[^\s>|<]/.test(line) && !lines[at - 1]?.replace(/^---$/, "").trim()) {
      yield { title: line.trim(), depth: underline[0] === "=" ? 1 : 2, line: at + 1, column: line.search(/\S/) + 1 };
    }
  }
}
