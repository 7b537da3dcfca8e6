import type { Span } from "../syntax/snapshot";
import { SiteKind } from "../terms/encoding";
import type { FileBuilder } from "../terms/file-builder";
import { Flag, member, Op, term, Term, typePrefix, unknown } from "../terms/terms";
import type { QuerySyntax } from "./syntax";
import { lastName, separator, Text } from "./text";
import { TypeReader } from "./type-text";

export interface LexicalScope {
  parent?: LexicalScope;
  names: Map<string, Term>;
  /** The class, extension or module that takes the declarations made here. */
  holder?: Term;
  /** The class whose members a method's receiver has. */
  owner?: Term;
  /** The receiver, where it is more than an instance of `owner`. */
  self?: Term;
  /** What the patterns inside a `match` are matched against. */
  subject?: Term;
}

/** Looks up written names and types. */
export abstract class Names {
  protected scope: LexicalScope = { names: new Map() };
  protected readonly namespaces: string[] = [];
  private readonly globals = new Map<string, Term>();

  constructor(
    protected readonly file: FileBuilder,
    protected readonly language: QuerySyntax,
  ) {}

  protected within<T>(scope: Partial<LexicalScope>, walk: () => T): T {
    const outer = this.scope;
    this.scope = { ...scope, parent: outer, names: new Map() };
    const result = walk();
    this.scope = outer;
    return result;
  }

  protected nearest<Key extends "holder" | "owner" | "subject">(key: Key): LexicalScope[Key] {
    for (let scope: LexicalScope | undefined = this.scope; scope; scope = scope.parent)
      if (scope[key]) return scope[key];
    return undefined;
  }

  protected textOf(span: Span): Text {
    return new Text(this.file.text(span), span.start);
  }

  /** A written type. `note` records the place where its outermost class is named. */
  protected type(written: Span | Text | undefined, note?: (named: Term, offset: number) => void): Term {
    if (!written) return unknown;
    const reader = new TypeReader(this.language.types ?? {}, (name, start, depth) => {
      const named = this.path(name, true);
      const offset = start + name.length - lastName(name).length;
      if (note && !depth) note(named, offset);
      else this.file.site(SiteKind.TypeUse, named, offset);
      return named;
    });
    return reader.read(written instanceof Text ? written : this.textOf(this.withTypeArguments(written)));
  }

  /** Some grammars put type arguments beside a name, and not in one node with it. */
  protected withTypeArguments({ start, end }: Span): Span {
    if (this.file.source[end] !== "<") return { start, end };
    const rest = new Text(this.file.source.slice(end, end + 500), end);
    return { start, end: rest.closing(0) < rest.value.length ? end + rest.closing(0) + 1 : end };
  }

  protected path(text: string, isType: boolean, mayBeLocal = true): Term {
    const parts = text.split(separator);
    const last = parts.length - 1;
    const isQualifier = this.language.qualifiersAreTypes && /^\w+::/.test(text);
    const names = parts.map((part, at) => ((at === last ? isType : !at && isQualifier) ? typePrefix + part : part));
    const associated =
      isType && last === 1 && this.language.ownClass?.includes(parts[0]!) && this.declaredAround(names[1]!);
    if (associated) return associated;
    const rest = [...names];
    const start = this.language.qualifier?.(rest, this.modules());
    if (start) return rest.reduce(member, start);
    if (!names[0]) return names.slice(2).reduce(member, this.global(names[1] ?? ""));
    // A variable does not hide the module in `ast::visit(ast)`.
    const found = names.slice(1).reduce(member, this.lookup(names[0], last ? !/^[a-z]\w*::/.test(text) : mayBeLocal));
    if (!last || !this.language.rules.hasNamespaces || found.op !== Op.Member || this.isLocal(names[0])) return found;
    // The qualifier may be a namespace: a whole one, or one inside the file's own.
    const qualifier = parts.slice(0, last).join(".");
    const packages = [qualifier, `${this.namespaces[0]}.${qualifier}`].map((name) => new Term(Op.Import, name));
    return term(Op.First, found, ...packages.map((home) => member(home, names[last]!)));
  }

  /** What the block of members around the walk has declared so far. Each `impl` has its own `Self::Output`. */
  private declaredAround(name: string): Term | undefined {
    return this.nearest("holder")?.kids.find(({ op, text }) => op === Op.Declaration && text === name);
  }

  /** The modules inside the file that the walk is in, the outermost first. */
  protected modules(): Term[] {
    const modules: Term[] = [];
    for (let { scope } = this; scope.parent; scope = scope.parent)
      if (scope.holder?.op === Op.Object) modules.unshift(scope.holder);
    return modules;
  }

  protected isLocal(name: string): boolean {
    for (let scope: LexicalScope | undefined = this.scope; scope; scope = scope.parent)
      if (scope.names.has(name)) return true;
    return Boolean(this.language.self?.includes(name));
  }

  /** The receiver of the method, or of the lambda, that the walk is inside. */
  protected get self(): Term | undefined {
    for (let scope: LexicalScope | undefined = this.scope; scope; scope = scope.parent)
      if (scope.self ?? scope.owner) return selfOf(scope);
    return undefined;
  }

  protected lookup(name: string, mayBeLocal = true): Term {
    const { language } = this;
    const word = name.replace(typePrefix, "");
    const isOwn = language.self?.includes(word) ? "instance" : language.ownClass?.includes(word) ? "class" : undefined;
    const self = isOwn || name.startsWith("@") ? this.self : undefined;
    if (self && isOwn) return isOwn === "instance" ? self : term(Op.ClassOf, self);
    if (name.startsWith("@") && !this.isLocal(name)) return self ? member(self, name) : unknown;
    const owner = language.base?.includes(word) && this.nearest("owner");
    if (owner) return term(Op.Super, owner);
    const places: Term[] = [];
    for (let scope: LexicalScope | undefined = this.scope; scope; scope = scope.parent) {
      const local = scope.names.get(name);
      if (local && (mayBeLocal || local.flags & Flag.Private)) return local;
      if (scope.parent && scope.holder?.op === Op.Object) places.push(member(scope.holder, name));
      else if ((scope.self ?? scope.owner) && language.hasImplicitReceiver) places.push(member(selfOf(scope), name));
    }
    return places.length || language.hasBareCalls ? term(Op.First, ...places, this.global(name)) : this.global(name);
  }

  private global(name: string): Term {
    if (!this.globals.has(name)) this.globals.set(name, new Term(Op.Global, name));
    return this.globals.get(name)!;
  }
}

function selfOf(scope: LexicalScope): Term {
  return (scope.self ??= term(Op.Self, scope.owner!));
}
