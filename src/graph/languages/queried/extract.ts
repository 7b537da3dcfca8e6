import { Query } from "web-tree-sitter";
import { parserFor, withTree, type GrammarId } from "../../../syntax/grammars";
import { errorSpans } from "../../../syntax/snapshot";
import type { Extractor, SymbolLabel } from "../../facts";
import { FileBuilder } from "../file-builder";
import { SiteKind } from "../model";
import { classTerm, derived, Flag, list, member, objectTerm, Op, special, term, Term, typePrefix } from "../terms";
import { Functions } from "./functions";
import type { QueriedLanguage } from "./language";
import { marksOf, type Mark } from "./marks";

export async function queriedExtractor(grammar: GrammarId, language: QueriedLanguage): Promise<Extractor> {
  const query = new Query((await parserFor(grammar)).language!, language.queries);
  return (path, source, isTestFile) =>
    withTree(grammar, source, (tree) => {
      const { root, comments } = marksOf(tree, query);
      const file = new FileBuilder(path, source, isTestFile, comments);
      const { module, namespaces } = new QueriedFile(file, language).read(root);
      return file.finish(grammar, module, errorSpans(tree), namespaces);
    });
}

const labels = { class: "Class", interface: "Interface", enum: "Enum", module: "Module" } as const;

/** Types, their extensions, and imports. */
class QueriedFile extends Functions {
  /** What a type's extensions say about it belongs to its definition, which may come later in the file. */
  private readonly afterwards: (() => void)[] = [];

  read(root: Mark): { module: Term; namespaces: string[] } {
    this.scope.holder = this.module;
    this.visitChildren(root);
    for (const step of this.afterwards) step();
    return { module: this.module, namespaces: this.namespaces };
  }

  protected visit(mark: Mark): void {
    switch (mark.role) {
      case "namespace":
        this.namespaces.push(...mark.all("name").map((name) => this.file.text(name).replaceAll("\\", ".")));
        return this.visitChildren(mark);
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
      case "scope":
        return this.within({}, () => {
          for (const name of this.names(mark)) this.scope.names.set(name.text, this.type(mark.part("type")));
          this.visitChildren(mark);
        });
      case "typeparameter":
        return void this.typeParameter(mark);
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

  private container(mark: Mark, label: SymbolLabel): void {
    const [name] = this.names(mark);
    const extended = name?.qualifier ? this.extensionOf(name.qualifier) : undefined;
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
      ? objectTerm()
      : classTerm(name?.text ?? "", definition, isInterface ? Flag.Interface : 0);
    if (name)
      for (const prefix of ["", typePrefix])
        this.declare(extended?.holder ?? this.scope.holder, prefix + name.text, holder, definition);
    this.file.inside(definition, () =>
      this.within({}, () => {
        const typeParameters = this.typeParameters(mark);
        if (!isPlainModule) {
          holder.kids[1] = typeParameters;
          this.bases(mark, holder);
          this.file.site(SiteKind.Class, holder, mark.start);
        }
        if (mark.part("type"))
          this.declare(holder, special.index, derived(Op.Element, this.type(mark.part("type"))), -1);
        this.within({ holder, owner: isPlainModule ? undefined : holder }, () => this.visitBody(mark));
      }),
    );
  }

  private bases(mark: Mark, holder: Term): void {
    const read = (part: string, kind: SiteKind): Term[] => mark.all(part).map((span) => this.type(span, kind));
    holder.kids[0]!.kids.push(...read("base", SiteKind.Inherits), ...read("implements", SiteKind.Implements));
    for (const span of mark.all("embedded")) {
      const type = this.type(span, SiteKind.Inherits);
      holder.kids[0]!.kids.push(type);
      this.declare(holder, /(\w*)(\[.*)?$/.exec(this.file.text(span))![1]!, type, -1);
    }
  }

  private extension(mark: Mark): void {
    this.within({}, () => {
      const { holder, owner, name } = this.extensionOf(this.file.text(mark.part("name")!));
      this.typeParameters(mark);
      const { scope } = this;
      this.afterwards.push(() => {
        const own = this.file.definitions.findIndex(
          (definition) => definition.name === name && /Class|Enum/.test(definition.label),
        );
        this.scope = scope;
        this.file.inside(own, () => this.bases(mark, holder));
      });
      this.extensionName = name;
      this.within({ holder, owner }, () => this.visitBody(mark));
      this.extensionName = undefined;
    });
  }

  private visitBody(mark: Mark): void {
    for (const child of mark.children) if (child.role !== "typeparameter") this.visit(child);
  }

  private alias(mark: Mark): void {
    for (const name of this.names(mark)) {
      const definition = this.define("Type", mark, name);
      // In `typedef struct Cart {…} Cart`, the name means the struct.
      const target = this.file.text(mark.part("type") ?? mark).replace(/^\w+\s+/, "");
      if (target === name.text) continue;
      const value = term(
        Op.Alias,
        this.file.inside(definition, () => this.type(mark.part("type"))),
        list([]),
      );
      for (const prefix of ["", typePrefix]) this.declare(this.scope.holder, prefix + name.text, value, definition);
    }
    this.visitChildren(mark);
  }

  private imports(mark: Mark): void {
    const { file } = this;
    const holder = this.scope.holder?.op === Op.Object ? this.scope.holder : this.module;
    for (const { specifier, path = [], as } of this.language.imports(file.text(mark))) {
      const module = specifier === undefined ? undefined : new Term(Op.Import, specifier);
      if (module) file.site(SiteKind.Import, module, mark.start);
      const valueOf = (prefix: string): Term => {
        if (!module) return this.path(path.join("::"), prefix !== "");
        return path.reduce((object, name, at) => member(object, at === path.length - 1 ? prefix + name : name), module);
      };
      if (path.length) file.site(SiteKind.ImportedName, valueOf(""), mark.start);
      if (as === "*") holder.kids[0]!.kids.push(valueOf(""));
      else if (as) for (const prefix of ["", typePrefix]) this.declare(holder, prefix + as, valueOf(prefix), -1, 0);
    }
  }
}
