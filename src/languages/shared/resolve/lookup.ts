// The result of looking up a name.
import type { Node } from "./nodes";
import { isOutside, notKnown, outside, unionOf, type Bindings, type Type, type Value } from "./values";

/** A declaration, and how it was reached. */
export interface Hit {
  declaration: Node;
  bindings?: Bindings;
  receiver?: Value;
}

export interface Lookup {
  hits: Hit[];
  /** What the name is besides, where no declaration says so: a submodule, or something outside the project. */
  values: Type;
}

export const missing: Lookup = { hits: [], values: notKnown };
export const foreign: Lookup = { hits: [], values: outside };

export function hitsOf(declarations: Node[]): Lookup {
  return { hits: declarations.map((declaration) => ({ declaration })), values: notKnown };
}

export function isFound({ hits, values }: Lookup): boolean {
  return hits.length > 0 || values.some((value) => !isOutside(value));
}

export function merged(lookups: Lookup[]): Lookup {
  if (lookups.length < 2) return lookups[0] ?? missing;
  const hits: Hit[] = [];
  for (const lookup of lookups) for (const hit of lookup.hits) hits.push(hit);
  return { hits, values: unionOf(lookups, ({ values }) => values) };
}
