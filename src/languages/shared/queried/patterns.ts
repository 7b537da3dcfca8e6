import { derived, Op, Term, unknown } from "../terms/terms";
import { qualifiedName, Text } from "./text";

export interface PatternScope {
  bind(name: string, value: Term): void;
  type(text: Text): Term;
  /** The value that a qualified name has. */
  path(name: Text): Term;
}

export interface PatternRules {
  /** Whether `[a, b]` takes a value apart by position. Otherwise each item is an element of a list. */
  bracketsArePositional?: boolean;
  /** Whether `x: Item` gives a type. Otherwise what stands before a colon is the name of a field. */
  colonGivesType?: boolean;
}

const noise = /^(?:[\s&*]|(?:ref|mut|let|var|val|case|final|const|box)\b(?=\s*[\w(.[&$]))+/;
const variable = /^\$?[\p{Ll}_][\p{L}\p{N}_]*(?=\??$)/u;
const maxDepth = 20;

/** Binds the names in a pattern to the parts of the value that it is matched against. */
export class PatternReader {
  constructor(
    private readonly rules: PatternRules,
    private readonly scope: PatternScope,
  ) {}

  read(written: Text, subject: Term, depth = 0): void {
    const text = written.without(noise);
    const { value } = text;
    const name = variable.exec(value)?.[0];
    if (name) return this.scope.bind(name, subject);
    if (depth > maxDepth || value.length > 2000 || /^["'\d]/.test(value)) return;
    const inner = (part: Text, of: Term): void => this.read(part, of, depth + 1);
    const options = text.split("|");
    if (options.length > 1) return options.toReversed().forEach((option) => inner(option, subject));
    const at = text.find(/@/y);
    if (at > 0) return [text.slice(0, at), text.slice(at + 1)].forEach((part) => inner(part, subject));
    const typed = text.find(this.rules.colonGivesType ? /:(?!:)|\sas\s/y : /\sas\s/y);
    if (typed > 0) return inner(text.slice(0, typed), this.scope.type(text.slice(typed).without(/^(:|as)/)));
    if (/^[([]/.test(value)) {
      const items = text.inside(0).split(",");
      const isPositional = value[0] === "(" || this.rules.bracketsArePositional;
      if (value[0] === "(" && items.length === 1) return inner(items[0]!, subject);
      return items.forEach((item, place) => {
        const isRest = item.value.endsWith("..");
        inner(item, isRest ? subject : derived(Op.Element, subject, isPositional ? String(place) : ""));
      });
    }
    this.constructed(text, subject, inner);
  }

  /** `Some(x)`, `.some(x)`, `Point { x, y: 0 }`, `Point(x: var a)` and `Item item`. */
  private constructed(text: Text, subject: Term, inner: (part: Text, of: Term) => void): void {
    const isImplicit = text.value.startsWith(".");
    const rest = isImplicit ? text.slice(1) : text;
    const path = qualifiedName.exec(rest.value)?.[0];
    if (!path) return;
    const open = rest.find(/[({]/y);
    const last = /\s([\p{Ll}_]\w*)$/u.exec(rest.value);
    if (last) this.scope.bind(last[1]!, this.scope.type(rest.slice(0, open < 0 ? last.index : open)));
    if (open < 0) return;
    const maker = isImplicit ? new Term(Op.Member, path, [unknown]) : this.scope.path(new Text(path, rest.start));
    rest
      .inside(open)
      .split(",")
      .forEach((item, place) => {
        const colon = this.rules.colonGivesType ? -1 : item.find(/(?<!:):(?!:)/y);
        const pattern = colon < 0 ? item : item.slice(colon + 1);
        // `Point { x }` and `Point(:var x)` bind a field under its own name.
        const isShorthand = colon === 0 || (colon < 0 && rest.value[open] === "{");
        const field = isShorthand
          ? pattern.without(noise).value
          : colon < 0
            ? String(place)
            : item.slice(0, colon).value;
        inner(pattern, new Term(Op.Field, field, [subject, maker]));
      });
  }
}
