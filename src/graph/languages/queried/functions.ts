import { derived, Flag, list, Op, special, term, Term, typePrefix, union, unknown } from "../terms";
import { Definitions } from "./definitions";
import type { Mark } from "./marks";
import { listOf } from "./type-text";

/** Functions, their parameters, and variables. */
export abstract class Functions extends Definitions {
  /** The type that the walk is inside an extension of. */
  protected extensionName: string | undefined;

  protected typeParameters(mark: Mark): Term {
    return list(
      mark.children.filter(({ role }) => role === "typeparameter").flatMap((child) => this.typeParameter(child)),
    );
  }

  protected typeParameter(mark: Mark): Term[] {
    return this.names(mark).map(({ text }) => {
      const parameter = new Term(Op.TypeParameter, text, [unknown, unknown], 0, this.file.current);
      this.scope.names.set(typePrefix + text, parameter).set(text, term(Op.ClassOf, parameter));
      parameter.kids[0] = union(mark.all("type").map((span) => this.type(span)));
      return parameter;
    });
  }

  protected callable(mark: Mark): void {
    const { file, scope } = this;
    const [name] = this.names(mark);
    if (!name) return this.within({}, () => this.visitChildren(mark));
    const ownerText = mark.part("owner") ? file.text(mark.part("owner")!) : name.qualifier;
    const extended = ownerText ? this.extensionOf(ownerText) : undefined;
    const holder = extended?.holder ?? scope.holder;
    const isMethod = holder?.op === Op.Class;
    const definition = this.define(
      isMethod ? "Method" : "Function",
      mark,
      name,
      extended?.name ?? (isMethod && holder.definition < 0 ? this.extensionName : undefined),
    );
    const made = new Term(Op.Function, name.text, [list([]), unknown, list([])], 0, definition);
    const isConstructor = isMethod && name.text === holder.text && this.language.dialect.hasOverloads;
    const isLocal = !isMethod && this.language.isFileLocal?.(file.source.slice(mark.start, name.start));
    this.declare(
      holder,
      isConstructor ? special.construct : name.text,
      made,
      definition,
      Flag.Typed | (isLocal ? Flag.Private : 0),
    );
    file.inside(definition, () =>
      this.within({ owner: extended?.owner }, () => {
        const receiver = mark.part("receiver");
        if (receiver && extended) this.scope.names.set(file.text(receiver), term(Op.Self, extended.owner));
        made.kids[2] = this.typeParameters(mark);
        const results = mark.all("result").map((span) => this.type(span));
        const bodyStart = mark.part("body")?.start ?? mark.end;
        for (const child of mark.children) {
          if (child.role === "parameter" && child.start < bodyStart) made.kids[0]!.kids.push(...this.parameters(child));
          else if (child.role !== "typeparameter") this.visit(child);
        }
        made.kids[1] =
          results.length > 1 ? term(Op.Tuple, ...results) : (results[0] ?? this.valueAt(mark, mark.part("value")));
      }),
    );
    if (mark.part("body")) file.definitions[definition]!.complexity = mark.all("branch").length + 1;
  }

  protected parameters(mark: Mark): Term[] {
    this.visitChildren(mark);
    const type = this.type(mark.part("type"));
    const text = this.file.text(mark);
    const isRest = /\.\.\.|^(params|vararg)\s/.test(text);
    const flags = Flag.Typed | (isRest ? Flag.Rest : 0) | (text.includes("=") ? Flag.Optional : 0);
    const names = this.names(mark).map((name) => name.text);
    if (text === "void") return [];
    return (names.length ? names : [""]).map((name) => {
      const value = isRest ? listOf(type) : type;
      const fieldHolder = mark.part("field") ? this.owner : this.scope.holder;
      if (name && fieldHolder?.op === Op.Class) this.declare(fieldHolder, name.replace("$", ""), value, -1);
      if (name) this.scope.names.set(name, value);
      return new Term(Op.Parameter, name, [type], flags);
    });
  }

  protected variable(mark: Mark): void {
    const { file, scope } = this;
    const names = this.names(mark);
    const isField = mark.part("field") !== undefined;
    const holder = isField ? this.owner : mark.part("local") ? undefined : scope.holder;
    const isShown = holder && !isField && names[0]?.text !== "_";
    const definitions = names.map((name) =>
      isShown
        ? this.define(
            "Variable",
            mark,
            name,
            holder.definition < 0 && holder.op === Op.Class ? this.extensionName : undefined,
          )
        : -1,
    );
    file.inside(definitions[0] ?? -1, () => {
      this.visitChildren(mark);
      const type = this.type(mark.part("type"));
      const values = this.valuesFor(mark, names.length);
      names.forEach(({ text }, at) => {
        const value = type === unknown ? values[at]! : type;
        if (holder?.op === Op.Class || holder?.op === Op.Object)
          this.declare(
            holder,
            holder.op === Op.Class ? text.replace("$", "") : text,
            value,
            definitions[at]!,
            isField ? Flag.Assigned : Flag.Typed,
          );
        // A variable hides a function of its name even when nothing is known about it.
        else scope.names.set(text, value);
      });
    });
  }

  private valuesFor(mark: Mark, count: number): Term[] {
    const spans = mark.all("value");
    const values = spans.map((span) => this.valueAt(mark, span));
    const each = mark.part("each") && derived(Op.Element, this.valueAt(mark, mark.part("each")));
    return Array.from({ length: count }, (_, at) => {
      if (each) return at === count - 1 ? each : unknown;
      if (values.length === count || values[0]?.op !== Op.Call) return values[at] ?? unknown;
      return derived(Op.Element, values[0], String(at));
    });
  }
}
