import { python } from "./language";
import type { SyntaxNode } from "../shared/syntax/snapshot";
import type { Definition, FileFacts } from "../shared/facts";
import { FileBuilder } from "../shared/terms/file-builder";
import { SiteKind } from "../shared/terms/encoding";
import {
  builtin,
  classTerm,
  declaration,
  derived,
  Flag,
  list,
  Op,
  special,
  term,
  Term,
  union,
  unknown,
} from "../shared/terms/terms";
import { parseTolerantly } from "../shared/syntax/tolerant-parse";
import { isTypeConstructor } from "./annotations";
import { isPath, nameStart } from "./expressions";
import { PythonScope } from "./scope";
import { Statements } from "./statements";

/** Decorators that hand a function to a framework, which then calls it. */
const registering =
  /\.(route|get|post|put|patch|delete|websocket|command|group|task|callback|fixture|listens_for)$|^(receiver|shared_task|fixture)$/;

const declarationStart = /^(?<!^@.*\r?\n)(?=@|(?:def|async def|class) )/m;

export async function extractPython(path: string, source: string, isTestFile: boolean): Promise<FileFacts> {
  const { root, unparsed } = await parseTolerantly(python, source, { declarationStart });
  const file = new FileBuilder(path, source, isTestFile);
  return file.finish("python", new PythonFile(file).module(root), unparsed);
}

/** Python's definitions and bindings. */
class PythonFile extends Statements {
  module(root: SyntaxNode): Term {
    this.block(root);
    this.scope.dropReplaced();
    this.scope.close();
    const listed = /^__all__\s*(?::[^=\n]*)?=\s*[[(]([^\])]*)/m.exec(this.file.source)?.[1];
    const isListed = (name: string): boolean => Boolean(listed?.includes(`"${name}"`) || listed?.includes(`'${name}'`));
    const isOpen =
      listed === undefined || /^\s*__all__\s*(\+=|\.)|^__all__\s*=[^\])]*([\])]\s*\+|\*)/m.test(this.file.source);
    const declarations = declarationsOf(this.scope);
    for (const declared of declarations) {
      if (!isListed(declared.text) && (!isOpen || declared.text.startsWith("_"))) declared.flags |= Flag.Private;
    }
    return term(Op.Object, this.starImports, ...declarations);
  }

  protected definition(node: SyntaxNode, whole: SyntaxNode): void {
    const { file, scope } = this;
    const [nameNode, body] = [node.child("name"), node.child("body")];
    if (!nameNode) return this.block(node);
    const name = file.text(nameNode);
    const decorators = whole.children.filter(({ type }) => type === "decorator").flatMap(({ children }) => children);
    const decoratorNames = decorators.map((item) => file.text(item.type === "call" ? item.children[0]! : item));
    const isClass = node.type === "class_definition";
    const lastOfHeader = node.children[node.children.indexOf(body!) - 1] ?? nameNode;
    const index = file.define({
      label: isClass ? "Class" : scope.kind === "class" ? "Method" : "Function",
      name,
      nameStart: nameNode.start,
      span: { start: whole.start, end: codeEnd(node) },
      header: { start: node.start, end: lastOfHeader.end },
      isStatic: decoratorNames.some((decorator) => /^(static|class)method$/.test(decorator)),
      isExported: this.isPublic(name),
    });
    const definition = file.definitions[index]!;
    this.document(definition, body);
    definition.isTest =
      file.isTestFile && (isClass ? /^Test|Tests?(Case)?$/ : /^test/).test(name) && scope.kind !== "function";
    definition.isEntryPoint =
      (name === "main" && scope.kind === "module") || decoratorNames.some((item) => registering.test(item));

    const { branches } = file;
    const value = file.inside(index, () => {
      for (const decorator of decorators) {
        if (!isPath(decorator)) this.value(decorator);
        else if (!/\.(setter|getter|deleter)$/.test(file.text(decorator))) {
          file.site(SiteKind.Call, this.reference(decorator), nameStart(decorator));
        }
      }
      return isClass ? this.classValue(node, index) : this.functionValue(node, index, decoratorNames);
    });
    file.branches = branches;
    scope.bind(name, declaration(name, value, index, Flag.Typed));
  }

  private isPublic(name: string): boolean {
    const parent = this.file.definitions[this.file.current];
    return (
      this.scope.kind !== "function" && (parent?.isExported ?? true) && (!name.startsWith("_") || name.endsWith("__"))
    );
  }

  private document(definition: Definition, body: SyntaxNode | undefined): void {
    const first = body?.children[0];
    const literal = first?.type === "expression_statement" ? first.children[0] : first;
    if (literal?.type !== "string") return;
    const text = this.file.text(literal).replace(/^\w*("""|'''|"|')([^]*)\1$/, "$2");
    const indent = /\n([ \t]*)\S/.exec(text)?.[1] ?? "";
    this.file.document(definition, text.replaceAll(`\n${indent}`, "\n").replaceAll("\r", "").trim());
  }

  private classValue(node: SyntaxNode, index: number): Term {
    const { file, scope: outer } = this;
    const definition = file.definitions[index]!;
    const owner = classTerm(definition.name, index);
    owner.kids[1] = this.typeParameters(node.child("type_parameters"), outer);
    let isEnumeration = false;
    for (const base of node.child("superclasses")?.children ?? []) {
      const named = base.type === "subscript" ? base.children[0]! : base;
      if (base.type === "keyword_argument") {
        const given = this.value(base.children[1]);
        if (file.text(base.children[0]!) === "metaclass")
          owner.kids.push(declaration(special.metaclass, term(Op.Instance, given), -1, Flag.Typed));
        continue;
      }
      const value = this.reference(named);
      file.site(SiteKind.Inherits, value, nameStart(named));
      owner.kids[0]!.kids.push(base === named ? term(Op.Instance, value) : this.annotation(base));
      if (/\bProtocol$/.test(file.text(named))) owner.flags |= Flag.Interface;
      isEnumeration ||= /Enum$|\b(Int)?Flag$/.test(file.text(named)) && file.source.includes("enum");
      if (/TestCase$/.test(file.text(named)) && file.isTestFile) definition.isTest = true;
    }
    this.scope = new PythonScope("class", outer);
    this.scope.owner = owner;
    this.block(node.child("body"));
    const declarations = declarationsOf(this.scope);
    // An enumeration's members are its instances, whatever is assigned to them.
    for (const declared of isEnumeration ? declarations : []) {
      const isMember = file.definitions[declared.definition]?.label === "Variable" && !(declared.flags & Flag.Typed);
      if (isMember && !declared.text.startsWith("_")) declared.kids[0] = term(Op.Instance, owner);
    }
    owner.kids.splice(3, 0, ...declarations);
    this.scope = outer;
    file.site(SiteKind.Class, owner, node.start);
    return owner;
  }

  private typeParameters(node: SyntaxNode | undefined, scope: PythonScope): Term {
    return list(
      (node?.children ?? []).map((item) => {
        const [name = "", bound] = this.file.text(item).split(/\s*[:=]\s*/);
        const constraint = bound ? this.annotation({ start: item.start + name.length, end: item.end }) : unknown;
        const parameter = new Term(Op.TypeParameter, name, [constraint, unknown]);
        scope.flow.set(name, parameter);
        return parameter;
      }),
    );
  }

  private functionValue(node: SyntaxNode, index: number, decorators: string[]): Term {
    const { file, scope: outer } = this;
    const { name } = file.definitions[index]!;
    const has = (pattern: RegExp): boolean => decorators.some((decorator) => pattern.test(decorator));
    const inner = new PythonScope("function", outer);
    const isBound = outer.kind === "class" && !has(/^staticmethod$/);
    if (outer.kind === "class") inner.receiver = undefined;
    if (isBound) {
      const self = term(Op.Self, outer.owner!);
      const takesClass = has(/^class\w*(method|property)$/) || /^__(new|init_subclass|class_getitem)__$/.test(name);
      inner.receiver = takesClass ? term(Op.ClassOf, self) : self;
    }
    const typeParameters = this.typeParameters(node.child("type_parameters"), outer);
    const parameters = this.parameters(node.child("parameters"), inner, unknown, isBound ? inner.receiver : undefined);
    for (const parameter of parameters) parameter.definition = index;
    const returnType = node.child("return_type");
    let result = returnType && this.annotation(returnType);

    // In `Generator[Yielded, Sent, Returned]`.
    if (result?.op === Op.Instance && result.kids[0]!.text === "Iterator") inner.sent = result.kids[2] ?? unknown;

    this.scope = inner;
    file.measuring(index, () => this.block(node.child("body")));
    inner.close();
    this.scope = outer;

    const yields = inner.yields.length > 0;
    result ??= new Term(Op.Returns, name, yields ? [builtin("Iterator", union(inner.yields))] : inner.returns);
    if (has(/contextmanager$/)) result = builtin("ContextManager", term(Op.Element, result));
    else if (node.has("async") && !yields) result = builtin("Awaitable", result);
    if (has(/\.(setter|deleter)$/)) result = unknown;
    const flags =
      (isBound ? Flag.Bound : 0) |
      (inner.receiver?.op === Op.ClassOf ? Flag.Static : 0) |
      (has(/property$|\.(setter|getter|deleter)$/i) ? Flag.Getter : 0) |
      (has(/overload$/) ? Flag.Overload : 0);
    return new Term(Op.Function, name, [list(parameters), result, typeParameters], flags, index);
  }

  protected parameters(node: SyntaxNode | undefined, inner: PythonScope, expected = unknown, receiver?: Term): Term[] {
    const parameters: Term[] = [];
    for (const item of node?.children ?? []) {
      const target = item.type.endsWith("_parameter") ? item.children[0]! : item;
      const nameNode = target.type === "identifier" ? target : target.children[0];
      if (!nameNode) continue;
      const name = this.file.text(nameNode);
      const [typeNode, defaultNode] = [item.child("type"), item.child("value")];
      const fallback = this.value(defaultNode);
      const rest = target.type === "list_splat_pattern" ? Flag.Rest : target === nameNode ? 0 : Flag.KeywordRest;
      const parameter = new Term(Op.Parameter, name, [fallback], rest | (defaultNode ? Flag.Optional : 0));
      if (typeNode) {
        parameter.kids[0] = this.annotation(typeNode);
        parameter.flags |= Flag.Typed;
        if (!rest) inner.declared.set(name, parameter);
      } else if (expected !== unknown) {
        parameter.kids[0] = new Term(Op.ParameterOf, String(parameters.length), [expected]);
        parameter.flags |= Flag.Contextual;
      }
      if (rest) inner.bind(name, rest === Flag.Rest ? builtin("list", parameter) : builtin("dict", unknown, parameter));
      else if (receiver && !parameters.length && typeNode) inner.bind(name, (inner.receiver = parameter));
      else inner.bind(name, receiver && !parameters.length ? receiver : parameter);
      parameters.push(parameter);
    }
    return parameters;
  }

  protected typeAlias(node: SyntaxNode): void {
    const [left, right] = node.children;
    const name = left && /^\w+/.exec(this.file.text(left))?.[0];
    if (!name || !right) return;
    const index = this.file.define({
      label: "Type",
      name,
      nameStart: left.start,
      span: node,
      header: node,
      isExported: this.isPublic(name),
    });
    const typeParameters = this.typeParameters(left.children[0]?.childOfType("type_parameter"), this.scope);
    const type = this.file.inside(index, () => this.annotation(right));
    this.scope.bind(name, declaration(name, term(Op.Alias, type, typeParameters), index));
  }

  protected assignment(node: SyntaxNode): Term {
    const { file, scope } = this;
    const [target, typeNode, right] = [node.children[0]!, node.child("type"), node.child("right")];
    const isName = target.type === "identifier";
    const isLambda = right?.type === "lambda";
    const index = isName && (scope.kind !== "function" || isLambda) ? this.defineVariable(target, node, isLambda) : -1;
    return file.inside(index, () => {
      const isAlias = typeNode
        ? file.text(typeNode).endsWith("TypeAlias")
        : scope.kind === "module" && this.isType(right);
      const type =
        typeNode && !isAlias && !/\bFinal$/.test(file.text(typeNode)) ? this.annotation(typeNode) : undefined;
      let value: Term;
      if (right && isAlias) value = term(Op.Alias, this.annotation(right), list([]));
      else if (right?.type === "assignment") value = this.assignment(right);
      else value = isLambda ? this.lambda(right, index, type ?? unknown) : this.value(right);
      if (isLambda && index >= 0) file.definitions[index]!.complexity = 1;
      if (type && isName) scope.declared.set(file.text(target), type);
      this.assign(target, value, type, index);
      return value;
    });
  }

  private isType(node: SyntaxNode | undefined): boolean {
    const first = node?.children[0];
    if (node?.type === "subscript") return isTypeConstructor(this.file.source.slice(nameStart(first!), first!.end));
    return node?.type === "binary_operator" && /^[A-Z][a-z]\w*(\s*\|\s*[A-Z][a-z]\w*)+$/.test(this.file.text(node));
  }

  private defineVariable(target: SyntaxNode, statement: SyntaxNode, isFunction: boolean): number {
    const { file, scope } = this;
    const name = file.text(target);
    const earlier = scope.bindings.get(name)?.find(({ op, definition }) => op === Op.Declaration && definition >= 0);
    if (earlier && file.definitions[earlier.definition]!.label === "Variable") return earlier.definition;
    const lineEnd = file.source.indexOf("\n", statement.start);
    const { current } = file;
    // In `a = b = 1`, neither name is inside the other.
    if (file.definitions[current]?.label === "Variable") file.current = file.definitions[current]!.parent ?? -1;
    const index = file.define({
      label: !isFunction ? "Variable" : scope.kind === "class" ? "Method" : "Function",
      name,
      nameStart: target.start,
      span: statement,
      header: { start: statement.start, end: lineEnd < 0 ? statement.end : Math.min(statement.end, lineEnd) },
      isStatic: !isFunction,
      isExported: this.isPublic(name),
    });
    file.current = current;
    return index;
  }

  protected assign(target: SyntaxNode, value: Term, type?: Term, index = -1): void {
    const { file, scope } = this;
    switch (target.type) {
      case "identifier": {
        const name = file.text(target);
        const declared = scope.declared.get(name);
        if (scope.kind !== "function" || index >= 0 || scope.borrowed.get(name)?.kind === "module") {
          return scope.bind(name, declaration(name, declared ?? value, index, declared ? Flag.Typed : 0));
        }
        return scope.bind(name, declared ? new Term(Op.Narrow, "", [declared, value], Flag.Assigned) : value);
      }
      case "attribute": {
        const object = this.value(target.children[0]);
        const name = file.source.slice(nameStart(target), target.end);
        if (scope.receiver && file.text(target.children[0]!).match(/^\w+$/) && this.isReceiver(object, target)) {
          scope.owner?.kids.push(declaration(name, type ?? value, -1, Flag.Assigned | (type ? Flag.Typed : 0)));
        }
        if (!isPath(target)) return;
        scope.flow.delete(file.text(target));
        const field = this.quietly(target);
        file.site(SiteKind.Use, field, nameStart(target));
        return void scope.flow.set(file.text(target), new Term(Op.Narrow, "", [field, type ?? value], Flag.Assigned));
      }
      case "as_pattern_target":
      case "parenthesized_expression":
        return target.children[0] && this.assign(target.children[0], value);
      case "pattern_list":
      case "tuple_pattern":
      case "list_pattern":
      case "tuple":
      case "list":
        return target.children.forEach((item, position) => {
          const isRest = item.type === "list_splat_pattern";
          if (isRest) this.assign(item.children[0] ?? item, builtin("list", derived(Op.Element, value)));
          else this.assign(item, derived(Op.Element, value, String(position)));
        });
      default:
        this.value(target);
    }
  }

  private isReceiver(object: Term, target: SyntaxNode): boolean {
    return object === this.scope.receiver || this.file.text(target.children[0]!) === "self";
  }
}

function declarationsOf(scope: PythonScope): Term[] {
  return [...scope.bindings.values()].flat().filter(({ op }) => op === Op.Declaration);
}

/** Where a statement's code ends. The grammar counts the comments after a block as part of it. */
function codeEnd(node: SyntaxNode): number {
  const last = node.children.at(-1);
  return last && (node.type === "block" || /^block$|_clause$|_definition$/.test(last.type)) ? codeEnd(last) : node.end;
}
