import { Query, type Parser, type Tree } from "web-tree-sitter";
import type { Extractor, SymbolLabel } from "../facts";
import type { Language } from "../language";
import { parserFor, parseWith } from "../syntax/parsers";
import { errorSpans, lengthOf, type Span } from "../syntax/snapshot";
import { SiteKind } from "../terms/encoding";
import { FileBuilder } from "../terms/file-builder";
import {
  classTerm,
  declaration,
  derived,
  Flag,
  link,
  list,
  member,
  objectTerm,
  Op,
  special,
  term,
  Term,
  typePrefix,
  unknown,
} from "../terms/terms";
import { Functions } from "./functions";
import { addCondition, marksOf, type Mark } from "./marks";
import { globalImports } from "./resolution";
import type { QuerySyntax } from "./syntax";
import { Text } from "./text";

export async function queriedExtractor(language: Language, syntax: QuerySyntax): Promise<Extractor> {
  const parser = await parserFor(language);
  const query = new Query(parser.language!, syntax.queries);
  return async (path, source, isTestFile) => {
    const { tree, errors } = bestTree(parser, source, syntax);
    try {
      const { root, comments } = marksOf(tree, query);
      syntax.addMarks?.(root, source);
      for (const conditional of syntax.conditionals?.(source) ?? []) addCondition(root, conditional);
      const file = new FileBuilder(path, source, isTestFile, comments);
      const { module, namespaces } = new QueriedFile(file, syntax).read(root);
      const markers = syntax.markers?.(source) ?? [];
      return file.finish(
        language.id,
        module,
        errors,
        markers.length ? [namespaces[0] ?? "", ...namespaces.slice(1), ...markers] : namespaces,
      );
    } finally {
      tree.delete();
    }
  };
}

const maxParses = 3;

/** Parses what the language's `prepare` makes of a file, and keeps the attempt that loses least. */
function bestTree(parser: Parser, source: string, { prepare }: QuerySyntax): { tree: Tree; errors: Span[] } {
  const parse = (text: string): { tree: Tree; errors: Span[] } => {
    const tree = parseWith(parser, text);
    return { tree, errors: errorSpans(tree) };
  };
  let text = prepare?.(source, []) ?? source;
  let best = parse(text);
  const met = [...best.errors];
  for (let parses = 1; prepare && best.errors.length && parses < maxParses; parses++) {
    if (text === (text = prepare(source, met))) break;
    const attempt = parse(text);
    met.push(...attempt.errors);
    const isBetter = lengthOf(attempt.errors) < lengthOf(best.errors);
    (isBetter ? best : attempt).tree.delete();
    if (isBetter) best = attempt;
  }
  return best;
}

const labels = { class: "Class", interface: "Interface", enum: "Enum", module: "Module" } as const;

/** Types, their extensions, and imports. */
class QueriedFile extends Functions {
  /** What a type's extensions say about it belongs to its definition, which may come later in the file. */
  private readonly afterwards: (() => void)[] = [];

  read(root: Mark): { module: Term; namespaces: string[] } {
    this.scope.holder = this.module;
    for (const alias of root.children) {
      const [name, type] = [alias.part("name"), alias.part("type")];
      if (alias.role === "alias" && name && type) this.aliases.set(this.file.text(name), this.textOf(type));
    }
    this.visitChildren(root);
    for (const step of this.afterwards) step();
    return { module: this.module, namespaces: this.namespaces };
  }

  protected visit(mark: Mark): void {
    if (!mark.part("condition")) return this.visitRole(mark);
    const outer = this.conditions;
    this.conditions = [...outer, ...mark.all("condition").map((span) => new Term(Op.Literal, this.file.text(span)))];
    this.visitRole(mark);
    this.conditions = outer;
  }

  private visitRole(mark: Mark): void {
    switch (mark.role) {
      case "namespace":
        return this.namespace(mark);
      case "import":
        return this.imports(mark);
      case "class":
      case "interface":
      case "enum":
      case "module":
        return this.container(mark, labels[mark.role]);
      case "extension":
        return this.extension(mark);
      case "alias":
        return this.alias(mark);
      case "function":
        return this.callable(mark);
      case "variant":
        return this.variant(mark);
      case "lambda":
        return this.lambda(mark);
      case "scope":
        return this.within({ self: mark.part("self") && this.type(mark.part("self")) }, () => this.block(mark));
      case "match":
        return this.match(mark);
      case "typeparameter":
        return;
      case "parameter":
        return void this.parameters(mark);
      case "variable":
        return this.variable(mark);
      case "ignored":
        return;
      default:
        this.expression(mark);
    }
  }

  private namespace(mark: Mark): void {
    const names = mark.all("name").map((name) => this.file.text(name).replaceAll("\\", "."));
    if (this.language.hasSeveralNamespaces) return this.enterNamespace(mark, names[0]!);
    const outer = this.namespaceName;
    this.namespaces.push(...names);
    if (mark.part("listed")) this.namespaceName = names.at(-1);
    this.visitChildren(mark);
    this.namespaceName = outer;
  }

  /** One without a body holds all that follows it. */
  private enterNamespace(mark: Mark, name: string): void {
    const outer = mark.part("body") && this.home;
    this.home = outer ? `${outer}.${name}` : name;
    this.namespaces.push(this.home);
    this.visitChildren(mark);
    if (mark.part("body")) this.home = outer;
  }

  private block(mark: Mark): void {
    for (const name of this.names(mark)) this.scope.names.set(name.text, this.type(mark.part("type")));
    // A nested function may be called before it is declared.
    for (const child of mark.children)
      if (child.role === "function" && !child.part("owner"))
        for (const { text } of this.names(child)) this.scope.names.set(text, link());
    if (mark.part("setter")) this.scope.names.set("value", this.type(mark.part("type")));
    for (const pattern of mark.all("pattern")) this.bindPattern(pattern, this.nearest("subject") ?? unknown);
    this.visitChildren(mark);
    if (mark.part("value")) this.give(mark, this.resultOf(mark));
  }

  private match(mark: Mark): void {
    const subject = mark.part("subject");
    const isOfSubject = (child: Mark): boolean => subject !== undefined && child.end <= subject.end;
    for (const child of mark.children) if (isOfSubject(child)) this.visit(child);
    this.within({ subject: this.valueAt(subject) }, () => {
      for (const child of mark.children) if (!isOfSubject(child)) this.visit(child);
      this.give(mark, this.resultOf(mark));
    });
  }

  private container(mark: Mark, label: SymbolLabel): void {
    const [name] = this.names(mark);
    const { holder: outer } = this.scope;
    // The members of a companion object are reached through its class.
    const twin =
      mark.part("merged") &&
      outer?.kids.find((it) => it.op === Op.Declaration && it.text === name?.text && it.kids[0]!.op === Op.Class)
        ?.kids[0];
    if (twin)
      return this.file.inside(twin.definition, () =>
        this.within({ holder: twin, owner: twin }, () => this.visitBody(mark)),
      );
    const extended = name?.qualifier ? this.extensionOf(new Text(name.qualifier, mark.start), true) : undefined;
    const definition = name
      ? this.define(
          mark.part("contract") ? "Interface" : mark.part("enumeration") ? "Enum" : label,
          mark,
          name,
          extended?.name,
        )
      : -1;
    const isPlainModule = label === "Module" && !this.language.hasImplicitReceiver;
    const isInterface = this.file.definitions[definition]?.label === "Interface";
    const holder = isPlainModule
      ? Object.assign(objectTerm(), { text: name?.text ?? "" })
      : classTerm(name?.text ?? "", definition, isInterface ? Flag.Interface : 0);
    if (name)
      for (const prefix of ["", typePrefix])
        this.declare(extended?.holder ?? this.scope.holder, prefix + name.text, holder, definition);
    this.file.inside(definition, () =>
      // In `class Outer::Inner`, the names of `Outer` are in scope too.
      this.within({ owner: extended?.owner }, () => {
        const typeParameters = this.typeParameters(mark);
        if (!isPlainModule) {
          holder.kids[1] = typeParameters;
          this.bases(mark, holder);
          this.file.site(SiteKind.Class, holder, mark.start);
        }
        // A type that is defined as a list or a function.
        const underlying = this.type(mark.part("type"));
        if (underlying.op === Op.Function) this.declare(holder, special.call, underlying, -1);
        else if (underlying !== unknown) this.declare(holder, special.index, derived(Op.Element, underlying), -1);
        this.within({ holder, owner: isPlainModule ? undefined : holder }, () => this.visitBody(mark));
      }),
    );
    if (isInterface && this.language.hasFunctionalInterfaces) this.makeCallable(holder);
    if (!name) this.give(mark, term(Op.Instance, holder));
  }

  private makeCallable(contract: Term): void {
    const isAbstract = (it: Term): boolean =>
      it.kids[0]?.op === Op.Function && this.file.definitions[it.definition]?.complexity === undefined;
    const [only, ...others] = contract.kids.slice(3).filter(isAbstract);
    if (only && !others.length) this.declare(contract, special.call, only.kids[0]!, -1);
  }

  private bases(mark: Mark, holder: Term): void {
    const read = (part: string, kind: SiteKind): Term[] =>
      mark.all(part).map((span) => this.type(span, (named, offset) => this.file.site(kind, named, offset)));
    holder.kids[0]!.kids.push(...read("base", SiteKind.Inherits), ...read("implements", SiteKind.Implements));
    // An iterator gives its element's type inside its body, and not as a type argument.
    const [element, base] = [mark.part("element"), holder.kids[0]!.kids.at(-1)];
    if (element && base?.op === Op.Instance) base.kids.push(this.type(element));
    for (const span of mark.all("embedded")) {
      const type = this.type(span, (named, offset) => this.file.site(SiteKind.Inherits, named, offset));
      holder.kids[0]!.kids.push(type);
      this.declare(holder, /(\w*)(\[.*)?$/.exec(this.file.text(span))![1]!, type, -1);
    }
  }

  private extension(mark: Mark): void {
    this.within({}, () => {
      this.typeParameters(mark);
      const { holder, owner, name, self } = this.extensionOf(this.textOf(mark.part("name")!), false);
      for (const receiver of mark.all("receiver"))
        this.scope.names.set(this.file.text(receiver), this.type(mark.part("name")));
      const { scope } = this;
      this.afterwards.push(() => {
        const own = this.file.definitions.findIndex(
          (definition) => definition.name === name && /Class|Enum/.test(definition.label),
        );
        this.scope = scope;
        this.file.inside(own, () => this.bases(mark, holder));
      });
      const outer = this.extensionName;
      this.extensionName = name;
      this.within({ holder, owner, self }, () => this.visitBody(mark));
      this.extensionName = outer;
    });
  }

  private visitBody(mark: Mark): void {
    for (const child of mark.children) if (child.role !== "typeparameter") this.visit(child);
  }

  private alias(mark: Mark): void {
    for (const name of this.names(mark)) {
      const definition = this.define(
        "Type",
        mark,
        name,
        this.scope.holder?.definition === -1 && this.scope.holder.op === Op.Class ? this.extensionName : undefined,
      );
      // In `typedef struct Cart {…} Cart`, the name means the struct.
      const target = this.file.text(mark.part("type") ?? mark).replace(/^\w+\s+/, "");
      if (target === name.text) continue;
      const value = this.file.inside(definition, () =>
        this.within({}, () => {
          const typeParameters = this.typeParameters(mark);
          const parameters = mark.children
            .filter(({ role }) => role === "parameter")
            .flatMap((it) => this.parameters(it));
          const result = mark.part("result");
          const type = result
            ? term(Op.Function, list(parameters), this.type(result), list([]))
            : this.type(mark.part("type"));
          return term(Op.Alias, type, typeParameters);
        }),
      );
      for (const prefix of ["", typePrefix]) this.declare(this.scope.holder, prefix + name.text, value, definition);
    }
    for (const child of mark.children) if (child.role !== "parameter") this.visit(child);
  }

  private globalImportsHolder(): Term {
    if (!this.module.kids.some(({ text }) => text === globalImports))
      this.declare(this.module, globalImports, objectTerm(), -1);
    return this.module.kids.find(({ text }) => text === globalImports)!.kids[0]!;
  }

  private imports(mark: Mark): void {
    const { file } = this;
    const modules = this.modules();
    const own = modules.at(-1) ?? this.module;
    for (const { specifier, path = [], as, isGlobal, isPrivate } of this.language.imports(
      file.text(mark),
      modules.map(({ text }) => text),
    )) {
      const holder = isGlobal ? this.globalImportsHolder() : own;
      const module = specifier === undefined ? undefined : new Term(Op.Import, specifier);
      if (module) file.site(SiteKind.Import, module, mark.start);
      const [value, type] = ["", typePrefix].map((prefix) => {
        if (!module) return this.path(path.join("::"), prefix !== "");
        return path.reduce((object, name, at) => member(object, at === path.length - 1 ? prefix + name : name), module);
      }) as [Term, Term];
      if (path.length) file.site(SiteKind.ImportedName, value, mark.start);
      const flags = isPrivate ? Flag.Private : 0;
      if (as === "*")
        holder.kids[0]!.kids.push(
          flags || this.conditions.length ? this.conditional(declaration(as, value, -1, flags)) : value,
        );
      else if (as) {
        // A private import inside a function holds for that block alone.
        const home = isPrivate && !this.scope.holder ? undefined : holder;
        this.declare(home, as, value, -1, flags);
        this.declare(home, typePrefix + as, type, -1, flags);
      }
    }
  }
}
