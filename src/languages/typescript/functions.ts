import type { Span, SyntaxNode } from "../shared/syntax/snapshot";
import {
  builtin,
  derived,
  Flag,
  list,
  member,
  Op,
  term,
  Term,
  union,
  unknown,
  declaration,
} from "../shared/terms/terms";
import { Expressions } from "./expressions";
import type { FunctionOptions } from "./types";

/** Functions, their parameters, and the patterns that take values apart. */
export abstract class Functions extends Expressions {
  protected abstract statements(nodes: SyntaxNode[]): void;
  protected abstract decorate(node: SyntaxNode): void;

  protected functionValue(node: SyntaxNode, options: FunctionOptions = {}): Term {
    const { definition = -1, expected = unknown } = options;
    const { file, frame: outer } = this;
    const body = node.child("body");
    const name = file.definitions[definition]?.name ?? "";
    const made = new Term(Op.Function, name, [], options.flags ?? 0, definition);
    const hasOwnThis = body && node.type !== "arrow_function";
    let self = options.self ?? (hasOwnThis ? unknown : outer.self);
    if (hasOwnThis && expected !== unknown && self.op !== Op.Self) self = term(Op.ReceiverOf, expected, self);
    const frame = { self, owner: outer.owner, expectedResult: unknown, returns: [], yields: [] } as typeof outer;
    this.frame = frame;
    file.measuring(definition, () =>
      this.scoped(() => {
        const typeParameters = this.typeParameters(node);
        const parameters = this.parameters(node, expected);
        const receiver = frame.self === self ? [] : [frame.self];
        const resultNode = node.child("return_type") ?? node.child("type");
        const declared = resultNode && this.type(resultNode);
        const wanted = declared ?? derived(Op.ResultOf, expected);
        frame.expectedResult = node.has("async") ? derived(Op.Await, wanted) : wanted;
        if (body?.type === "statement_block") this.statements(body.children);
        else if (body) frame.returns.push(this.value(body, frame.expectedResult));
        made.kids = [list(parameters), declared ?? this.inferredResult(node, name), typeParameters, ...receiver];
      }),
    );
    this.frame = outer;
    if (!body) made.flags |= Flag.Overload;
    if (!body && definition >= 0) delete file.definitions[definition]!.complexity;
    return made;
  }

  private inferredResult(node: SyntaxNode, name: string): Term {
    const { returns, yields } = this.frame;
    if (node.has("*")) return new Term(Op.Returns, name, [builtin("Generator", union(yields))]);
    const result = new Term(Op.Returns, name, returns);
    return node.has("async") ? builtin("Promise", term(Op.Await, result)) : result;
  }

  private parameters(node: SyntaxNode, expected: Term): Term[] {
    const single = node.child("parameter");
    const parameters: Term[] = [];
    for (const item of single ? [single] : (node.child("parameters")?.children ?? [])) {
      const hasDefault = item.type === "assignment_pattern";
      const pattern = hasDefault ? item.children[0]! : (item.child("pattern") ?? item);
      const [typeNode, defaultNode] = [item.child("type"), item.child(hasDefault ? "right" : "value")];
      const type = typeNode ? this.type(typeNode) : this.documentedType(node, pattern);
      if (pattern.type === "this") {
        this.frame.self = type ?? unknown;
        continue;
      }
      this.decorate(item);
      if (defaultNode) this.file.branches++;
      const fallback = this.value(defaultNode, type);
      const isRest = pattern.type === "rest_pattern";
      const flags = (isRest ? Flag.Rest : 0) | (defaultNode || item.type === "optional_parameter" ? Flag.Optional : 0);
      const name = pattern.type === "identifier" ? this.file.text(pattern) : "";
      const parameter = new Term(Op.Parameter, name, [fallback], flags, this.file.current);
      if (type) {
        parameter.kids[0] = isRest ? derived(Op.Element, type) : type;
        parameter.flags |= Flag.Typed;
      } else if (expected !== unknown) {
        parameter.kids[0] = new Term(Op.ParameterOf, String(parameters.length), [expected]);
        parameter.flags |= Flag.Contextual;
      }
      this.destructure(
        isRest ? pattern.children[0] : pattern,
        isRest ? (type ?? builtin("Array", parameter)) : parameter,
      );
      const isField = item.has("readonly") || item.childOfType("accessibility_modifier");
      if (isField) this.frame.owner?.kids.push(declaration(name, parameter, -1, Flag.Typed));
      parameters.push(parameter);
    }
    return parameters;
  }

  /** The type that a JSDoc comment gives a parameter, when it is a plain name or an array of one. */
  private documentedType(node: SyntaxNode, pattern: SyntaxNode): Term | undefined {
    if (pattern.type !== "identifier" || !/\.[cm]?jsx?$/.test(this.file.path)) return undefined;
    const { source } = this.file;
    const lineStart = source.lastIndexOf("\n", node.start) + 1;
    const comment = node.start - lineStart < 200 && this.file.commentAbove(lineStart);
    if (!comment) return undefined;
    for (const [, name, isArray, parameter] of this.file
      .text(comment)
      .matchAll(/@param \{[?!]?([A-Z]\w*)(\[\])?\??=?\} \[?([\w$]+)/g)) {
      if (parameter !== this.file.text(pattern) || name === "Object") continue;
      const type = term(Op.Instance, this.lookup(name!));
      return isArray ? builtin("Array", type) : type;
    }
    return undefined;
  }

  protected destructure(
    pattern: SyntaxNode | undefined,
    value: Term,
    bind = (name: SyntaxNode, part: Term): void => this.scope.bind(this.file.text(name), part),
  ): void {
    switch (pattern?.type) {
      case "identifier":
      case "shorthand_property_identifier_pattern":
        return bind(pattern, value);
      case "assignment_pattern":
      case "object_assignment_pattern":
        this.file.branches++;
        return this.destructure(pattern.children[0], union([value, this.value(pattern.children[1])]), bind);
      case "object_pattern":
        for (const item of pattern.children) {
          if (item.type === "rest_pattern") this.destructure(item.children[0], value, bind);
          else
            this.destructure(item.child("value") ?? item, member(value, this.keyName(item.children[0] ?? item)), bind);
        }
        return;
      case "array_pattern":
        for (const item of pattern.children) {
          const position = this.commasIn({ start: pattern.start, end: item.start }, pattern.children);
          if (item.type === "rest_pattern") this.destructure(item.children[0], value, bind);
          else this.destructure(item, derived(Op.Element, value, String(position)), bind);
        }
        return;
      default:
        this.value(pattern);
    }
  }

  /** Holes, as in `[, second]`, leave no node, so positions are counted by the commas between items. */
  private commasIn({ start, end }: Span, items: SyntaxNode[]): number {
    const count = (span: Span): number => this.file.text(span).split(",").length - 1;
    return items.reduce((commas, item) => commas - (item.end <= end ? count(item) : 0), count({ start, end }));
  }

  protected keyName(key: SyntaxNode): string {
    return key.type === "string" ? this.stringValue(key) : this.file.text(key);
  }
}
