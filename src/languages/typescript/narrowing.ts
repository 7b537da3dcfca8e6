import type { SyntaxNode } from "../shared/syntax/snapshot";
import { Flag, member, Op, term, Term, unknown } from "../shared/terms/terms";
import { ScriptScope } from "./scope";
import { Types } from "./types";

type Fact = [path: string, value: Term];

/** What conditions say about the values that they test. */
export abstract class Narrowing extends Types {
  /** Enters a scope in which `condition` is known to be true, or false. The caller restores the scope. */
  protected assume(condition: SyntaxNode | undefined, holds: boolean): void {
    if (!condition) return;
    const [first, second] = condition.children;
    const [operator] = condition.tokens;
    if (condition.type === "parenthesized_expression") return this.assume(first, holds);
    if (condition.type === "unary_expression" && operator === "!") return this.assume(first, !holds);
    if (operator === "&&" || operator === "||") {
      if ((operator === "&&") !== holds) return this.learn(this.factOf(condition, holds));
      this.assume(first, holds);
      return this.assume(second, holds);
    }
    this.learn(this.factOf(condition, holds));
  }

  protected learn(fact: Fact | undefined): void {
    if (!fact) return;
    this.scope = new ScriptScope(this.scope, true);
    this.scope.names.set(...fact);
    this.scope.narrowsPaths ||= fact[0].includes(".");
  }

  protected assuming<T>(condition: SyntaxNode | undefined, holds: boolean, walk: () => T): T {
    const outer = this.scope;
    this.assume(condition, holds);
    const result = walk();
    this.scope = outer;
    return result;
  }

  private factOf(condition: SyntaxNode, holds: boolean): Fact | undefined {
    const [first, second] = condition.children;
    const [operator = ""] = condition.tokens;
    if (first && condition.type === "parenthesized_expression") return this.factOf(first, holds);
    if (first && condition.type === "unary_expression" && operator === "!") return this.factOf(first, !holds);
    if (!first || !second) return undefined;
    if (operator === (holds ? "||" : "&&")) {
      const one = this.factOf(first, holds);
      const other = one && this.factOf(second, holds);
      return one && one[0] === other?.[0] ? [one[0], term(Op.Union, one[1], other[1])] : undefined;
    }
    if (!isPath(first)) return undefined;
    const flags = holds ? 0 : Flag.Negated;
    if (condition.type === "call_expression") {
      const subject = second.children[0];
      if (second.type !== "arguments" || !subject || !isPath(subject)) return undefined;
      const value = this.quietly(subject);
      const test = term(Op.Call, this.quietly(first), unknown, value);
      return [this.file.text(subject), new Term(Op.Guard, "", [value, test], flags)];
    }
    if (operator === "instanceof" && isPath(second)) {
      const type = term(Op.New, this.quietly(second), unknown);
      return [this.file.text(first), new Term(Op.Narrow, "", [this.quietly(first), type], flags)];
    }
    return /^[=!]==?$/.test(operator)
      ? this.discriminated(first, [second], operator.startsWith("=") === holds)
      : undefined;
  }

  /** What `shape` is when `shape.kind` is, or is not, one of some values. */
  protected discriminated(tag: SyntaxNode | undefined, values: SyntaxNode[], holds: boolean): Fact | undefined {
    if (tag?.type !== "member_expression" || !isPath(tag) || !values.length) return undefined;
    const literals = values.map((node) =>
      node.type === "member_expression" && isPath(node) ? this.quietly(node) : this.literal(node),
    );
    if (literals.some(({ op }) => op === Op.External)) return undefined;
    const [subject, property] = [tag.children[0]!, this.file.text(tag.children.at(-1)!)];
    const kids = [this.quietly(subject), ...literals];
    return [this.file.text(subject), new Term(Op.Discriminate, property, kids, holds ? 0 : Flag.Negated)];
  }

  /** The term for a dotted path, without noting a use of it. */
  protected quietly(path: SyntaxNode): Term {
    if (path.type === "this") return this.scope.find("this") ?? this.frame.self;
    if (path.type === "identifier") return this.lookup(this.file.text(path));
    return this.narrowed(path) ?? member(this.quietly(path.children[0]!), this.file.text(path.children.at(-1)!));
  }

  protected narrowed(node: SyntaxNode): Term | undefined {
    return this.scope.narrowsPaths && isPath(node) ? this.scope.find(this.file.text(node)) : undefined;
  }
}

export function isPath(node: SyntaxNode): boolean {
  return (
    node.type === "identifier" ||
    node.type === "this" ||
    (node.type === "member_expression" && isPath(node.children[0]!))
  );
}
