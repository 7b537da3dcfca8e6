import type { Span } from "../syntax/snapshot";
import { SiteKind } from "../terms/encoding";
import { builtin, derived, lastArgument, member, Op, term, Term, union, unknown } from "../terms/terms";
import type { Mark } from "./marks";
import { Names } from "./names";
import { PatternReader } from "./patterns";
import { lastName, type Text } from "./text";
import { libraryType, listOf, typeArgumentsIn } from "./type-text";

const plainPath = /^(?:::|\\)?@?[\p{L}_$][\p{L}\p{N}_$]*[?!]?(?:(?:\.|::|->|\\)[\p{L}_$][\p{L}\p{N}_$]*[?!]?)*$/u;
const before = /^(?:[\s(&*]|(?:mut|await|try[?!]?|ref|out|return)\s|\w+:\s|\w+ = |=>?|async\s)+/;

interface Lowered extends Span {
  value: Term;
}

/** Lowers the marks that stand for values. */
export abstract class Expressions extends Names {
  /** The type that a callee wants of a lambda, or of a variable that is declared among its arguments. */
  protected readonly expected = new Map<Mark, Term>();
  /** What has been lowered, by where it starts, innermost first. */
  private readonly values = new Map<number, Lowered[]>();
  private readonly endingAt = new Map<number, Lowered>();

  protected abstract visit(mark: Mark): void;

  protected visitChildren(mark: Mark): void {
    for (const child of mark.children) this.visit(child);
  }

  protected expression(mark: Mark): void {
    const isApplication = mark.role === "call" || mark.role === "new";
    if (!isApplication) this.visitChildren(mark);
    const value = isApplication ? this.application(mark) : this.lower(mark);
    const head = this.chainBefore(mark);
    this.give({ start: head?.start ?? mark.start, end: mark.end }, head && mark.part("cascade") ? head.value : value);
  }

  private chainBefore(mark: Mark): Lowered | undefined {
    if (!mark.part("chained") && !mark.part("cascade")) return undefined;
    let end = mark.start;
    while (/[\s!]/.test(this.file.source[end - 1] ?? "")) end--;
    return this.endingAt.get(end);
  }

  private objectOf(mark: Mark): Term | undefined {
    if (mark.part("chained") ?? mark.part("cascade")) return this.chainBefore(mark)?.value ?? unknown;
    return mark.part("object") && this.valueAt(mark.part("object"));
  }

  protected give({ start, end }: Span, value: Term): void {
    const lowered = { start, end, value };
    if (!this.values.get(start)?.push(lowered)) this.values.set(start, [lowered]);
    this.endingAt.set(end, lowered);
  }

  /** What a mark's `@value`s and `@each` give. */
  protected resultOf(mark: Mark): Term {
    const each = mark.all("each").map((span) => derived(Op.Element, this.valueAt(span)));
    return union([...mark.all("value").map((span) => this.valueAt(span)), ...each].filter((it) => it !== unknown));
  }

  private lower(mark: Mark): Term {
    const { file } = this;
    switch (mark.role) {
      case "same":
        return this.resultOf(mark);
      case "tuple":
        return term(Op.Tuple, ...mark.all("value").map((span) => this.valueAt(span)));
      case "operation": {
        const operator = file.text(mark.part("operator")!);
        const method = member(this.objectOf(mark)!, this.language.operatorMethod?.(operator) ?? operator);
        return term(Op.Call, method, unknown, this.valueAt(mark.part("argument")));
      }
      case "list":
        if (mark.part("lazy")) return builtin("Iterator", unknown);
        return listOf(
          union(
            mark
              .all("value")
              .slice(0, 3)
              .map((span) => this.valueAt(span)),
          ),
        );
      case "cast":
        return this.type(mark.part("type"));
      case "index":
        return derived(Op.Index, this.objectOf(mark) ?? unknown);
      case "member": {
        if (this.language.rules.hasNamespaces && /^[\w.]+\.[A-Z]\w*$/.test(file.text(mark)))
          return this.valueOfPath(mark);
        const name = mark.part("name");
        const found = member(this.objectOf(mark) ?? unknown, name ? file.text(name) : "");
        file.site(SiteKind.Use, found, (name ?? mark).start);
        return found;
      }
      default:
        return this.valueOfPath(mark);
    }
  }

  /** A call or a construction. Its term is made first, since a lambda among its arguments takes its types from it. */
  private application(mark: Mark): Term {
    // The `a.b` of `a.b()` is marked as a member too, and the `f(x)` of `f(x) { … }` as a call.
    const name = mark.part("name");
    const holdsName = (child: Mark | undefined): child is Mark =>
      name !== undefined &&
      child !== undefined &&
      child.start <= name.start &&
      child.end >= name.end &&
      /^(member|call|index)$/.test(child.role);
    for (let [first] = mark.children; holdsName(first); [first] = mark.children)
      mark.children.splice(0, 1, ...first.children);
    const call = term(mark.role === "new" ? Op.New : Op.Call, unknown, unknown);
    const spans = mark.all("argument");
    // A lambda may stand alone in a block.
    for (const child of mark.children.map((it) =>
      it.role === "scope" && it.children.length === 1 ? it.children[0]! : it,
    )) {
      const place =
        child.role === "lambda" || child.role === "variable"
          ? spans.findIndex(({ start, end }) => start <= child.start && child.end <= end)
          : -1;
      const isTrailing = this.language.hasTrailingLambdas && child.end === mark.end;
      if (place >= 0)
        this.expected.set(child, new Term(Op.ExpectedArgument, isTrailing ? lastArgument : String(place), [call]));
    }
    this.visitChildren(mark);
    call.kids.push(...spans.map((span) => this.valueAt(span)));
    if (mark.role === "call") return this.call(mark, call);
    const made = this.type(mark.part("type"), (named, offset) => this.noteCall(call, named, offset));
    return made.op === Op.Instance || made.op === Op.Tuple ? made : unknown;
  }

  private call(mark: Mark, call: Term): Term {
    const { file, language } = this;
    const [objectSpan, calleeSpan] = [mark.part("object"), mark.part("value")];
    if (calleeSpan) return Object.assign(call, { kids: call.kids.with(0, this.valueAt(calleeSpan)) });
    const written = this.textOf(this.withTypeArguments(mark.part("name") ?? mark));
    // In a macro's arguments, which the grammar leaves as tokens, the receiver is read from the text before the name.
    const lead = mark.part("tokens")
      ? /[\w.:]*$/.exec(file.source.slice(Math.max(0, mark.start - 100), mark.start))![0]
      : "";
    const text = lead + withoutTypeArguments(written) + (mark.part("suffix") ? "!" : "");
    const name = /^[^\w\s.]+$/.test(text) ? text : lastName(text);
    const object = this.objectOf(mark);
    if (language.hasBareCalls && object && objectSpan && name === "new") {
      call.op = Op.New;
      return this.noteCall(call, object, objectSpan.end - /\w*$/.exec(file.text(objectSpan))![0].length);
    }
    if (language.hasBareCalls && !object && name === "new") return this.ownConstruction(call, written.start);
    const given = mark.part("typearguments");
    const explicit = given
      ? this.textOf(given)
      : written.value.endsWith(">")
        ? written.slice(written.find(/<(?!.*>::\w)/y))
        : undefined;
    if (explicit) {
      const types = typeArgumentsIn(/^[<[]/.test(explicit.value) ? explicit.inside(0) : explicit);
      call.kids.push(...types.map((type, at) => new Term(Op.Keyword, `<${at}>`, [this.type(type)])));
    }
    const owner = object ?? (text.startsWith(".") ? unknown : this.qualifyingType(written));
    let callee = owner ? member(owner, name) : this.path(text, false, !language.keepsFunctionsApart);
    // Here only a variable that can be called hides a function.
    if (language.rules.overloadsSpanScopes && !owner && (callee === unknown || callee.op === Op.External))
      callee = this.path(text, false, false);
    // A variable that was set from a member may hold something else by now.
    if (callee.op === Op.Member && callee.text !== name) callee = term(Op.Union, callee);
    return this.noteCall(
      call,
      callee,
      written.start +
        Math.max(
          0,
          written.value.lastIndexOf(
            name.replace("!", ""),
            explicit && !given ? explicit.start - written.start : Infinity,
          ),
        ),
    );
  }

  /** A bare `new`, in a method of the class itself. */
  private ownConstruction(call: Term, offset: number): Term {
    call.op = Op.New;
    return this.noteCall(call, this.self ? term(Op.ClassOf, this.self) : unknown, offset);
  }

  /** The `Item` of `<Item as Priced>::price`. */
  private qualifyingType(callee: Text): Term | undefined {
    return callee.value.startsWith("<") ? this.type(callee.inside(0)) : undefined;
  }

  private noteCall(call: Term, callee: Term, offset: number): Term {
    call.kids[0] = callee;
    this.file.site(SiteKind.Call, this.language.rules.hasOverloads ? call : callee, offset);
    return call;
  }

  /** The value of a part of a mark whose children have been visited. */
  protected valueAt(part: Span | undefined): Term {
    if (!part) return unknown;
    const { source } = this.file;
    const start =
      part.start + (before.exec(source.slice(part.start, Math.min(part.end, part.start + 40)))?.[0].length ?? 0);
    const reachesEnd = ({ end }: { end: number }): boolean =>
      end === part.end ||
      (end > start &&
        end < part.end &&
        part.end - end < 40 &&
        /^([\s)?!;,]|\.await)*$/.test(source.slice(end, part.end)));
    for (let at = part.start; at <= start; at++) {
      const covering = this.values.get(at)?.findLast(reachesEnd);
      if (covering) return covering.value;
    }
    const opening = source.slice(start, start + 2);
    if (/^[@$]?["`]/.test(opening)) return this.literal("string");
    if (/^['\d]/.test(opening)) return this.literal(opening[0] === "'" ? "char" : "int");
    let { end } = part;
    while (end > start && /[\s)?!;]/.test(source[end - 1]!)) end--;
    return this.valueOfPath({ start, end });
  }

  private readonly literals = new Map<string, Term>();

  private literal(type: string): Term {
    if (!this.literals.has(type)) this.literals.set(type, libraryType(type));
    return this.literals.get(type)!;
  }

  private valueOfPath(span: Span): Term {
    const text = span.end - span.start < 200 ? this.file.text(span) : "";
    if (!plainPath.test(text) || /^(null|nil|nullptr|NULL|true|false)$/.test(text)) return unknown;
    const found = this.path(text, false);
    if (found.op === Op.First && this.language.hasBareCalls && /^[a-z_]/.test(text)) {
      const call = term(Op.Call, unknown, unknown);
      return text === "new" ? this.ownConstruction(call, span.start) : this.noteCall(call, found, span.start);
    }
    this.file.site(SiteKind.Use, found, span.end - lastName(text).length);
    return found;
  }

  protected bindPattern(pattern: Span, subject: Term): void {
    new PatternReader(this.language.patterns ?? {}, {
      bind: (name, value) => void this.scope.names.set(name, value),
      type: (text) => this.type(text),
      path: ({ start, value }) => this.valueOfPath({ start, end: start + value.length }),
    }).read(this.textOf(pattern), subject);
  }
}

/** `Vec::<T>::new` as `Vec::new`. */
function withoutTypeArguments(text: Text): string {
  const open = /^operator\W|::operator\W/.test(text.value) ? -1 : text.value.indexOf("<");
  if (open < 0) return text.value.replace(/^template\s+|\s+/g, "");
  return (
    text.value.slice(0, open).replace(/^template\s+|::$/g, "") +
    withoutTypeArguments(text.slice(text.closing(open) + 1))
  );
}
