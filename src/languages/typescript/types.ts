import type { SyntaxNode } from "../shared/syntax/snapshot";
import type { FileBuilder } from "../shared/terms/file-builder";
import { SiteKind } from "../shared/terms/encoding";
import {
  builtin,
  declaration,
  derived,
  external,
  Flag,
  list,
  member,
  objectTerm,
  Op,
  special,
  term,
  Term,
  typePrefix,
  union,
  unknown,
} from "../shared/terms/terms";
import { ScriptScope } from "./scope";

/** What a function's body adds up to, and what `this` is in it. */
export interface Frame {
  self: Term;
  /** The class that the code stands in. */
  owner?: Term;
  expectedResult: Term;
  returns: Term[];
  yields: Term[];
}

export interface FunctionOptions {
  definition?: number;
  expected?: Term;
  self?: Term;
  flags?: number;
}

/** Lowers TypeScript's types to terms. */
export abstract class Types {
  protected scope = new ScriptScope();
  protected frame: Frame = { self: unknown, expectedResult: unknown, returns: [], yields: [] };
  private readonly globals = new Map<string, Term>();

  constructor(protected readonly file: FileBuilder) {}

  protected abstract value(node: SyntaxNode | undefined, expected?: Term): Term;
  protected abstract functionValue(node: SyntaxNode, options?: FunctionOptions): Term;
  protected abstract members(body: SyntaxNode | undefined, owner: Term, areDefinitions: boolean): void;

  protected lookup(name: string): Term {
    let found = this.scope.find(name) ?? this.globals.get(name);
    if (!found) this.globals.set(name, (found = new Term(Op.Global, name)));
    return found;
  }

  protected scoped<T>(walk: () => T): T {
    const outer = this.scope;
    this.scope = new ScriptScope(outer);
    const result = walk();
    this.scope = outer;
    return result;
  }

  protected stringValue(node: SyntaxNode): string {
    return this.file.source.slice(node.start + 1, node.end - 1);
  }

  protected type(node: SyntaxNode | undefined): Term {
    if (!node) return unknown;
    const { children } = node;
    const [first] = children;
    switch (node.type) {
      case "type_identifier":
      case "nested_type_identifier":
      case "generic_type":
        return this.namedType(node, SiteKind.TypeUse);
      case "predefined_type":
        return /^(any|unknown|object)$/.test(this.file.text(node)) ? unknown : external;
      case "literal_type":
        return first ? this.literal(first) : external;
      case "template_literal_type":
      case "index_type_query":
        for (const child of children) this.type(child);
        return external;
      case "union_type":
      case "intersection_type":
        return union(
          children.map((child) => this.type(child)).flatMap((part) => (part.op === Op.Union ? part.kids : part)),
        );
      case "array_type":
        return builtin("Array", this.type(first));
      case "tuple_type":
        return term(Op.Tuple, ...children.map((child) => this.type(child.child("type") ?? child)));
      case "rest_type":
        return derived(Op.Element, this.type(first));
      case "function_type":
        return this.functionValue(node);
      case "constructor_type":
        return term(Op.Object, list([]), declaration(special.construct, this.functionValue(node)));
      case "object_type": {
        const object = objectTerm();
        this.members(node, object, this.file.definitions[this.file.current]?.label === "Type");
        return object;
      }
      case "type_query":
        return this.value(first);
      case "lookup_type": {
        const [object, key] = children.map((child) => this.type(child)) as [Term, Term | undefined];
        if (key?.op === Op.Literal) return member(object, key.text);
        return key === external ? derived(Op.Index, object) : unknown;
      }
      case "conditional_type":
        return this.scoped(() => union(children.map((child) => this.type(child)).slice(2)));
      case "infer_type":
        if (first) this.scope.bind(typePrefix + this.file.text(first), unknown);
        return unknown;
      case "this_type":
      case "this":
        return this.frame.owner ? term(Op.Self, this.frame.owner) : unknown;
      case "type_predicate":
        return term(Op.Predicate, this.type(node.child("type")));
      default:
        return children.map((child) => this.type(child))[0] ?? unknown;
    }
  }

  protected literal(node: SyntaxNode): Term {
    if (node.type === "true" || node.type === "false") return new Term(Op.Literal, node.type);
    return node.type === "string" && node.end - node.start < 50
      ? new Term(Op.Literal, this.stringValue(node))
      : external;
  }

  protected namedType(node: SyntaxNode, kind: SiteKind): Term {
    const nameNode = node.type === "generic_type" ? node.children[0]! : node;
    const [name = "", ...qualifiers] = this.file.text(nameNode).split(".").reverse();
    const [outermost, ...inner] = qualifiers.reverse();
    const named = outermost
      ? member(inner.reduce(member, this.lookup(outermost)), typePrefix + name)
      : this.lookup(typePrefix + name);
    this.file.site(kind, named, nameNode.end - name.length);
    const typeArguments = this.typeArguments(node);
    if (named.op === Op.Global && typeArguments[0]) {
      if (name === "ReturnType") return term(Op.ResultOf, typeArguments[0]);
      if (name === "InstanceType") return term(Op.New, typeArguments[0], unknown);
      if (name === "Awaited") return term(Op.Await, typeArguments[0]);
    }
    return term(Op.Instance, named, ...typeArguments);
  }

  protected typeArguments(node: SyntaxNode): Term[] {
    return node.childOfType("type_arguments")?.children.map((child) => this.type(child)) ?? [];
  }

  /** Binds a declaration's type parameters in the current scope. */
  protected typeParameters(declared: SyntaxNode): Term {
    const nodes = declared.child("type_parameters")?.children ?? [];
    const parameters = nodes.map((node) => {
      const name = this.file.text(node.child("name") ?? node);
      const parameter = new Term(Op.TypeParameter, name, [], 0, this.file.current);
      this.scope.names.set(typePrefix + name, parameter);
      return parameter;
    });
    nodes.forEach((node, at) =>
      parameters[at]!.kids.push(this.type(node.child("constraint")), this.type(node.child("value"))),
    );
    return list(parameters);
  }

  /** `[key: string]: T`, or a mapped type, which is taken to have the members of what it maps over. */
  protected indexSignature(node: SyntaxNode, owner: Term): void {
    const clause = node.childOfType("mapped_type_clause");
    this.scoped(() => {
      const keys = clause?.child("type");
      if (clause) this.scope.bind(typePrefix + this.file.text(clause.children[0]!), unknown);
      const mapped = keys?.type === "index_type_query" ? this.type(keys.children[0]) : void this.type(keys);
      const valueNode = node.child("type");
      const value = this.type(valueNode);
      if (mapped && valueNode?.children[0]?.type === "lookup_type") owner.kids[0]!.kids.push(mapped);
      else owner.kids.push(declaration(special.index, value, -1, Flag.Typed));
    });
  }
}
