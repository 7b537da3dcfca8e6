import type { Span, SyntaxNode } from "../shared/syntax/snapshot";
import type { FileBuilder } from "../shared/terms/file-builder";
import { SiteKind } from "../shared/terms/encoding";
import { builtin, derived, external, Flag, list, member, Op, term, Term, union, unknown } from "../shared/terms/terms";
import { annotation } from "./annotations";
import { PythonScope } from "./scope";

type Fact = [path: string, value: Term];

/** The conditions from which something may follow about a value's type. */
const informative = new Set(["call", "not_operator", "boolean_operator", "parenthesized_expression"]);

const operatorMethods: Record<string, string> = {
  "+": "__add__",
  "-": "__sub__",
  "*": "__mul__",
  "/": "__truediv__",
  "//": "__floordiv__",
  "%": "__mod__",
  "@": "__matmul__",
  "^": "__xor__",
  "<<": "__lshift__",
  ">>": "__rshift__",
  "&": "__and__",
  "|": "__or__",
};

/** Lowers Python expressions to terms, noting calls and uses on the way. */
export abstract class Expressions {
  protected scope = new PythonScope("module");

  constructor(protected readonly file: FileBuilder) {}

  protected abstract assign(target: SyntaxNode, value: Term): void;
  protected abstract parameters(node: SyntaxNode | undefined, inner: PythonScope, expected?: Term): Term[];

  protected value(node: SyntaxNode | undefined, expected = unknown): Term {
    if (!node) return unknown;
    const { children } = node;
    switch (node.type) {
      case "identifier":
      case "attribute": {
        const found = this.reference(node);
        this.file.site(SiteKind.Use, found, nameStart(node));
        return found;
      }
      case "call":
        return this.call(node);
      case "string":
      case "concatenated_string":
      case "comparison_operator":
      case "not_operator":
      case "unary_operator":
        for (const child of children) this.value(child);
        return external;
      case "integer":
      case "float":
      case "true":
      case "false":
      case "none":
        return external;
      case "parenthesized_expression":
        return this.value(children[0], expected);
      case "await":
        return derived(Op.Await, this.value(children[0]));
      case "subscript": {
        const [object, key] = children.map((child) => this.value(child)) as [Term, Term];
        const keyNode = children[1];
        if (keyNode?.type === "slice") return object;
        const isConstant = keyNode?.type === "integer" || keyNode?.type === "string";
        const constant = (isConstant && /^["']?(\w+)["']?$/.exec(this.file.text(keyNode))?.[1]) || "";
        return object === unknown || !key ? unknown : new Term(Op.Index, constant, [object]);
      }
      case "tuple":
      case "expression_list": {
        const items = children.map((child) => this.value(child));
        const isOpen = items.length > 8 || children.some((child) => child.type === "list_splat");
        return isOpen ? builtin("list", union(items)) : term(Op.Tuple, ...items);
      }
      case "list":
      case "set":
        return builtin(node.type, union(children.map((child) => this.value(child))));
      case "list_splat":
        return derived(Op.Element, this.value(children[0]));
      case "dictionary":
        return builtin("dict", unknown, union(children.map((child) => this.value(child))));
      case "pair":
        this.value(children[0]);
        return this.value(children[1]);
      case "list_comprehension":
      case "set_comprehension":
      case "generator_expression":
        return builtin(node.type === "generator_expression" ? "Iterator" : "list", this.comprehension(node));
      case "dictionary_comprehension":
        return builtin("dict", unknown, this.comprehension(node));
      case "conditional_expression": {
        this.file.branches++;
        const [yes, condition, no] = children;
        this.value(condition);
        return union([this.assuming(condition, true, yes), this.assuming(condition, false, no)]);
      }
      case "boolean_operator": {
        this.file.branches++;
        const left = this.value(children[0]);
        const right = this.assuming(children[0], node.has("and"), children[1]);
        return node.has("and") ? right : union([left, right]);
      }
      case "binary_operator":
        return this.operation(this.value(children[0]), node.tokens[0], this.value(children[1]));
      case "named_expression": {
        const value = this.value(children[1]);
        this.assign(children[0]!, value);
        return value;
      }
      case "lambda":
        return this.lambda(node, -1, expected);
      case "yield": {
        const value = this.value(children[0]);
        this.scope.yields.push(node.has("from") ? derived(Op.Element, value) : value);
        return node.has("from") ? unknown : this.scope.sent;
      }
      default:
        for (const child of children) this.value(child);
        return unknown;
    }
  }

  protected operation(left: Term, operator: string | undefined, right: Term): Term {
    const method = operatorMethods[operator ?? ""];
    if (left === external && operator === "%") return external;
    if (!method || left === unknown || left === external) return unknown;
    return term(Op.Call, member(left, method), unknown, right);
  }

  /** A name or an attribute, without noting a use of it. */
  protected reference(node: SyntaxNode): Term {
    if (node.type === "identifier") return this.scope.lookup(this.file.text(node));
    if (node.type !== "attribute") return this.value(node);
    const object = this.value(node.children[0]);
    const nameNode = node.children[1];
    const name = nameNode ? this.file.text(nameNode) : "";
    if (name === "__class__") return derived(Op.ClassOf, object);
    return (isPath(node) && this.scope.flow.get(this.file.text(node))) || member(object, name);
  }

  protected annotation(node: Span): Term {
    return annotation(this.file.text(node), {
      lookup: (name) => this.scope.lookup(name),
      use: (value, offset) => this.file.site(SiteKind.TypeUse, value, node.start + offset),
      owner: this.scope.owner,
    });
  }

  private call(node: SyntaxNode): Term {
    let calleeNode = node.children[0]!;
    // The grammar reads `*f(x)` in some places as a call of `*f`.
    if (calleeNode.type === "list_splat") calleeNode = calleeNode.children[0] ?? calleeNode;
    const callee = this.reference(calleeNode);
    const argumentList = node.child("arguments");
    const nodes = argumentList?.type === "argument_list" ? argumentList.children : argumentList ? [argumentList] : [];
    const name = this.file.source.slice(nameStart(calleeNode), calleeNode.end);
    this.file.site(SiteKind.Call, callee, nameStart(calleeNode));
    if (name === "cast" && nodes.length === 2) return [this.annotation(nodes[0]!), this.value(nodes[1])][0]!;
    if (name === "TypeVar") return this.typeVariable(nodes);

    const isApplied =
      calleeNode.type === "subscript" && /^([\w.]+\.)?_?[A-Z][a-z]\w*\[/.test(this.file.text(calleeNode));
    // `Box[Item]()` is a call of `Box` from which a `Box[Item]` is expected.
    const call = term(Op.Call, callee, isApplied ? this.annotation(calleeNode) : unknown);
    nodes.forEach((argument, position) => call.kids.push(this.argument(argument, call, position)));
    if (name === "__new__" && call.kids[2]) return derived(Op.Instance, call.kids[2]);
    if (name === "NewType" && call.kids[3]) return call.kids[3];
    if (calleeNode.type !== "identifier") return callee === external ? external : call;
    if (name === "super" && this.scope.owner)
      return term(Op.Super, nodes[0]?.type === "identifier" ? call.kids[2]! : this.scope.owner);
    return name === "type" && nodes.length === 1 ? derived(Op.ClassOf, call.kids[2]!) : call;
  }

  private argument(node: SyntaxNode, call: Term, position: number): Term {
    if (node.type === "list_splat" || node.type === "dictionary_splat") return term(Op.Spread, this.value(node));
    const keyword = node.type === "keyword_argument" ? this.file.text(node.children[0]!) : undefined;
    const valueNode = keyword ? node.children[1] : node;
    const isLambda = valueNode?.type === "lambda";
    const expected = isLambda ? new Term(Op.ExpectedArgument, keyword ?? String(position), [call]) : unknown;
    const value = this.value(valueNode, expected);
    return keyword ? new Term(Op.Keyword, keyword, [value]) : value;
  }

  private typeVariable([name, ...rest]: SyntaxNode[]): Term {
    const bound = rest.find((node) => /^bound\s*=/.test(this.file.text(node)))?.children[1];
    const constraint = bound ? this.annotation(bound) : unknown;
    return new Term(Op.TypeParameter, name ? this.file.text(name) : "", [constraint, unknown]);
  }

  protected lambda(node: SyntaxNode, definition: number, expected: Term): Term {
    const outer = this.scope;
    const inner = new PythonScope("function", outer);
    if (outer.kind === "function") inner.flow = new Map(outer.flow);
    const parameters = this.parameters(node.child("parameters"), inner, expected);
    this.scope = inner;
    const result = this.file.inside(definition, () => this.value(node.child("body")));
    inner.close();
    this.scope = outer;
    return new Term(Op.Function, "", [list(parameters), result, list([])], 0, definition);
  }

  private comprehension(node: SyntaxNode): Term {
    const outer = this.scope;
    const inner = new PythonScope("function", outer);
    inner.flow = new Map(outer.flow);
    this.scope = inner;
    const [body, ...clauses] = node.children;
    for (const clause of clauses) {
      this.file.branches++;
      const target = clause.child("left");
      if (target) this.assign(target, derived(Op.Element, this.value(clause.child("right"))));
      else {
        this.value(clause.children[0]);
        this.narrow(clause.children[0], true);
      }
    }
    const element = this.value(body);
    inner.close();
    this.scope = outer;
    return element;
  }

  private assuming(condition: SyntaxNode | undefined, holds: boolean, node: SyntaxNode | undefined): Term {
    const facts = this.factsOf(condition, holds);
    if (!facts.length) return this.value(node);
    const before = this.scope.flow;
    this.scope.flow = new Map([...before, ...facts]);
    const value = this.value(node);
    this.scope.flow = before;
    return value;
  }

  /** Applies to the current flow what follows from a condition being true, or false. */
  protected narrow(condition: SyntaxNode | undefined, holds: boolean): void {
    for (const [path, value] of this.factsOf(condition, holds)) this.scope.flow.set(path, value);
  }

  private factsOf(condition: SyntaxNode | undefined, holds: boolean): Fact[] {
    if (!condition || !informative.has(condition.type)) return [];
    const [first, second] = condition.children;
    if (condition.type === "parenthesized_expression") return this.factsOf(first, holds);
    if (condition.type === "not_operator") return this.factsOf(first, !holds);
    if (condition.type === "boolean_operator") {
      const [one, other] = [this.factsOf(first, holds), this.factsOf(second, holds)];
      if (condition.has("and") === holds) return [...one, ...other];
      return one.flatMap(([path, value]) =>
        other.filter((fact) => fact[0] === path).map((fact): Fact => [path, term(Op.Union, value, fact[1])]),
      );
    }
    const [tested, classes] = second?.children ?? [];
    const subject = tested?.type === "named_expression" ? tested.children[0] : tested;
    if (!subject || !isPath(subject) || !isPath(first!)) return [];
    const test = this.file.text(first!);
    const [path, value] = [this.file.text(subject), this.quietly(subject)];
    const flags = holds ? 0 : Flag.Negated;
    if (classes && (test === "isinstance" || test === "issubclass")) {
      const type = union(this.classesIn(classes));
      return [[path, new Term(Op.Narrow, "", [value, test === "isinstance" ? term(Op.Instance, type) : type], flags)]];
    }
    if (!/(^|[._])is_?[^.]*$/.test(test)) return [];
    return [[path, new Term(Op.Guard, "", [value, term(Op.Call, this.quietly(first!), unknown, value)], flags)]];
  }

  private classesIn(node: SyntaxNode): Term[] {
    if (isPath(node)) return [this.quietly(node)];
    if (node.type === "call") return [unknown];
    return node.children.flatMap((child) => this.classesIn(child));
  }

  /** A dotted path that has already been walked. */
  protected quietly(path: SyntaxNode): Term {
    const text = this.file.text(path);
    if (path.type === "identifier") return this.scope.lookup(text);
    const name = this.file.source.slice(nameStart(path), path.end);
    if (name === "__class__") return derived(Op.ClassOf, this.quietly(path.children[0]!));
    return this.scope.flow.get(text) ?? member(this.quietly(path.children[0]!), name);
  }
}

export function isPath(node: SyntaxNode): boolean {
  return node.type === "identifier" || (node.type === "attribute" && isPath(node.children[0]!));
}

export function nameStart(node: SyntaxNode): number {
  return node.type === "attribute" ? node.children.at(-1)!.start : node.start;
}
