import { Flag, link, Op, Term, union, unknown } from "../shared/terms/terms";

/** What each name, or dotted path such as `self.cart`, stands for at one point of a block. */
export type Flow = Map<string, Term>;

export class PythonScope {
  flow: Flow = new Map();
  /** False after `return`, `raise`, `break` or `continue`. */
  reachable = true;
  readonly returns: Term[] = [];
  readonly yields: Term[] = [];
  /** What a `yield` gives. */
  sent = unknown;
  /** The flows that leave the innermost loop early. */
  loopExits: Flow[] = [];
  /** Names with an annotation, which holds whatever is assigned to them. */
  readonly declared = new Map<string, Term>();
  /** Names that a `global` or `nonlocal` statement hands to another scope. */
  readonly borrowed = new Map<string, PythonScope>();
  readonly bindings = new Map<string, Term[]>();
  /** The class that this scope is the body or a method of. */
  owner: Term | undefined;
  /** The `self` or `cls` of a method. */
  receiver: Term | undefined;
  private readonly boundElsewhere = new Set<Term>();
  private readonly pending = new Map<string, Term>();

  constructor(
    readonly kind: "module" | "class" | "function",
    readonly parent?: PythonScope,
  ) {
    if (kind === "function") this.owner = parent?.owner;
    if (parent?.kind === "function") this.receiver = parent.receiver;
  }

  bind(name: string, value: Term): void {
    const home = this.borrowed.get(name) ?? this;
    if (home !== this) home.boundElsewhere.add(value);
    const earlier = home.bindings.get(name);
    if (earlier) earlier.push(value);
    else home.bindings.set(name, [value]);
    this.flow.set(name, value);
  }

  lookup(name: string): Term {
    return this.flow.get(name) ?? (this.kind === "class" ? this.parent!.lookup(name) : this.later(name));
  }

  /** A name as a nested function sees it, which is not known until this scope has been read to its end. */
  private later(name: string): Term {
    if (this.kind === "class") return this.parent!.later(name);
    let found = this.pending.get(name);
    if (!found) this.pending.set(name, (found = link()));
    return found;
  }

  /** Forgets the bindings that no longer hold at the end of the scope, such as an import that a class has replaced. */
  dropReplaced(): void {
    for (const [name, bound] of this.bindings) {
      const last = this.flow.get(name);
      if (bound.length < 2 || !last) continue;
      const holds = (value: Term): boolean =>
        alternatives(last).includes(value) ||
        this.boundElsewhere.has(value) ||
        Boolean((value.kids[0]?.flags ?? 0) & Flag.Overload);
      if (bound.some(holds)) this.bindings.set(name, bound.filter(holds));
    }
  }

  close(): void {
    for (const [name, waiting] of this.pending) {
      const bound = this.bindings.get(name);
      if (bound) waiting.kids[0] = union(bound, Op.Merge);
      else waiting.kids[0] = this.parent?.later(name) ?? new Term(Op.Global, name);
    }
  }

  /** Walks one branch from a copy of `start`, and gives the flow at its end unless it never gets there. */
  branch(start: Flow, walk: () => void): Flow | undefined {
    this.flow = new Map(start);
    this.reachable = true;
    walk();
    return this.reachable ? this.flow : undefined;
  }

  join(branches: (Flow | undefined)[]): void {
    const flows = branches.filter((flow) => flow !== undefined);
    this.reachable = flows.length > 0;
    const [joined = this.flow, ...others] = flows;
    for (const other of others) {
      // A path is only known where every branch knows it.
      for (const key of joined.keys()) if (!other.has(key) && !this.bindings.has(key)) joined.delete(key);
      for (const [key, value] of other) {
        const mine = joined.get(key);
        if (mine === value) continue;
        if (mine) joined.set(key, union([...alternatives(mine), ...alternatives(value)], Op.Merge));
        else if (this.bindings.has(key)) joined.set(key, value);
      }
    }
    this.flow = joined;
  }
}

function alternatives(value: Term): Term[] {
  return value.op === Op.Merge ? value.kids : [value];
}
