import type { SymbolLabel } from "../facts";
import type { Span } from "../syntax/snapshot";
import { SiteKind } from "../terms/encoding";
import {
  classTerm,
  declaration,
  extensionPrefix,
  Flag,
  list,
  objectTerm,
  Op,
  term,
  Term,
  typePrefix,
  unknown,
} from "../terms/terms";
import { Expressions } from "./expressions";
import type { Mark } from "./marks";
import { lastName, qualifiedName, Text } from "./text";
import { typeArgumentsIn, typeParameter } from "./type-text";

interface Name extends Span {
  text: string;
  /** What stands before it in a name such as `Cart::add`. */
  qualifier?: string;
}

/** The stand-in for a type that is declared elsewhere, which takes the members that this file gives it. */
export interface Extension {
  holder: Term;
  owner: Term;
  name: string;
  /** An instance of the type as it is written, where that has type arguments. */
  self?: Term;
}

/** Reads the names that a mark declares, makes their definitions, and gives them a home. */
export abstract class Definitions extends Expressions {
  protected readonly module = objectTerm();
  /** What the file's top-level type aliases stand for. */
  protected readonly aliases = new Map<string, Text>();
  /** The innermost `@listed` namespace that the walk is in. The file declares its members once more, as `name::member`. */
  protected namespaceName: string | undefined;
  /** With `hasSeveralNamespaces`, the whole name of the one that the walk is in. */
  protected home: string | undefined;
  /** Those on which the code that the walk is in is compiled. */
  protected conditions: Term[] = [];
  private readonly extensions = new Map<string, Extension>();

  /** A mark's `@name`s, and the names in its C-style `@declarator`s. */
  protected names(mark: Mark): Name[] {
    const declarators = mark.all("declarator").flatMap(({ start, end }) => {
      const found = declaredName.exec(this.file.text({ start, end }))?.indices?.[1];
      return found ? { start: start + found[0], end: start + found[1] } : [];
    });
    return [...mark.all("name"), ...declarators].map((span) => {
      const whole = this.file.text(span);
      const at = whole.lastIndexOf("::");
      if (at < 0) return { ...span, text: whole };
      return {
        start: span.end - whole.slice(at + 2).trimStart().length,
        end: span.end,
        text: whole.slice(at + 2).trimStart(),
        qualifier: whole.slice(0, at).replace(/<.*>/, "") || undefined,
      };
    });
  }

  protected define(label: SymbolLabel, mark: Mark, name: Name, owner?: string): number {
    const { file, language } = this;
    const start = this.withAttributes(mark.start);
    const prefix = file.source.slice(start, name.start);
    const lineStart = Math.max(start, file.source.lastIndexOf("\n", name.start) + 1);
    const rest = file.source.slice(name.end, Math.min(mark.end, name.end + 1000));
    const headerEnd =
      mark.part("body")?.start ??
      name.end + rest.search(label === "Function" || label === "Method" ? /\{|$/ : /[{\n]|$/);
    const index = file.define({
      label,
      name: name.text,
      nameStart: name.start,
      span: { start, end: mark.end },
      header: { start: lineStart + file.source.slice(lineStart, name.start).search(/\S|$/), end: headerEnd },
      owner: owner?.replaceAll("::", "."),
      isStatic: /\bstatic\b|\bself\.$/.test(prefix) || (mark.part("static") !== undefined && !mark.part("instance")),
      isExported: language.isExported(prefix, name.text),
    });
    const definition = file.definitions[index]!;
    if (this.home !== undefined && this.home !== this.namespaces[0]) definition.namespace = this.home;
    const isCallable = label === "Function" || label === "Method";
    definition.isTest = isCallable && (language.isTest?.(prefix, definition, file.isTestFile) ?? false);
    definition.isEntryPoint =
      isCallable && (/^main$/i.test(name.text) || (!owner && language.entryPoints?.includes(name.text) === true));
    return index;
  }

  /** Attributes and `template` lines stand before the node that they belong to. */
  private withAttributes(start: number): number {
    const lead = /(?:(?:#\[(?:(?!#\[).)*\]|#\[\w+\(\r?\n(?:(?!#\[)[^;{}])*\)\]|template\s*<[^\n]*>|\btype)\s*)+$/.exec(
      this.file.source.slice(Math.max(0, start - 600), start),
    )?.[0];
    return start - (lead?.length ?? 0);
  }

  protected declare(
    holder: Term | undefined,
    name: string,
    value: Term,
    definition: number,
    flags: number = Flag.Typed,
  ): void {
    const declared = this.conditional(declaration(name, value, definition, flags));
    if (holder === this.module && this.namespaceName)
      holder.kids.push(declaration(`${this.namespaceName}::${name}`, declared));
    if (holder) holder.kids.push(declared);
    else {
      const early = this.scope.names.get(name);
      if (early?.op === Op.Link) early.kids[0] = declared;
      this.scope.names.set(name, declared);
    }
  }

  protected conditional(declared: Term): Term {
    declared.kids.push(...this.conditions);
    return declared;
  }

  /** `isShared`: it has no type parameters and no bases of its own, so that one stand-in serves the whole file. */
  protected extensionOf(written: Text, isShared: boolean): Extension {
    const aliased = this.aliases.get(ownerPath(written));
    const isAlias = aliased && !this.aliases.has(ownerPath(aliased));
    if (isAlias && !/[<[]/.test(written.value)) return this.extensionOf(aliased, isShared);
    const known = isShared ? this.extensions.get(written.value) : undefined;
    if (known) return known;
    const text = written.without(ownerNoise);
    const path = ownerPath(isAlias ? aliased : written);
    const holder = classTerm(lastName(path), -1);
    const extension: Extension = { holder, owner: this.path(path, true), name: holder.text };
    const open = text.value.search(/[<[]/);
    if (open > 0) {
      const parameters = typeArgumentsIn(text.inside(open)).map((item) => {
        if (this.language.ownerDeclaresParameters) return typeParameter(item.value);
        return (
          this.scope.names.get(typePrefix + item.value) ??
          this.scope.parent?.names.get(typePrefix + item.value) ??
          this.type(item)
        );
      });
      holder.kids[1] = list(parameters);
      const isWrapper = this.language.types?.transparent?.test(holder.text) && parameters[0]?.op === Op.Instance;
      extension.self = isWrapper ? parameters[0] : term(Op.Instance, extension.owner, ...parameters);
    }
    const pair = list([extension.owner, holder]);
    this.module.kids.push(declaration(extensionPrefix + holder.text, pair));
    this.file.site(SiteKind.Class, pair, 0);
    if (isShared) this.extensions.set(written.value, extension);
    return extension;
  }

  /** The type that a doc comment above a mark gives. */
  protected documentedType(mark: Mark, role: "variable" | "parameter" | "result", name: string): Term {
    const { documentedType } = this.language;
    const comment = documentedType && this.file.commentAbove(mark.start);
    const [start, end] = (comment && documentedType(this.file.text(comment), role, name)?.indices?.[1]) ?? [];
    return start === undefined ? unknown : this.type({ start: comment!.start + start, end: comment!.start + end! });
  }
}

/** In a declarator, after its qualifiers and any macro such as a calling convention. */
const declaredName =
  /^(?:[\s*&(]|(?:const|volatile|_*restrict_*)\b|[A-Z_][A-Z_\d]+\s+(?=[\w*]))*((?:\w+(?:<[^(]*?>)?::\s*)*(?:operator\s*(?:\(\)|[^\s(]+)|~?\w+))/d;
const ownerNoise = /^(?:[\s&*(]|'\w+|(?:mut|dyn|const|this|ref|in)\s)+/;

function ownerPath(written: Text): string {
  const { value } = written.without(ownerNoise);
  return (!/^\[|\[\]$/.test(value) && qualifiedName.exec(value)?.[0]) || "List";
}

export function ownerNameOf(written: Text): string {
  return lastName(ownerPath(written));
}
