import type { SyntaxNode } from "../shared/syntax/snapshot";
import { link, Op, Term, typePrefix, unknown } from "../shared/terms/terms";

/** A block's names. A narrowing is a scope too: it gives better terms for names, or dotted paths, of outer ones. */
export class ScriptScope {
  readonly names = new Map<string, Term>();
  /** Whether this scope or an outer one narrows a dotted path. */
  narrowsPaths: boolean;

  constructor(
    readonly parent?: ScriptScope,
    readonly isNarrowing = false,
  ) {
    this.narrowsPaths = parent?.narrowsPaths ?? false;
  }

  find(name: string): Term | undefined {
    return this.names.get(name) ?? this.parent?.find(name);
  }

  /** The name's own term, whatever has been learned about it since. */
  declared(name: string): Term | undefined {
    return (this.isNarrowing ? undefined : this.names.get(name)) ?? this.parent?.declared(name);
  }

  forgetNarrowing(name: string): void {
    if (this.isNarrowing) this.names.delete(name);
    if (!this.names.has(name)) this.parent?.forgetNarrowing(name);
  }

  /** Gives a name one more meaning: declarations of one name merge. */
  bind(name: string, value: Term): void {
    if (this.isNarrowing) return this.parent!.bind(name, value);
    const slot = this.names.get(name);
    if (slot?.op !== Op.Link) this.names.set(name, new Term(Op.Link, "", [value]));
    else slot.kids[0] = slot.kids[0] === unknown ? value : new Term(Op.Merge, "", [slot.kids[0]!, value]);
  }

  reserve(name: string): void {
    if (!this.names.has(name)) this.names.set(name, link());
  }

  /** Reserves the names that some statements declare, since code above a declaration may use it. */
  hoist(statements: SyntaxNode[], text: (node: SyntaxNode) => string): void {
    for (const node of statements) for (const name of declaredNames(node, text)) this.reserve(name);
  }
}

const nothing: string[] = [];

export function declaredNames(node: SyntaxNode, text: (node: SyntaxNode) => string): string[] {
  const nameOf = (): string => text(node.child("name") ?? node).split(".")[0]!;
  switch (node.type) {
    case "export_statement":
    case "ambient_declaration":
      return node.children.flatMap((child) => declaredNames(child, text));
    case "expression_statement":
      return node.children[0]?.type === "internal_module" ? declaredNames(node.children[0], text) : nothing;
    case "lexical_declaration":
    case "variable_declaration":
      return node.children.flatMap((declarator) => patternNames(declarator.children[0]).map(text));
    case "function_declaration":
    case "generator_function_declaration":
    case "function_signature":
    case "internal_module":
    case "module":
      return [nameOf()];
    case "class_declaration":
    case "abstract_class_declaration":
    case "enum_declaration":
      return [nameOf(), typePrefix + nameOf()];
    case "interface_declaration":
    case "type_alias_declaration":
      return [typePrefix + nameOf()];
    default:
      return nothing;
  }
}

function patternNames(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  if (node.type === "identifier" || node.type === "shorthand_property_identifier_pattern") return [node];
  if (node.type === "pair_pattern") return patternNames(node.child("value"));
  if (node.type.endsWith("assignment_pattern")) return patternNames(node.children[0]);
  return node.type.endsWith("_pattern") ? node.children.flatMap(patternNames) : [];
}
