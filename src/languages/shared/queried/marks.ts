// A query marks nodes with a role, such as `@call`, and names their parts, such as `@name` and `@object`.
// Patterns that give one node the same role add up, so each can stay small.
//
//   namespace, module, enum, class, interface   name, base, implements, embedded, type, contract, enumeration, merged, generic,
//                                               listed, body
//   extension                                   name, implements, element
//   function                                    name, owner, receiver, result, value, body, static, instance, getter, context,
//                                               generic, unwraps
//   variant                                     name; a case of an enum, whose fields are its parameters
//   parameter, variable, typeparameter, alias   name, declarator or pattern; type, value, each, field, local, default, rest, key;
//                                               a deferred local takes its type from those that are assigned,
//                                               or from the item, or key and item, that are put in it
//   lambda                                      value, result
//   match                                       subject, value; a scope or a variable inside it may have a pattern
//   scope                                       name and type, or pattern; value; self
//   call, member, index                         object, name, arguments or argument, typearguments, value
//   new, cast                                   type, arguments
//   operation                                   object, operator, argument; it has its method's result, and gives no edge
//   same, tuple, list                           value; same also takes each, for a value that is unwrapped, and list
//                                               takes lazy, for an iterator
//   import, reference, branch, comment, ignored
//
// For grammars with flat trees: `@until` extends a mark to the end of a later sibling, `@value.rest` is all that follows
// a token inside the mark, and with `@chained` or `@cascade` the object is the value that ends where the mark starts.
import type { Query, Tree } from "web-tree-sitter";
import type { Span } from "../syntax/snapshot";

/** Where two roles cover the same text, the earlier one holds the later. */
const roles = [
  "namespace", "import", "module", "class", "interface", "enum", "extension", "alias", "function", "variant", "ignored",
  "lambda", "scope", "typeparameter", "parameter", "variable", "match", "same", "operation", "tuple", "list", "cast", "new",
  "call", "member", "index", "reference",
] as const; // prettier-ignore

export type Role = (typeof roles)[number];

export class Mark implements Span {
  readonly children: Mark[] = [];
  private readonly parts = new Map<string, Span[]>();

  constructor(
    readonly role: Role,
    readonly start: number,
    readonly end: number,
  ) {}

  add(name: string, part: Span): void {
    const spans = this.all(name);
    if (!spans.some(({ start }) => start === part.start))
      this.parts.set(
        name,
        [...spans, part].sort((a, b) => a.start - b.start),
      );
  }

  all(name: string): Span[] {
    return this.parts.get(name) ?? [];
  }

  part(name: string): Span | undefined {
    return this.parts.get(name)?.[0];
  }
}

export interface Marks {
  root: Mark;
  comments: Span[];
}

export function marksOf(tree: Tree, query: Query): Marks {
  const marks = new Map<string, Mark>();
  const comments: Span[] = [];
  const branches: number[] = [];
  for (const { captures } of query.matches(tree.rootNode)) {
    const main = captures.find(({ name }) => roles.includes(name as Role)) ?? captures[0]!;
    const [start, end] = [main.node.startIndex, (captures.find(({ name }) => name === "until") ?? main).node.endIndex];
    if (main.name === "comment") comments.push({ start, end });
    else if (main.name === "branch") branches.push(start);
    else {
      const key = `${main.name} ${start} ${end}`;
      const mark = marks.get(key) ?? marks.set(key, new Mark(main.name as Role, start, end)).get(key)!;
      for (const { name, node } of captures) {
        if (name === main.name || name.startsWith("_")) continue;
        if (name.endsWith(".rest")) mark.add(name.slice(0, -".rest".length), { start: node.endIndex, end });
        else if (name !== "arguments") mark.add(name, { start: node.startIndex, end: node.endIndex });
        else
          for (const item of node.namedChildren.slice(0, 30))
            if (!item.isExtra) mark.add("argument", { start: item.startIndex, end: item.endIndex });
      }
    }
  }
  const root = nest([...marks.values()]);
  for (const at of branches) functionAt(root, at)?.add("branch", { start: at, end: at });
  return { root, comments: comments.sort((a, b) => a.start - b.start) };
}

/** A stretch of source that is compiled on a condition. */
export interface Conditional extends Span {
  condition: Span;
}

/** Gives a `condition` to the outermost marks that begin in the stretch. */
export function addCondition({ children }: Mark, conditional: Conditional): void {
  for (let at = firstEndingAfter(children, conditional.start); at < children.length; at++) {
    const child = children[at]!;
    if (child.start >= conditional.end) return;
    if (child.start < conditional.start) addCondition(child, conditional);
    else child.add("condition", conditional.condition);
  }
}

const maxDepth = 400;

function nest(marks: Mark[]): Mark {
  marks.sort((a, b) => a.start - b.start || b.end - a.end || roles.indexOf(a.role) - roles.indexOf(b.role));
  const open = [new Mark("scope", 0, Infinity)];
  for (const mark of marks) {
    while (open.at(-1)!.end < mark.end) open.pop();
    open.at(-1)!.children.push(mark);
    if (open.length < maxDepth) open.push(mark);
  }
  return open[0]!;
}

function firstEndingAfter(marks: Mark[], offset: number): number {
  let [low, high] = [0, marks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (marks[middle]!.end <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function functionAt(mark: Mark, offset: number): Mark | undefined {
  const child = mark.children[firstEndingAfter(mark.children, offset)];
  return (
    (child && child.start <= offset ? functionAt(child, offset) : undefined) ??
    (mark.role === "function" ? mark : undefined)
  );
}
