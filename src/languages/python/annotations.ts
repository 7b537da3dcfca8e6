// Annotations are read from their text, because any part of one may be written inside a string.
import { builtin, external, list, member, Op, term, Term, union, unknown, Flag } from "../shared/terms/terms";

export interface AnnotationContext {
  lookup(name: string): Term;
  /** Notes that the annotation names something, `offset` characters into its text. */
  use(value: Term, offset: number): void;
  owner: Term | undefined;
}

const transparent = new Set(["Optional", "Union", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly"]);

/** The names from `typing` and `collections` that hold elements, and the class in the prelude that stands for each. */
const containers = new Map(
  Object.entries({
    list: "List Sequence MutableSequence Deque deque",
    set: "Set FrozenSet AbstractSet MutableSet",
    dict: "Dict Mapping MutableMapping DefaultDict defaultdict OrderedDict",
    Iterable: "Iterable Collection Reversible AsyncIterable",
    Iterator: "Iterator Generator AsyncIterator AsyncGenerator",
    Awaitable: "Awaitable",
    ContextManager: "ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager",
  }).flatMap(([target, names]) => names.split(" ").map((name) => [name, target] as const)),
);

/** Whether subscripting this name makes a type, as in `Handlers = Dict[str, Handler]`. */
export function isTypeConstructor(name: string): boolean {
  return transparent.has(name) || containers.has(name) || /^(Callable|[Tt]ype|[Tt]uple|list|dict|set)$/.test(name);
}

export function annotation(text: string, context: AnnotationContext): Term {
  const tokens = [...text.slice(0, 2000).matchAll(/#.*|[\p{L}_][\p{L}\p{N}_.]*|\.\.\.|[[\],|]/gu)].filter(
    ([token]) => token[0] !== "#",
  );
  let at = 0;
  const accept = (token: string): boolean => tokens[at]?.[0] === token && ++at > 0;

  function alternatives(): Term {
    const options = [single()];
    while (accept("|")) options.push(single());
    return union(options);
  }

  function bracketed(): Term[] {
    const items: Term[] = [];
    while (at < tokens.length && !accept("]")) if (!accept(",")) items.push(alternatives());
    return items;
  }

  function skipBracketed(): void {
    for (let depth = 1; depth && at < tokens.length; at++) {
      depth += Number(tokens[at]![0] === "[") - Number(tokens[at]![0] === "]");
    }
  }

  function single(): Term {
    if (accept("[")) return list(bracketed());
    if (accept("...")) return term(Op.Spread, unknown);
    const token = tokens[at++];
    if (!token) return unknown;
    const [first, ...rest] = token[0].split(".") as [string, ...string[]];
    const name = rest.at(-1) ?? first;
    if (name === "None") return external;
    if (name === "Any") return unknown;
    if (name === "Self" && context.owner) return term(Op.Self, context.owner);
    const hasArguments = accept("[");
    if (hasArguments && name === "Literal") return (skipBracketed(), external);
    if (hasArguments && name === "Annotated") return [alternatives(), skipBracketed()][0]!;
    const named = rest.reduce(member, context.lookup(first));
    context.use(named, token.index + token[0].length - name.length);
    return hasArguments ? applied(name, named, bracketed()) : term(Op.Instance, named);
  }

  return alternatives();
}

function applied(name: string, named: Term, items: Term[]): Term {
  const [first = unknown, second = unknown] = items;
  if (transparent.has(name)) return union(items);
  switch (name) {
    case "type":
    case "Type":
      return term(Op.ClassOf, first);
    case "tuple":
    case "Tuple":
      return second.op === Op.Spread ? builtin("list", first) : term(Op.Tuple, ...items);
    case "Coroutine":
      return builtin("Awaitable", items[2] ?? unknown);
    case "TypeGuard":
    case "TypeIs":
      return term(Op.Predicate, first);
    case "Callable": {
      const types = first.op === Op.List ? first.kids : [];
      const parameters = types.map((type) => new Term(Op.Parameter, "", [type], Flag.Typed));
      return term(Op.Function, list(parameters), second, list([]));
    }
  }
  const container = containers.get(name);
  // A project may have a class of its own by such a name, so the prelude's is only the fallback.
  return term(Op.Instance, container ? new Term(Op.Builtin, container, [named]) : named, ...items);
}
