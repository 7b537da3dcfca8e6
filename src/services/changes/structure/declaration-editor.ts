import type { Node } from "web-tree-sitter";
import { ToolError } from "../../../base/errors";
import { convertIndent, indentOf, indentUnit } from "../text/indentation";
import { linesWithEndings, type Splice } from "../text/lines";
import { bodyOf, declarationsIn, firstAttached, wrappersOf, type Declaration, type Wanted } from "./declarations";
import { renameInFile } from "./rename";

export interface SyntaxEdit extends Wanted {
  operation: "replace" | "insert_before" | "insert_after" | "delete" | "rename";
  newBody?: string;
  newName?: string;
}

/** One way to make an edit. */
export interface Attempt {
  splices: Splice[];
  /** Whether the result is what this way of reading the edit supposes. */
  confirms?(root: Node): boolean;
  notes?: string[];
}

/** Works out the ways to make one edit to one declaration, the likeliest first. */
export class DeclarationEditor {
  private readonly unit: string;
  private readonly statement: Node;
  private readonly indent: string;

  constructor(
    private readonly text: string,
    private readonly root: Node,
    private readonly target: Declaration,
    private readonly literals: Set<number>,
  ) {
    this.unit = indentUnit(linesWithEndings(text)) ?? "    ";
    this.statement = wrappersOf(target.node).at(-1) ?? target.node;
    this.indent = indentOf(text.slice(this.lineStart(this.statement.startIndex), this.statement.startIndex));
  }

  attempts({ operation, newBody: code = "", newName = "" }: SyntaxEdit): Attempt[] {
    const { start, end } = this.extent();
    const gap = /^\n*/.exec(this.text.slice(end))![0].length > 2 ? "\n\n\n" : "\n\n";
    switch (operation) {
      case "replace":
        return this.replacements(code);
      case "insert_before":
        return [
          { splices: [{ start, end: start, text: this.place(code, this.indent).trimStart() + gap + this.indent }] },
        ];
      case "insert_after":
        return [{ splices: [{ start: end, end, text: gap + this.place(code, this.indent) }] }];
      case "delete":
        return this.deletions(start, end);
      case "rename": {
        const { splices, left } = renameInFile(this.root, this.target, newName);
        const mention = `${this.target.name.text} is still mentioned at line ${left.slice(0, 20).join(", ")}`;
        return [{ splices, notes: left.length ? [mention] : [] }];
      }
    }
  }

  /** The declaration with its comments and attributes, and a semicolon or a comment that ends its last line. */
  private extent(): { start: number; end: number } {
    const last = this.statement.endIndex - (this.statement.text.length - this.statement.text.trimEnd().length);
    const tail = /^;?(?:[ \t]*(?:\/\/|#).*)?/.exec(this.text.slice(last))![0];
    return { start: firstAttached(this.statement).startIndex, end: last + tail.length };
  }

  /** Models give a body bare, in its braces, or with the whole declaration around it. */
  private replacements(code: string): Attempt[] {
    const body = bodyOf(this.target.node);
    const whole = code.includes(this.target.name.text) ? [this.wholeDeclaration(code)] : [];
    if (!body) {
      if (whole.length) return whole;
      throw new ToolError(`${this.target.qualifiedName} has no body.`, {
        advice: { model: "Give its whole new declaration as newBody." },
      });
    }
    const over = (start: number, text: string): Attempt => ({ splices: [{ start, end: body.endIndex, text }] });
    const inner = this.place(code, this.indent + this.unit);
    const asGiven = over(body.startIndex, this.place(code, this.indent).trimStart());
    const braced = (start: number): Attempt => over(start, code ? `{\n${inner}\n${this.indent}}` : "{}");
    const brace =
      body.children.slice(0, 2).find(({ type }) => type === "{") ?? (body.text.startsWith("{") ? body : undefined);
    if (brace) {
      const kept = over(brace.startIndex, asGiven.splices[0]!.text);
      return [
        ...whole,
        ...(/^\s*\{[^]*\}$/.test(code) ? [kept] : []),
        braced(brace.startIndex),
        ...(body.type === "object" ? [asGiven] : []),
      ];
    }
    if (!/^(block|body_statement)$/.test(body.type))
      return [...whole, asGiven, ...(body.parent?.type === "arrow_function" ? [braced(body.startIndex)] : [])];
    // An indented block's first comments stand outside it in the tree.
    let head = body.previousSibling!;
    while (head.type === "comment" && head.startPosition.row > head.previousSibling!.endPosition.row)
      head = head.previousSibling!;
    return [...whole, over(head.endIndex, `\n${inner}`)];
  }

  /** What `code` does not repeat of the comments, decorators and `export` before the declaration stays. */
  private wholeDeclaration(code: string): Attempt {
    const opening = (text: string): string | undefined => /^\s*(\w+|\W)/.exec(text)?.[1];
    const layers = [this.target.node, ...wrappersOf(this.target.node), firstAttached(this.statement)];
    const innermost = layers.find(({ type }) => !/declarator$|_spec$/.test(type)) ?? this.statement;
    const from = layers.findLast(({ text }) => opening(text) === opening(code)) ?? innermost;
    const text = this.place(code, this.indent).trimStart();
    const { startIndex: start } = from;
    const wanted = this.target.qualifiedName;
    const type = this.target.node.type;
    const confirms = (root: Node): boolean =>
      declarationsIn(root).some(({ node, qualifiedName }) => {
        const outer = wrappersOf(node).at(-1) ?? node;
        const fills = firstAttached(outer).startIndex <= start && outer.endIndex >= start + text.length - 1;
        return qualifiedName === wanted && node.type === type && fills;
      });
    return {
      splices: [{ start, end: this.statement.endIndex, text }],
      confirms,
      notes: ["replaced the whole declaration"],
    };
  }

  private deletions(start: number, end: number): Attempt[] {
    const before = this.text.slice(0, this.lineStart(start));
    const after = /^[ \t]*(\n|$)((?:[ \t]*\n)*)/.exec(this.text.slice(end));
    if (!after || this.text.slice(before.length, start).trim()) {
      const [commaBefore, commaAfter] = [
        /,\s*$/.exec(this.text.slice(0, start)),
        /^\s*,\s*/.exec(this.text.slice(end)),
      ];
      const range = commaAfter
        ? { start, end: end + commaAfter[0].length }
        : { start: start - (commaBefore?.[0].length ?? 0), end };
      return [{ splices: [{ ...range, text: "" }] }];
    }
    // One of the two gaps goes with it: the one above where it was the last in its block.
    const blanksAbove = before.length - before.trimEnd().length - 1;
    const isLast = !after[2] || !this.statement.nextNamedSibling;
    const keepsGap = !isLast && blanksAbove < 1 && Boolean(firstAttached(this.statement).previousNamedSibling);
    const range = isLast
      ? {
          start: before.length - (this.statement.nextNamedSibling ? 0 : Math.max(0, blanksAbove)),
          end: end + after[0].length - after[2]!.length,
        }
      : { start: before.length, end: end + after[0].length - (keepsGap ? after[2]!.length : 0) };
    return [{ splices: [{ ...range, text: "" }] }];
  }

  /** `code` at `indent`, in the file's unit of indentation. */
  private place(code: string, indent: string): string {
    const lines = code.split("\n");
    const base = indentOf(lines[0]!);
    const bare = lines.map((line) => (line.startsWith(base) ? line.slice(base.length) : line.trimStart()));
    const from = indentUnit(bare.filter((_, row) => !this.literals.has(row))) ?? this.unit;
    const shift = (line: string): string =>
      line.trim() ? indent + convertIndent(indentOf(line), from, this.unit) + line.trimStart() : "";
    return bare.map((line, row) => (this.literals.has(row) ? lines[row] : shift(line))).join("\n");
  }

  private lineStart(index: number): number {
    return index === 0 ? 0 : this.text.lastIndexOf("\n", index - 1) + 1;
  }
}
