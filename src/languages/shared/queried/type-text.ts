// Reads a written type as far as calls need it: the class that it names, and the types that it holds, takes and gives.
import { builtin, Flag, list, Op, term, Term, unknown } from "../terms/terms";
import { lastName, qualifiedName, type Text } from "./text";

export interface TypeRules {
  /** Generic types that hand calls on to what they hold, or are unwrapped before any call. */
  transparent?: RegExp;
  /** Generic types that stand for functions. Those that `withResult` matches have their result last. */
  functions?: { withResult: RegExp; withoutResult: RegExp };
}

const noise =
  /^(?:[\s*&?^:]|\.\.\.|<-|'\w+|@[\w.]+|for<[^>]*>|(?:const|mut|dyn|impl|struct|enum|class|union|typename|volatile|final|ref|out|in|inout|some|any|extends|super|suspend|unsafe|nullable|nonnull|__\w+)\s|\w+\s*(?::(?!:)|=(?!>)))+/;
const inferred = /^(var|auto|_|dynamic|any|mixed|object|id|interface|decltype)$/;
const primitive =
  /^(void|bool(ean)?|char|byte|short|u?int\d*|long|float\d*|double|unsigned|string|str|error|[iuf](\d+|size)|size_t)$/;
const arrow = /[-=]>/y;

export class TypeReader {
  constructor(
    private readonly rules: TypeRules,
    /** Gives the term for a qualified name. `depth` is 0 for the class that the whole type names. */
    private readonly named: (name: string, start: number, depth: number) => Term,
  ) {}

  read(written: Text, depth = 0): Term {
    if (written.value.length > 600 || depth > 12) return unknown;
    const text = written.without(noise);
    const { value } = text;
    const arrowAt = value.includes(">") ? text.find(arrow) : -1;
    if (arrowAt >= 0) return this.functionType(text.slice(0, arrowAt), text.slice(arrowAt + 2), depth);
    const options = /[|+]/.test(value) ? text.split(value.includes("|") ? "|" : "+") : [];
    if (options.length > 1) return term(Op.Union, ...options.map((option) => this.read(option, depth)));
    if (value.startsWith("(")) {
      const items = text.inside(0).split(",");
      return items.length === 1 ? this.read(items[0]!, depth) : term(Op.Tuple, ...this.all(items, depth));
    }
    if (value.startsWith("chan ")) return listOf(this.read(text.slice("chan".length), depth + 1));
    if (/^(map)?\[/.test(value)) return this.bracketed(text, depth + 1);
    if (/^(func|fn|Fn|FnMut|FnOnce)\s*\(/.test(value)) {
      const close = text.closing(value.indexOf("("));
      return this.functionType(text.slice(0, close + 1), text.slice(close + 1), depth);
    }
    return this.classType(text, depth);
  }

  all(items: Text[], depth = 0): Term[] {
    return items.map((item) => this.read(item, depth + 1));
  }

  private classType(text: Text, depth: number): Term {
    const name = qualifiedName.exec(text.value)?.[0];
    if (!name || inferred.test(name)) return unknown;
    const open =
      name.length + (/^(?:::|\s*)(?=<|\[[^\],])/.exec(text.value.slice(name.length))?.[0].length ?? -name.length - 1);
    const items = open < 0 ? [] : typeArgumentsIn(text.inside(open));
    const after = text.slice(open < 0 ? name.length : text.closing(open) + 1);
    // A function type whose result comes first: `Item(int)`, `Item Function(int)`, `void (^)(Item *)`.
    const parametersAt = /^[\s*&?]*(Function|\([*^][^)]*\))?\s*\(/.exec(after.value)?.[0].length;
    if (parametersAt && (depth || parametersAt > 1))
      return this.functionType(after.slice(parametersAt - 1), text.slice(0, after.start - text.start), depth);
    const type = this.instance(name, text.start, items, depth);
    return /^\??\s*\[/.test(after.value) ? listOf(type) : type;
  }

  private instance(name: string, start: number, items: Text[], depth: number): Term {
    const { transparent, functions } = this.rules;
    const last = lastName(name);
    if (primitive.test(last)) return libraryType(last);
    if (items[0] && transparent?.test(last)) return this.read(items[0], depth + 1);
    const typeArguments = this.all(items, depth);
    // `array<Item>` leaves out its key.
    if (last === "array" && items.length === 1) return listOf(typeArguments[0]!);
    if (functions?.withResult.test(last))
      return functionOf(typeArguments.slice(0, -1), typeArguments.at(-1) ?? unknown);
    if (functions?.withoutResult.test(last)) return functionOf(typeArguments, unknown);
    return term(Op.Instance, this.named(name, start, depth), ...typeArguments);
  }

  /** `[]Item` and `map[string]Item` have the element after the brackets; `[Item]` and `[String: Item]` inside them. */
  private bracketed(text: Text, depth: number): Term {
    const open = text.value.indexOf("[");
    const after = text.slice(text.closing(open) + 1);
    const inner = text.inside(open);
    if (open) return builtin("Map", ...this.all([inner, after], depth));
    if (/^[\w*[]/.test(after.value)) return listOf(this.read(after, depth));
    const colon = inner.find(/(?<!:):(?!:)/y);
    if (colon < 0) return listOf(this.read(inner.split(";")[0] ?? inner, depth));
    return builtin("Map", ...this.all([inner.slice(0, colon), inner.slice(colon + 1)], depth));
  }

  /** `head` is `(A, B)`, `Fn(A)`, `Receiver.(A)` or a single type. */
  private functionType(head: Text, result: Text, depth: number): Term {
    const open = head.find(/\(/y);
    const written = open < 0 ? [head] : head.inside(open).split(",");
    // In `func(item *Item)`, a parameter's name comes before its type.
    const parameters = head.value.startsWith("func") ? written.map((it) => it.without(/^\w+\s+/)) : written;
    const made = functionOf(this.all(parameters, depth), this.read(result, depth + 1));
    if (head.value[open - 1] === ".") made.kids.push(this.read(head.slice(0, open - 1), depth + 1));
    return made;
  }
}

/** Lifetimes are no types. */
export function typeArgumentsIn(text: Text): Text[] {
  return text.split(",").filter(({ value }) => !/^'\w+$/.test(value));
}

export function functionOf(parameters: Term[], result: Term): Term {
  const declared = parameters.map((type) => new Term(Op.Parameter, "", [type], Flag.Typed));
  return term(Op.Function, list(declared), result, list([]));
}

/** One with no bound and no default. */
export function typeParameter(name: string): Term {
  return new Term(Op.TypeParameter, name, [unknown, unknown]);
}

/** A tuple of one stands for a list of any length. */
export function listOf(element: Term): Term {
  return term(Op.Tuple, element);
}

/** A type outside the project, whose name tells which extension methods fit it. */
export function libraryType(name: string): Term {
  return new Term(Op.External, name);
}
