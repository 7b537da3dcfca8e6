import type { Language } from "../language";
import { parserFor, parseWith } from "./parsers";
import { errorSpans, lengthOf, snapshot, SyntaxNode, type Span } from "./snapshot";

export interface Parsed {
  root: SyntaxNode;
  comments: Span[];
  unparsed: Span[];
}

export interface Recovery {
  /** Rewrites valid code that the grammar cannot read into code that it can, keeping every offset. */
  repair?(source: string): string;
  /** Matches, without consuming anything, where a top-level declaration begins. */
  declarationStart: RegExp;
}

/** Parses a file so that a syntax error costs no more than the top-level declaration that it is in. */
export async function parseTolerantly(language: Language, source: string, recovery: Recovery): Promise<Parsed> {
  const parser = await parserFor(language);
  const parse = (text: string, offset = 0): Parsed => {
    const tree = parseWith(parser, text);
    try {
      const { root, comments, tooDeep } = snapshot(tree, offset);
      return { root, comments, unparsed: [...errorSpans(tree, offset), ...tooDeep] };
    } finally {
      tree.delete();
    }
  };

  let best = parse(source);
  if (!best.unparsed.length) return best;
  const repaired = recovery.repair?.(source) ?? source;
  if (repaired !== source) best = better(best, parse(repaired));
  if (!best.unparsed.length) return best;

  let offset = 0;
  const pieces = repaired
    .split(recovery.declarationStart)
    .map((text) => parse(text, (offset += text.length) - text.length));
  const root = new SyntaxNode(best.root.type, null, 0, source.length);
  root.children = pieces.flatMap((piece) => piece.root.children);
  const pieced = {
    root,
    comments: pieces.flatMap(({ comments }) => comments),
    unparsed: pieces.flatMap(({ unparsed }) => unparsed),
  };
  // An unclosed brace loses no text, but nests all that follows inside one function, so the pieces are preferred
  // unless cutting has broken more of them, as it does inside a long string.
  const broken = pieces.filter(({ unparsed }) => unparsed.length).length;
  return broken <= best.unparsed.length ? pieced : better(best, pieced);
}

function better(first: Parsed, second: Parsed): Parsed {
  return lengthOf(second.unparsed) < lengthOf(first.unparsed) ? second : first;
}
