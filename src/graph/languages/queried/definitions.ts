import type { Span } from "../../../syntax/snapshot";
import type { SymbolLabel } from "../../facts";
import { SiteKind } from "../model";
import { classTerm, declaration, extensionPrefix, Flag, list, objectTerm, type Term } from "../terms";
import { Expressions, type Scope } from "./expressions";
import type { Mark } from "./marks";

interface Name extends Span {
  text: string;
  /** What stands before it in a name such as `Cart::add`. */
  qualifier?: string;
}

/** Reads the names that a mark declares, makes their definitions, and gives them a home. */
export abstract class Definitions extends Expressions {
  protected readonly module = objectTerm();
  private readonly extensions = new Map<string, Term>();

  protected within(scope: Partial<Scope>, walk: () => void): void {
    this.scope = { ...scope, parent: this.scope, names: new Map() };
    walk();
    this.scope = this.scope.parent!;
  }

  /** A mark's `@name`s, and the names in its C-style `@declarator`s. */
  protected names(mark: Mark): Name[] {
    const declarators = mark.all("declarator").flatMap(({ start, end }) => {
      const found = /^(?:[\s*&(]|const\b)*((?:\w+(?:<[^(]*?>)?::)*(?:operator\s*(?:\(\)|[^\s(]+)|~?\w+))/d.exec(
        this.file.text({ start, end }),
      )?.indices?.[1];
      return found ? { start: start + found[0], end: start + found[1] } : [];
    });
    return [...mark.all("name"), ...declarators].map((span) => {
      const whole = this.file.text(span);
      const at = whole.lastIndexOf("::");
      if (at < 0) return { ...span, text: whole };
      return {
        start: span.start + at + 2,
        end: span.end,
        text: whole.slice(at + 2),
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
    const isCallable = label === "Function" || label === "Method";
    definition.isTest = isCallable && (language.isTest?.(prefix, definition, file.isTestFile) ?? false);
    definition.isEntryPoint =
      isCallable && (/^main$/i.test(name.text) || (name.text === "init" && file.path.endsWith(".go") && !owner));
    return index;
  }

  /** Rust's attributes and C++'s `template` lines stand before the node that they belong to. */
  private withAttributes(start: number): number {
    const lead = /(?:(?:#\[[^\n]*\]|template\s*<[^\n]*>|\btype)\s*)+$/.exec(
      this.file.source.slice(Math.max(0, start - 300), start),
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
    const declared = declaration(name, value, definition, flags);
    if (holder) holder.kids.push(declared);
    else this.scope.names.set(name, declared);
  }

  /** The stand-in for a type that is declared elsewhere, which takes the members that this file gives it. */
  protected extensionOf(written: string): { holder: Term; owner: Term; name: string } {
    const path = /[\p{L}_][\p{L}\p{N}_.:]*/u.exec(written.replace(/^[&\s]*(mut|dyn)\s/, ""))?.[0] ?? "";
    const name = path.split(/\.|::/).at(-1)!;
    let pair = this.extensions.get(path);
    if (!pair) {
      this.extensions.set(path, (pair = list([this.path(path, true), classTerm(name, -1)])));
      this.module.kids.push(declaration(extensionPrefix + name, pair));
      this.file.site(SiteKind.Class, pair, 0);
    }
    return { owner: pair.kids[0]!, holder: pair.kids[1]!, name };
  }
}
