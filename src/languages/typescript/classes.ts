import type { Span, SyntaxNode } from "../shared/syntax/snapshot";
import type { SymbolLabel } from "../shared/facts";
import { SiteKind } from "../shared/terms/encoding";
import {
  classTerm,
  declaration,
  external,
  Flag,
  member,
  objectTerm,
  Op,
  special,
  term,
  Term,
  typePrefix,
  unknown,
} from "../shared/terms/terms";
import { isFunction, nameStart, withoutWrappers } from "./expressions";
import { Functions } from "./functions";
import { isPath } from "./narrowing";

/** Classes, interfaces and object literals, with their members. */
export abstract class Classes extends Functions {
  /** The last signature without a body, which the next declaration of that name continues. */
  private overload: { name: string; parent: number; definition: number } | undefined;

  protected define(
    label: SymbolLabel,
    name: SyntaxNode,
    node: SyntaxNode,
    more: { span?: Span; isStatic?: boolean; isExported?: boolean; name?: string; owner?: string } = {},
  ): number {
    const { file, overload } = this;
    const { span = node, name: text = this.keyName(name) } = more;
    const continues = overload?.name === text && overload.parent === file.current;
    let definition: number;
    if (continues && file.definitions[overload.definition]!.label === label) {
      definition = overload.definition;
      file.definitions[definition]!.endLine = file.lineAt(span.end - 1);
    } else {
      definition = file.define({
        ...more,
        label,
        name: text,
        nameStart: name.start,
        span,
        header: this.header(node, span),
      });
    }
    this.overload = /^(function|method|abstract_method)_signature$/.test(node.type)
      ? { name: text, parent: file.current, definition }
      : undefined;
    return definition;
  }

  private header(node: SyntaxNode, span: Span): Span {
    const { source } = this.file;
    const value = node.child("value") ?? node.child("right");
    const body = node.child("body") ?? (value && withoutWrappers(value, true).child("body"));
    const lastDecorator = node.children.findLast(({ type }) => type === "decorator");
    let start = lastDecorator?.end ?? (source[span.start] === "@" ? node.start : span.start);
    while (/\s/.test(source[start] ?? "")) start++;
    const lineEnd = value && !body && node.type !== "type_alias_declaration" ? source.indexOf("\n", value.start) : -1;
    return { start, end: body?.start ?? (lineEnd < 0 ? node.end : Math.min(lineEnd, node.end)) };
  }

  protected decorate(node: SyntaxNode): void {
    for (const child of node.children) if (child.type === "decorator") this.decorator(child);
  }

  private decorator({ children: [applied] }: SyntaxNode): void {
    if (applied && isPath(applied)) this.file.site(SiteKind.Call, this.reference(applied), nameStart(applied));
    else this.value(applied);
  }

  protected namedExpression(node: SyntaxNode, expected: Term): Term {
    const name = node.child("name");
    const definition = name ? this.define(node.type === "class" ? "Class" : "Function", name, node) : -1;
    return this.definedValue(node, definition, expected);
  }

  /** The value of a function or class expression for which a definition has been made. */
  protected definedValue(node: SyntaxNode, definition: number, expected: Term, self?: Term): Term {
    return this.scoped(() => {
      const nameNode = node.child("name");
      const name = nameNode && this.file.text(nameNode);
      if (name) this.scope.reserve(name);
      if (name && node.type === "class") this.scope.reserve(typePrefix + name);
      const options = { definition, expected, self: node.type === "arrow_function" ? undefined : self };
      const value = node.type === "class" ? this.classValue(node, definition) : this.functionValue(node, options);
      for (const key of this.scope.names.keys()) this.scope.bind(key, declaration(key, value, definition));
      return value;
    });
  }

  protected classValue(node: SyntaxNode, definition: number): Term {
    const { file, frame: outer } = this;
    const isInterface = node.type === "interface_declaration";
    const owner = classTerm(file.definitions[definition]?.name ?? "", definition, isInterface ? Flag.Interface : 0);
    file.inside(definition, () =>
      this.scoped(() => {
        this.decorate(node);
        this.frame = { ...outer, owner };
        owner.kids[1] = this.typeParameters(node);
        const clauses = (node.childOfType("class_heritage") ?? node).children;
        for (const clause of clauses) this.heritage(clause, owner, clauses !== node.children);
        this.members(node.child("body"), owner, true);
        file.site(SiteKind.Class, owner, node.start);
      }),
    );
    this.frame = outer;
    return owner;
  }

  private heritage(clause: SyntaxNode, owner: Term, isClass: boolean): void {
    const [bases, , interfaces] = owner.kids as [Term, Term, Term];
    if (clause.type === "implements_clause") {
      interfaces.kids.push(...clause.children.map((type) => this.namedType(type, SiteKind.Implements)));
    } else if (clause.type === "extends_type_clause") {
      bases.kids.push(...clause.children.map((type) => this.namedType(type, SiteKind.Inherits)));
    } else if (isClass) {
      const baseNode = clause.type === "extends_clause" ? clause.children[0]! : clause;
      const base = this.reference(baseNode);
      this.file.site(SiteKind.Inherits, base, nameStart(baseNode));
      bases.kids.push(term(Op.Instance, base, ...this.typeArguments(clause)));
    }
  }

  protected members(body: SyntaxNode | undefined, owner: Term, areDefinitions: boolean): void {
    const outer = this.frame;
    const self = owner.op === Op.Class ? term(Op.Self, owner) : outer.self;
    let decorators: SyntaxNode[] = [];
    for (const node of body?.children ?? []) {
      if (node.type === "decorator") {
        decorators.push(node);
        continue;
      }
      const isStatic = node.has("static") || node.has("static get") || node.type === "class_static_block";
      this.frame = { ...outer, self: isStatic ? term(Op.ClassOf, self) : self };
      if (node.type === "index_signature") this.indexSignature(node, owner);
      else if (node.type === "call_signature") owner.kids.push(declaration(special.call, this.functionValue(node)));
      else if (node.type === "construct_signature")
        owner.kids.push(declaration(special.construct, this.functionValue(node)));
      else if (node.child("name") ?? node.child("property"))
        this.classMember(node, owner, decorators, isStatic, areDefinitions);
      else this.statements(node.children);
      decorators = [];
    }
    this.frame = outer;
  }

  private classMember(
    node: SyntaxNode,
    owner: Term,
    decorators: SyntaxNode[],
    isStatic: boolean,
    isDefinition: boolean,
  ): void {
    const { file } = this;
    const key = (node.child("name") ?? node.child("property"))!;
    const [typeNode, valueNode] = [node.child("type"), node.child("value")];
    const isMethod = node.type.includes("method");
    const isCallable =
      isMethod ||
      (valueNode ? isFunction(withoutWrappers(valueNode, true)) : typeNode?.children[0]?.type === "function_type");
    const modifier = node.childOfType("accessibility_modifier");
    const isPrivate = key.type === "private_property_identifier" || (modifier && file.text(modifier) === "private");
    // The data fields of a type would outnumber all other symbols, and nothing calls them.
    const definition =
      isDefinition && (isCallable || node.type !== "property_signature")
        ? this.define(isCallable ? "Method" : "Variable", key, node, {
            span: { start: decorators[0]?.start ?? node.start, end: node.end },
            isStatic,
            isExported: !isPrivate && file.definitions[file.current]?.isExported,
          })
        : -1;
    const declared = declaration(
      this.keyName(key),
      unknown,
      definition,
      (isStatic ? Flag.Static : 0) | (isMethod || typeNode ? Flag.Typed : 0),
    );
    owner.kids.push(declared);
    file.inside(definition, () => {
      for (const decorator of decorators) this.decorator(decorator);
      this.decorate(node);
      if (key.type === "computed_property_name") this.value(key);
      if (isMethod) declared.kids[0] = this.method(node, definition, unknown, this.frame.self);
      else {
        const type = typeNode && this.type(typeNode);
        const { branches } = file;
        const value = this.initializer(valueNode, isCallable ? definition : -1, type ?? unknown, this.frame.self);
        file.branches = branches;
        declared.kids[0] = type ?? value;
      }
    });
  }

  private method(node: SyntaxNode, definition: number, expected: Term, self: Term): Term {
    const isAccessor = node.has("get") || node.has("static get") || node.has("set");
    return this.functionValue(node, { definition, expected, self, flags: isAccessor ? Flag.Getter : 0 });
  }

  /** A value that is given a name. With a definition, it is the function or class that the definition stands for. */
  protected initializer(node: SyntaxNode | undefined, definition: number, expected: Term, self?: Term): Term {
    if (!node || definition < 0) return this.value(node, expected);
    if (node.type === "parenthesized_expression") return this.initializer(node.children[0], definition, expected, self);
    if (withoutWrappers(node, true) === node) return this.definedValue(node, definition, expected, self);
    const type = node.children[1] && this.type(node.children[1]);
    const value = this.initializer(node.children[0], definition, type ?? expected, self);
    return node.type === "as_expression" && type ? type : value;
  }

  protected objectValue(node: SyntaxNode, expected: Term): Term {
    const { file } = this;
    const object = objectTerm();
    const self = expected === unknown || expected.op === Op.ExpectedArgument ? object : expected;
    const parent = file.definitions[file.current];
    const more = { isStatic: true, isExported: parent?.label === "Variable" && parent.isExported };
    for (const item of node.children) {
      const [key = item, valueNode] = item.type === "method_definition" ? [item.child("name")] : item.children;
      if (item.type === "spread_element") {
        object.kids[0]!.kids.unshift(this.value(key));
        continue;
      }
      if (key.type === "computed_property_name") this.value(key);
      const name = this.keyName(key);
      const wanted = expected === unknown ? unknown : member(expected, name);
      const isCallable =
        item.type === "method_definition" || (valueNode && isFunction(withoutWrappers(valueNode, true)));
      const definition = isCallable ? this.define("Method", key, item, more) : -1;
      const value =
        item.type === "method_definition"
          ? this.method(item, definition, wanted, self)
          : this.initializer(valueNode ?? item, definition, wanted, self);
      // Tables of plain data can be huge, and say nothing about calls.
      if (value !== external || object.kids.length < 8) object.kids.push(declaration(name, value, definition));
    }
    return object;
  }
}
