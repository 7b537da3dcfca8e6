import type { Extractor } from "../shared/facts";
import type { Language } from "../shared/language";
import type { SyntaxNode } from "../shared/syntax/snapshot";
import { parseTolerantly } from "../shared/syntax/tolerant-parse";
import { SiteKind } from "../shared/terms/encoding";
import { FileBuilder } from "../shared/terms/file-builder";
import {
  declaration,
  Flag,
  follow,
  member,
  objectTerm,
  Op,
  special,
  term,
  Term,
  typePrefix,
  unknown,
} from "../shared/terms/terms";
import { moduleName } from "./assignments";
import { isFunction } from "./expressions";
import { recovery } from "./recovery";
import { declaredNames, type ScriptScope } from "./scope";
import { Statements } from "./statements";

export function scriptExtractor(language: Language): Extractor {
  return async (path, source, isTestFile) => {
    const { root, comments, unparsed } = await parseTolerantly(language, source, recovery);
    const file = new FileBuilder(path, source, isTestFile, comments);
    const { module, isScript } = new ScriptFile(file).module(root);
    return file.finish(language.id, module, unparsed, isScript ? [""] : []);
  };
}

/** Declarations, imports and exports. */
class ScriptFile extends Statements {
  private top: ScriptScope = this.scope;
  private isModule = false;

  /** A file with no import or export is a script, whose names are global. */
  module(root: SyntaxNode): { module: Term; isScript: boolean } {
    for (const node of root.children) if (node.type === "import_statement") this.importStatement(node);
    this.statements(root.children);
    const isScript = !this.isModule && this.exports.kids.length === 1 && !this.file.source.includes("require(");
    if (isScript) this.exportAll();
    for (const exported of this.exports.kids) this.markExported(exported, 0);
    for (const definition of this.file.definitions) {
      const parent = this.file.definitions[definition.parent ?? -1];
      if (!parent)
        definition.isEntryPoint ||=
          definition.label === "Function" && /^(main|activate|deactivate)$/.test(definition.name);
      else if (
        definition.label === "Method" &&
        parent.isExported &&
        parent.label !== "Function" &&
        parent.label !== "Method"
      ) {
        definition.isExported = !/^(private|#)/.test(definition.signature);
      }
    }
    return { module: this.exports, isScript };
  }

  private markExported(linked: Term, depth: number): void {
    const { op, kids, definition } = follow(linked);
    if (depth > 5) return;
    if (op === Op.Declaration && definition >= 0) this.file.definitions[definition]!.isExported = true;
    else if (op === Op.Declaration || op === Op.Merge || op === Op.Object)
      for (const kid of kids) this.markExported(kid, depth + 1);
  }

  private exportAll(): void {
    for (const [name, value] of this.scope.names) this.exports.kids.push(declaration(name, value));
  }

  protected isTopLevel(): boolean {
    return this.scope === this.top;
  }

  protected declare(node: SyntaxNode, whole = node): boolean {
    const { file, scope } = this;
    const nameNode = node.child("name");
    const name = nameNode ? file.text(nameNode) : "";
    const more = { span: whole, isExported: whole.type === "export_statement" };
    switch (node.type) {
      case "lexical_declaration":
      case "variable_declaration":
      case "using_declaration":
        this.variables(node, whole, more.isExported);
        return true;
      case "function_declaration":
      case "generator_function_declaration":
      case "function_signature": {
        const definition = this.define("Function", nameNode!, node, more);
        const declared = declaration(name, unknown, definition);
        const isConstructor = /^[A-Z]/.test(name) && /\.[cm]?js$/.test(file.path) && file.text(node).includes("this.");
        const self = isConstructor ? term(Op.Self, this.companionOf(declared)) : undefined;
        (self ? declared.kids[0]! : declared).kids[0] = this.functionValue(node, { definition, self });
        scope.bind(name, declared);
        return true;
      }
      case "class_declaration":
      case "abstract_class_declaration":
      case "interface_declaration": {
        const isInterface = node.type === "interface_declaration";
        const definition = this.define(isInterface ? "Interface" : "Class", nameNode!, node, more);
        if (whole !== node) file.inside(definition, () => this.decorate(whole));
        const declared = declaration(name, this.classValue(node, definition), definition);
        scope.bind(typePrefix + name, declared);
        if (!isInterface) scope.bind(name, declared);
        return true;
      }
      case "type_alias_declaration": {
        const definition = this.define("Type", nameNode!, node, more);
        const alias = file.inside(definition, () =>
          this.scoped(() => {
            const typeParameters = this.typeParameters(node);
            return term(Op.Alias, this.type(node.child("value")), typeParameters);
          }),
        );
        scope.bind(typePrefix + name, declaration(name, alias, definition));
        return true;
      }
      case "enum_declaration":
        this.enumeration(node, name, this.define("Enum", nameNode!, node, more));
        return true;
      case "internal_module":
      case "module":
        this.namespace(node, this.keyName(nameNode!), this.define("Module", nameNode!, node, more));
        return true;
      case "ambient_declaration":
        for (const child of node.children) if (!this.declare(child, whole)) this.statement(child);
        return true;
      case "export_statement":
        this.exportStatement(node);
        return true;
      case "import_alias":
        scope.bind(file.text(node.children[0]!), this.dotted(node.children[1]!));
        return true;
      default:
        return node.type === "import_statement";
    }
  }

  private dotted(node: SyntaxNode): Term {
    const [first = "", ...rest] = this.file.text(node).split(".");
    return rest.reduce(member, this.lookup(first));
  }

  private enumeration(node: SyntaxNode, name: string, definition: number): void {
    const object = objectTerm();
    for (const item of node.child("body")?.children ?? []) {
      const key = this.keyName(item.child("name") ?? item);
      const value = new Term(Op.Literal, `${name}.${key}`);
      object.kids.push(declaration(key, value), declaration(typePrefix + key, value));
      this.file.inside(definition, () => this.value(item.child("value")));
    }
    this.scope.bind(name, declaration(name, object, definition));
    this.scope.bind(typePrefix + name, declaration(name, new Term(Op.External), definition));
  }

  private namespace(node: SyntaxNode, dottedName: string, definition: number): void {
    const { exports, top } = this;
    let value = (this.exports = objectTerm());
    this.file.inside(definition, () =>
      this.scoped(() => {
        this.top = this.scope;
        this.statements(node.child("body")?.children ?? []);
        if (value.kids.length === 1) this.exportAll();
      }),
    );
    [this.exports, this.top] = [exports, top];
    const [name = "", ...inner] = dottedName.split(".");
    for (const part of inner.reverse()) value = term(Op.Object, term(Op.List), declaration(part, value));
    this.scope.bind(name, declaration(name, value, definition));
  }

  private importStatement(node: SyntaxNode): void {
    this.isModule = true;
    const required = node.childOfType("import_require_clause");
    const source = (required ?? node).child("source");
    if (!source) return;
    const module = this.importOf(source, required ? Flag.Require : 0);
    const bind = (local: SyntaxNode, imported?: string): void => {
      for (const prefix of ["", typePrefix]) {
        const name = prefix + this.file.text(local);
        const value = imported === undefined ? module : member(module, prefix + imported);
        this.scope.bind(name, declaration(name, value));
        if (value !== module) this.file.site(SiteKind.Binding, value, local.start);
      }
    };
    if (required) bind(required.children[0]!);
    for (const part of node.childOfType("import_clause")?.children ?? []) {
      if (part.type === "identifier") bind(part, "default");
      else if (part.type === "namespace_import") bind(part.children[0] ?? part);
      else for (const item of part.children) bind(item.children.at(-1) ?? item, this.importedName(item));
    }
  }

  /** In `{ default as x }` the grammar may give the keyword no node. */
  private importedName(specifier: SyntaxNode): string {
    return specifier.has("default") && !specifier.child("name")
      ? "default"
      : this.keyName(specifier.children[0] ?? specifier);
  }

  private exportStatement(node: SyntaxNode): void {
    this.isModule ||= this.top.parent === undefined;
    const [source, declared, clause] = [
      node.child("source"),
      node.child("declaration"),
      node.childOfType("export_clause"),
    ];
    const module = source && this.importOf(source);
    const add = (name: string, value: Term | undefined): void =>
      void (value && this.exports.kids.push(declaration(name, value)));
    if (declared) {
      this.declare(declared, node);
      for (const name of declaredNames(declared, (part) => this.file.text(part))) {
        const exported = node.has("default") ? `${name.startsWith(typePrefix) ? typePrefix : ""}default` : name;
        add(exported, this.scope.declared(name));
      }
    } else if (clause) {
      for (const item of clause.children) {
        const name = this.importedName(item);
        const alias = / as default$/.test(this.file.text(item))
          ? "default"
          : this.keyName(item.child("alias") ?? item.children[0] ?? item);
        for (const prefix of ["", typePrefix])
          add(prefix + alias, module ? member(module, prefix + name) : this.scope.declared(prefix + name));
      }
    } else if (module) {
      const alias = node.childOfType("namespace_export");
      if (alias) add(alias.children[0] ? this.keyName(alias.children[0]) : "default", module);
      else this.exports.kids[0]!.kids.push(module);
    } else if (!node.has("namespace")) this.exportValue(node, node.has("default") ? "default" : special.moduleValue);
  }

  private exportValue(node: SyntaxNode, name: string): void {
    const valueNode = node.children.at(-1);
    if (!valueNode) return;
    if (valueNode.type === "identifier") {
      const local = this.file.text(valueNode);
      const type = this.scope.declared(typePrefix + local);
      this.exports.kids.push(
        declaration(name, this.lookup(local)),
        ...(type ? [declaration(typePrefix + name, type)] : []),
      );
      return;
    }
    const label = isFunction(valueNode) ? "Function" : valueNode.type === "class" ? "Class" : "Variable";
    const definition = this.define(label, valueNode, label === "Variable" ? node : valueNode, {
      span: node,
      name: moduleName(this.file.path),
      isExported: true,
    });
    const value = this.file.inside(definition, () =>
      this.initializer(valueNode, label === "Variable" ? -1 : definition, unknown),
    );
    this.exports.kids.push(declaration(name, value, definition));
    if (label === "Class") this.exports.kids.push(declaration(typePrefix + name, value, definition));
  }
}
