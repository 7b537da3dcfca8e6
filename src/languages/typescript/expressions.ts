import type { SyntaxNode } from "../shared/syntax/snapshot";
import { SiteKind } from "../shared/terms/encoding";
import { builtin, derived, external, Flag, member, Op, term, Term, union, unknown } from "../shared/terms/terms";
import { Narrowing } from "./narrowing";

const testCallee =
  /^(?:[xf]?(?:it|describe)|test|suite|context|specify|bench)(?:\.(?:only|skip|skipIf|runIf|each|for|todo|concurrent|sequential|serial|parallel|fails?|failing|fixme|describe))*(?:[(`]|$)/;
const routeMethod = /^(get|post|put|patch|delete|all|options|head)$/;
const logicalOperators = new Set(["&&", "||", "??"]);

/** Lowers JavaScript and TypeScript expressions to terms, noting calls and uses on the way. */
export abstract class Expressions extends Narrowing {
  protected abstract classValue(node: SyntaxNode, definition: number): Term;
  protected abstract objectValue(node: SyntaxNode, expected: Term): Term;
  protected abstract assignment(node: SyntaxNode): Term;
  protected abstract namedExpression(node: SyntaxNode, expected: Term): Term;

  protected value(node: SyntaxNode | undefined, expected = unknown): Term {
    if (!node) return unknown;
    const { children } = node;
    const [first, second] = children;
    switch (node.type) {
      case "identifier":
      case "shorthand_property_identifier":
      case "member_expression": {
        const found = this.reference(node);
        this.file.site(SiteKind.Use, found, nameStart(node));
        return found;
      }
      case "this":
        return this.quietly(node);
      case "super":
        return this.frame.owner
          ? new Term(Op.Super, "", [this.frame.owner], this.frame.self.op === Op.ClassOf ? Flag.Static : 0)
          : unknown;
      case "call_expression":
      case "new_expression":
        return this.call(node, expected);
      case "string":
      case "number":
      case "true":
      case "false":
      case "null":
      case "undefined":
      case "regex":
        return external;
      case "template_string":
      case "unary_expression":
      case "update_expression":
        for (const child of children) this.value(child);
        return external;
      case "parenthesized_expression":
      case "non_null_expression":
      case "instantiation_expression":
      case "jsx_expression":
        return this.value(first, expected);
      case "sequence_expression":
        return children.map((child) => this.value(child)).at(-1) ?? unknown;
      case "await_expression":
        return derived(Op.Await, this.value(first));
      case "as_expression":
      case "satisfies_expression": {
        const type = second ? this.type(second) : expected;
        const value = this.value(first, type);
        return second && node.type === "as_expression" ? type : value;
      }
      case "type_assertion": {
        const type = this.type(first);
        this.value(second, type);
        return type;
      }
      case "subscript_expression":
        return this.subscript(node);
      case "array": {
        const element = derived(Op.Element, expected);
        const items = children.map((child) => this.value(child, element));
        const isOpen = !items.length || items.length > 8 || children.some(({ type }) => type === "spread_element");
        return isOpen ? builtin("Array", union(items)) : term(Op.Tuple, ...items);
      }
      case "spread_element":
        return derived(Op.Element, this.value(first));
      case "object":
        return this.objectValue(node, expected);
      case "arrow_function":
        return this.functionValue(node, { expected });
      case "function_expression":
      case "generator_function":
      case "class":
        return this.namedExpression(node, expected);
      case "ternary_expression": {
        this.file.branches++;
        this.value(first);
        const yes = this.assuming(first, true, () => this.value(second, expected));
        return union([yes, this.assuming(first, false, () => this.value(children[2], expected))]);
      }
      case "binary_expression": {
        const [operator = ""] = node.tokens;
        const left = this.value(first);
        if (!logicalOperators.has(operator)) return (this.value(second), external);
        this.file.branches++;
        const right = this.assuming(operator === "??" ? undefined : first, operator === "&&", () =>
          this.value(second, expected),
        );
        return operator === "&&" ? right : union([left, right]);
      }
      case "assignment_expression":
      case "augmented_assignment_expression":
        return this.assignment(node);
      case "yield_expression": {
        const value = this.value(first);
        this.frame.yields.push(node.has("*") ? derived(Op.Element, value) : value);
        return unknown;
      }
      case "jsx_opening_element":
      case "jsx_self_closing_element":
        return this.element(node);
      case "jsx_closing_element":
        return external;
      default:
        for (const child of children) this.value(child);
        return unknown;
    }
  }

  /** A name or a property, without noting a use of it. */
  protected reference(node: SyntaxNode): Term {
    if (node.type === "identifier" || node.type === "shorthand_property_identifier")
      return this.lookup(this.file.text(node));
    if (node.type !== "member_expression") return this.value(node);
    if (isOptional(node)) this.file.branches++;
    const object = this.value(node.children[0]);
    const name = this.file.text(node.children.at(-1)!);
    if (name === "constructor") return derived(Op.ClassOf, object);
    if (name === "prototype") return derived(Op.Instance, object);
    return this.narrowed(node) ?? member(object, name);
  }

  private subscript(node: SyntaxNode): Term {
    if (isOptional(node)) this.file.branches++;
    const object = this.value(node.children[0]);
    const key = node.child("index");
    this.value(key);
    if (key?.type === "string") return member(object, this.stringValue(key));
    const text = key ? this.file.text(key) : "";
    if (text.startsWith("Symbol.")) return member(object, `[${text}]`);
    return derived(
      Op.Index,
      object,
      key?.type === "number" ? text : key?.type === "identifier" && text.length > 3 ? `[${text}]` : "",
    );
  }

  private call(node: SyntaxNode, expected: Term): Term {
    const { file } = this;
    const calleeNode = withoutWrappers(node.children[0]!, true);
    // The grammar reads `await f<T>()` as a call of `await f`.
    if (calleeNode.type === "await_expression" && calleeNode === node.children[0] && calleeNode.children[0]) {
      return derived(Op.Await, this.callOf(node, calleeNode.children[0], unknown));
    }
    if (isOptional(node)) file.branches++;
    const specifier = node.child("arguments")?.children[0];
    if (specifier?.type === "string") {
      const isRequire = calleeNode.type === "identifier" && file.text(calleeNode) === "require";
      if (isRequire) return this.importOf(specifier, Flag.Require);
      if (calleeNode.type === "import") return builtin("Promise", this.importOf(specifier));
    }
    return this.callOf(node, calleeNode, expected);
  }

  private callOf(node: SyntaxNode, calleeNode: SyntaxNode, expected: Term): Term {
    const { file, frame } = this;
    const isSuper = calleeNode.type === "super";
    let callee = isSuper ? (frame.owner?.kids[0]!.kids[0]?.kids[0] ?? unknown) : this.reference(calleeNode);
    const argumentList = node.child("arguments");
    let nodes = argumentList?.type === "arguments" ? argumentList.children : argumentList ? [argumentList] : [];
    const method = callee.op === Op.Member ? callee.text : "";
    file.site(SiteKind.Call, callee, nameStart(calleeNode));
    if (method === "bind" && nodes[0]?.type === "this")
      return (nodes.forEach((item) => this.value(item)), callee.kids[0]!);
    if ((method === "call" || method === "apply") && nodes[0]?.type === "this") {
      callee = callee.kids[0]!;
      nodes = nodes.slice(1);
    }

    const call = term(node.type === "new_expression" || isSuper ? Op.New : Op.Call, callee, expected);
    const title = this.callbackTitle(calleeNode, method, nodes);
    nodes.forEach((item, position) => {
      const wanted = usesContext(item) ? new Term(Op.ExpectedArgument, String(position), [call]) : unknown;
      if (title && item === nodes.findLast(isFunction)) call.kids.push(this.titledCallback(title, node, item, wanted));
      else
        call.kids.push(item.type === "spread_element" ? term(Op.Spread, this.value(item)) : this.value(item, wanted));
    });
    this.typeArguments(node).forEach((type, position) => call.kids.push(new Term(Op.Keyword, `<${position}>`, [type])));
    const given = call.kids[2];
    // Each place keeps its own type, which no signature in the prelude could say.
    if (method === "all" && given?.op === Op.Tuple && file.text(calleeNode) === "Promise.all")
      return builtin("Promise", term(Op.Tuple, ...given.kids.map((item) => derived(Op.Await, item))));
    return callee === external ? external : call;
  }

  /** The name of a test or of a route's handler, whose function has none of its own. */
  private callbackTitle(callee: SyntaxNode, method: string, nodes: SyntaxNode[]): Title | undefined {
    const [first] = nodes;
    if (nodes.length < 2 || (first!.type !== "string" && first!.type !== "template_string")) return undefined;
    const [text, start] = [this.stringValue(first!).replace(/\s+/g, " "), first!.start + 1];
    if (routeMethod.test(method) && text.startsWith("/"))
      return { name: `${method.toUpperCase()} ${text}`, start, isTest: false };
    const isTest = testCallee.test(this.file.source.slice(callee.start, Math.min(callee.end, callee.start + 60)));
    return isTest && text ? { name: text, start, isTest } : undefined;
  }

  private titledCallback({ name, start, isTest }: Title, call: SyntaxNode, callback: SyntaxNode, expected: Term): Term {
    const header = { start: call.start, end: callback.child("body")?.start ?? callback.end };
    const definition = this.file.define({ label: "Function", name, nameStart: start, span: call, header });
    Object.assign(this.file.definitions[definition]!, { isTest, isEntryPoint: !isTest });
    return this.functionValue(callback, { definition, expected });
  }

  protected importOf(specifier: SyntaxNode, flags = 0): Term {
    const module = new Term(Op.Import, this.stringValue(specifier), [], flags);
    this.file.site(SiteKind.Import, module, specifier.start);
    return module;
  }

  /** Using a component calls it. A lower-case tag belongs to the platform. */
  private element(node: SyntaxNode): Term {
    const tag = node.child("name");
    const isComponent = tag && (tag.type === "member_expression" || /^[^a-z][^-:]*$/.test(this.file.text(tag)));
    const component = isComponent ? this.reference(tag) : unknown;
    if (tag) this.file.site(SiteKind.Call, component, nameStart(tag));
    const props = derived(Op.ParameterOf, component, "0");
    for (const attribute of node.children) {
      if (attribute.field !== "attribute") continue;
      const [name, value] = attribute.children;
      if (attribute.type !== "jsx_attribute") this.value(attribute);
      else this.value(value, props === unknown ? unknown : member(props, this.file.text(name!)));
    }
    return external;
  }
}

interface Title {
  name: string;
  start: number;
  isTest: boolean;
}

export function isFunction({ type }: SyntaxNode): boolean {
  return type === "arrow_function" || type === "function_expression" || type === "generator_function";
}

/** Whether an expression may hold a function whose parameters take their types from where it stands. */
function usesContext(node: SyntaxNode): boolean {
  return isFunction(node) || /^(object|array|(call|new|ternary|binary|parenthesized)_expression)$/.test(node.type);
}

function isOptional(node: SyntaxNode): boolean {
  return node.has("?.") || node.children[1]?.type === "optional_chain";
}

export function withoutWrappers(node: SyntaxNode, alsoCasts = false): SyntaxNode {
  const isWrapper =
    node.type === "parenthesized_expression" ||
    node.type === "non_null_expression" ||
    (alsoCasts && (node.type === "as_expression" || node.type === "satisfies_expression"));
  return isWrapper && node.children[0] ? withoutWrappers(node.children[0], alsoCasts) : node;
}

export function nameStart(node: SyntaxNode): number {
  return node.type === "member_expression" ? node.children.at(-1)!.start : node.start;
}
