import { linesOf } from "../../../base/lines";
import { shorten } from "../../../base/words";
import type { LineRange } from "../history/line-tracking";
import type { ChunkType, ChunkContent } from "./chunk";

/** A definition that the graph found. */
export interface ChunkedDefinition {
  id: number;
  parentId: number | null;
  label: string;
  name: string;
  symbolId: string;
  /** With its doc comment. */
  startLine: number;
  endLine: number;
  signature: string;
  summary?: string | null;
  isTest: boolean;
  isExported: boolean;
}

interface Line {
  number: number;
  text: string;
  /** Stands in for a member that is a chunk of its own. */
  isStub?: boolean;
}

const maxCharacters = { code: 3000, prose: 1200 };
const maxLineLength = 2000;

const typeByLabel: Record<string, ChunkType> = {
  Function: "function",
  Method: "function",
  Class: "class",
  Module: "class",
  Interface: "interface",
  Enum: "enum",
  Type: "type",
  Variable: "variable",
  Section: "section",
};

const fixtureName = /^(set_?up|tear_?down|(before|after)(_?(each|all|class))?$)/i;
/** Lines that say nothing to search for: imports, and the brackets left over around them. */
const boilerplate =
  /^\s*($|(import|from|package|using|use|#include)\b|export\s+[*{].*\bfrom\b|[\w$]+,\s*$|[)\]}][\s;]*($|from\b))/;

/** Cuts a file along its definitions. What lies between them becomes blocks. */
export function chunkFile(text: string, definitions: ChunkedDefinition[], isProse: boolean): ChunkContent[] {
  const lines = linesOf(text);
  const ids = new Set(definitions.map(({ id }) => id));
  const childrenOf = new Map<number | null, ChunkedDefinition[]>();
  for (const definition of definitions.toSorted((a, b) => a.startLine - b.startLine)) {
    const parent = definition.parentId !== null && ids.has(definition.parentId) ? definition.parentId : null;
    if (!childrenOf.get(parent)?.push(definition)) childrenOf.set(parent, [definition]);
  }
  const limit = isProse ? maxCharacters.prose : maxCharacters.code;
  const chunks: ChunkContent[] = [];

  const visit = (node: ChunkedDefinition, owners: string[], setupLine: number | undefined, isLocal: boolean): void => {
    const children = childrenOf.get(node.id) ?? [];
    const isSuite = children.some((child) => child.isTest && child.label !== "Variable");
    const type = typeOf(node, isSuite);
    const members = children.filter((child) => standsAlone(child, type));
    let own = numberedLines(lines, node.startLine, node.endLine, [], false);
    // A function reads best whole, with its closures, for as long as that fits.
    if (members.length && (type !== "function" || lengthOf(own) > limit)) {
      own = numberedLines(lines, node.startLine, node.endLine, members, type !== "section" && type !== "test_setup");
    }
    const pieces = split(own, limit);
    pieces.forEach((piece, part) => {
      const { startLine, endLine, ranges } = lineRangesOf(piece);
      chunks.push({
        startLine,
        endLine,
        ranges,
        type,
        name: node.name,
        symbolId: node.symbolId,
        owner: owners.join(" "),
        part,
        parts: pieces.length,
        symbolLines: node.endLine - node.startLine + 1,
        isTest: node.isTest || isSuite,
        isExported: node.isExported,
        isLocal,
        setupLine,
        depth: type === "section" ? (/^ *(#+)/.exec(own[0]!.text)?.[1]?.length ?? owners.length + 1) : undefined,
        summary:
          (!part &&
            node.summary
              ?.split(/\n\s*\n/)[0]!
              .replace(/\s+/g, " ")
              .trim()) ||
          undefined,
        text: (part ? `${node.signature || node.name}\n…\n` : "") + textOf(piece),
      });
    });
    const setup = type === "test_setup" ? (pieces[0]?.[0]?.number ?? setupLine) : setupLine;
    for (const member of members) visit(member, [...owners, node.name], setup, type === "function" || type === "test");
  };

  const top = childrenOf.get(null) ?? [];
  for (const node of top) visit(node, [], undefined, false);
  for (const run of runsOf(numberedLines(lines, 1, lines.length, top, false))) {
    if (!isProse && run.every(({ text }) => boilerplate.test(text))) continue;
    for (const piece of split(run, limit)) chunks.push(blockOf(piece, "block"));
  }
  return chunks.sort((a, b) => a.startLine - b.startLine);
}

/** Cuts a collection's document into passages that an embedding model can take in whole. */
export function chunkDocument(text: string): ChunkContent[] {
  const sentences = linesOf(text).flatMap((line, index) =>
    (line.match(/.{1,900}(?:[.!?。]\s+|$)|.{1,900}\s|.{1,900}/gsu) ?? [""]).map((piece) => ({
      number: index + 1,
      text: piece,
    })),
  );
  return split(sentences, 1000).map((piece, part, { length }) => ({
    ...blockOf(piece, "document"),
    part,
    parts: length,
  }));
}

function typeOf(node: ChunkedDefinition, isSuite: boolean): ChunkType {
  const type = typeByLabel[node.label] ?? "block";
  if (isSuite && (type === "class" || type === "function")) return "test_setup";
  return node.isTest && type === "function" ? "test" : type;
}

/** Fields stay in their class's outline, locals in their function, and fixtures in their suite's setup. */
function standsAlone(child: ChunkedDefinition, parent: ChunkType): boolean {
  if (child.label === "Variable" || parent === "interface" || parent === "type") return false;
  return parent !== "test_setup" || !fixtureName.test(child.name);
}

function numberedLines(
  lines: string[],
  start: number,
  end: number,
  without: ChunkedDefinition[],
  stubs: boolean,
): Line[] {
  const result: Line[] = [];
  let next = start;
  const takeUpTo = (last: number): void => {
    for (; next <= Math.min(last, end, lines.length); next++) {
      result.push({ number: next, text: shorten(lines[next - 1]!, maxLineLength) });
    }
  };
  for (const member of without) {
    // A member on its owner's first line must not take that line away.
    takeUpTo(stubs ? Math.max(start, member.startLine - 1) : member.startLine - 1);
    if (stubs && member.startLine >= next) {
      const indent = /^\s*/.exec(lines[member.startLine - 1] ?? "")![0];
      result.push({ number: member.startLine, text: `${indent}${member.signature || member.name} …`, isStub: true });
    }
    next = Math.max(next, member.endLine + 1);
  }
  takeUpTo(end);
  return result;
}

function isBlank(line: Line): boolean {
  return !line.text.trim();
}

function lengthOf(lines: Line[]): number {
  return lines.reduce((sum, { text }) => sum + text.length + 1, 0);
}

function runsOf(lines: Line[]): Line[][] {
  const runs: Line[][] = [];
  lines.forEach((line, i) => (lines[i - 1]?.number === line.number - 1 ? runs.at(-1)!.push(line) : runs.push([line])));
  return runs;
}

/** Pieces of about equal size, cut at a blank line where there is one nearby, with no blank line at either end. */
function split(lines: Line[], limit: number): Line[][] {
  const total = lengthOf(lines);
  const aim = total <= limit ? Infinity : total / Math.ceil(total / limit);
  const pieces: Line[][] = [[]];
  let size = 0;
  for (const line of lines) {
    if (size && (size + line.text.length > limit || (size > aim * 0.85 && isBlank(line)))) {
      pieces.push([]);
      size = 0;
    }
    if (!size && isBlank(line)) continue;
    pieces.at(-1)!.push(line);
    size += line.text.length + 1;
  }
  return pieces
    .map((piece) => piece.slice(0, piece.findLastIndex((line) => !isBlank(line)) + 1))
    .filter((piece) => piece.length);
}

function textOf(lines: Line[]): string {
  // The blank lines around members that were left out would pile up.
  const kept = lines.filter((line, i) => !i || line.number <= lines[i - 1]!.number + 1 || !isBlank(line));
  return kept.map(({ text }) => text).join("\n");
}

function lineRangesOf(piece: Line[]): Pick<ChunkContent, "startLine" | "endLine" | "ranges"> {
  const [startLine, endLine] = [piece[0]!.number, piece.at(-1)!.number];
  if (piece.length > endLine - startLine && !piece.some(({ isStub }) => isStub)) return { startLine, endLine };
  const runs = runsOf(piece.filter(({ isStub }) => !isStub)).filter((run) => !run.every(isBlank));
  return { startLine, endLine, ranges: runs.map((run): LineRange => [run[0]!.number, run.at(-1)!.number]) };
}

function blockOf(piece: Line[], type: ChunkType): ChunkContent {
  const place = lineRangesOf(piece);
  const unnamed = { name: "", symbolId: "", owner: "", isTest: false, isExported: false, isLocal: false };
  return { ...place, ...unnamed, type, part: 0, parts: 1, symbolLines: piece.length, text: textOf(piece) };
}
