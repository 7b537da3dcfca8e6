// A syntax tree copied into plain objects in one pass. Each property of a tree-sitter node is a call into
// WebAssembly, so code that looks at every node runs several times faster on the copy.
import type { Language, Node, Tree } from "web-tree-sitter";

export interface Span {
  start: number;
  end: number;
}

const none: never[] = [];

export class SyntaxNode implements Span {
  /** Named children, without comments. */
  children: SyntaxNode[] = none;
  /** Keywords and operators among the children. Brackets and separators are left out. */
  tokens: string[] = none;

  constructor(
    readonly type: string,
    readonly field: string | null,
    readonly start: number,
    readonly end: number,
  ) {}

  child(field: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.field === field) return child;
    return undefined;
  }

  childOfType(type: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.type === type) return child;
    return undefined;
  }

  has(token: string): boolean {
    return this.tokens.includes(token);
  }
}

export interface Snapshot {
  root: SyntaxNode;
  comments: Span[];
  /** Nodes nested so deeply that they count as errors, which keeps recursive readers within the stack. */
  tooDeep: Span[];
}

const maxDepth = 500;
const errorTypeId = 0xffff;
const punctuation = new Set(["(", ")", "[", "]", "{", "}", ",", ".", ":", ";", '"', "'", "`"]);

type Kind = "named" | "token" | "comment" | "dropped";
const kindsByLanguage = new WeakMap<Language, Kind[]>();

function kindsOf(language: Language): Kind[] {
  let kinds = kindsByLanguage.get(language);
  if (!kinds) {
    kinds = Array.from(language.types, (type, id): Kind => {
      if (type === "comment") return "comment";
      if (/^(string_(start|end|content|fragment)|escape_sequence|line_continuation)$/.test(type)) return "dropped";
      if (language.nodeTypeIsNamed(id)) return "named";
      return punctuation.has(type) ? "dropped" : "token";
    });
    kindsByLanguage.set(language, kinds);
  }
  return kinds;
}

/** `offset` is added to every position, for a tree that was parsed from a part of a file. */
export function snapshot(tree: Tree, offset = 0): Snapshot {
  const { types, fields } = tree.language;
  const kinds = kindsOf(tree.language);
  const { type: rootType, endIndex } = tree.rootNode;
  const comments: Span[] = [];
  const tooDeep: Span[] = [];
  let depth = 0;

  const cursor = tree.walk();
  const copyChildren = (node: SyntaxNode): void => {
    if (!cursor.gotoFirstChild()) return;
    do copyInto(node);
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  };
  const copyInto = (node: SyntaxNode): void => {
    const id = cursor.nodeTypeId;
    const kind = id === errorTypeId ? "named" : kinds[id];
    if (kind === "named") {
      const type = id === errorTypeId || depth === maxDepth ? "ERROR" : types[id]!;
      const child = new SyntaxNode(
        type,
        fields[cursor.currentFieldId] ?? null,
        offset + cursor.startIndex,
        offset + cursor.endIndex,
      );
      if (node.children === none) node.children = [child];
      else node.children.push(child);
      if (depth === maxDepth) tooDeep.push(child);
      else if (type !== "identifier") {
        depth++;
        copyChildren(child);
        depth--;
      }
    } else if (kind === "token") {
      if (node.tokens === none) node.tokens = [types[id]!];
      else node.tokens.push(types[id]!);
    } else if (kind === "comment") comments.push({ start: offset + cursor.startIndex, end: offset + cursor.endIndex });
  };

  const root = new SyntaxNode(rootType, null, offset, offset + endIndex);
  try {
    copyChildren(root);
  } finally {
    cursor.delete();
  }
  return { root, comments, tooDeep };
}

/** The parts of a tree that did not parse. */
export function errorSpans(tree: Tree, offset = 0): Span[] {
  const spans: Span[] = [];
  const pending: Node[] = [tree.rootNode];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!node.hasError) continue;
    const inner = node.isError ? [] : node.children.filter((child) => child.hasError);
    if (inner.length) pending.push(...inner);
    else spans.push({ start: offset + node.startIndex, end: offset + node.endIndex });
  }
  return spans;
}

export function lengthOf(spans: Span[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start + 1, 0);
}

/** Spaces in place of everything but line breaks, which keeps every offset and line. */
export function blank(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}
