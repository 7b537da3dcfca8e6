import { CypherError } from "./syntax";

/**
 * Every expression's type is known before it runs, since SQL would blur them: a truth value is 0 or 1, a node or
 * relationship is its row's id, and a list or map is JSON. `scalar` is a string or a number.
 */
export type Type =
  | { kind: "null" | "string" | "number" | "scalar" | "boolean" | "node" | "relationship" | "json" }
  | { kind: "properties"; of: "node" | "relationship" }
  | { kind: "list"; of: Type }
  | { kind: "map"; fields: Map<string, Type> };

export interface Value {
  sql: string;
  type: Type;
  /** For a node or relationship, the alias under which its row is already joined. */
  row?: string;
}

export const typed = (
  kind: "null" | "string" | "number" | "scalar" | "boolean" | "node" | "relationship" | "json",
  sql: string,
): Value => ({
  sql,
  type: { kind },
});

export const listOf = (of: Type, sql: string): Value => ({ sql, type: { kind: "list", of } });

export function describeType({ kind }: Type): string {
  const words: Record<string, string> = {
    null: "null",
    scalar: "a string or number",
    properties: "a map",
    json: "structured data",
  };
  return words[kind] ?? `a ${kind}`;
}

/** The value's SQL, if it is of one of these kinds or null. */
export function expectKind(value: Value, at: number, what: string, ...kinds: Type["kind"][]): string {
  if (value.type.kind === "null" || kinds.includes(value.type.kind)) return value.sql;
  const wanted = kinds.map((kind) => describeType({ kind } as Type)).join(" or ");
  throw new CypherError(at, `${what} needs ${wanted}, and this is ${describeType(value.type)}`);
}

const isPlain = ({ kind }: Type): boolean => kind === "string" || kind === "number" || kind === "scalar";

/** The type that can hold both, as the items of a list or the branches of a CASE must. */
export function unify(a: Type, b: Type, at: number): Type {
  if (a.kind === "null" || b.kind === "null") return a.kind === "null" ? b : a;
  if (a.kind === "list" && b.kind === "list") return { kind: "list", of: unify(a.of, b.of, at) };
  if (a.kind === "map" && b.kind === "map" && [...a.fields.keys()].join() === [...b.fields.keys()].join()) {
    return {
      kind: "map",
      fields: new Map([...a.fields].map(([name, type]) => [name, unify(type, b.fields.get(name)!, at)])),
    };
  }
  if (a.kind === b.kind && a.kind !== "map" && JSON.stringify(a) === JSON.stringify(b)) return a;
  if (isPlain(a) && isPlain(b)) return { kind: "scalar" };
  throw new CypherError(at, `Mixing ${describeType(a)} with ${describeType(b)} is not supported`);
}

/** As an argument of json_array and its kin, which would otherwise quote a nested list as text. */
export function asJson({ sql, type }: Value): string {
  return type.kind === "list" || type.kind === "map" || type.kind === "json" ? `json(${sql})` : sql;
}
