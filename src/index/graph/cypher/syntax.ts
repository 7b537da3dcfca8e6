// What the grammar yields. `at` is an offset into the query's text.

export interface Named {
  at: number;
  name: string;
}

export type Entries = [name: string, value: Expression][];

export type Expression = { at: number } & (
  | { kind: "literal"; value: string | number | boolean | null; integer?: boolean }
  | { kind: "variable"; name: string }
  | { kind: "property"; subject: Expression; name: string }
  | { kind: "index"; subject: Expression; index: Expression }
  | { kind: "hasLabel"; subject: Expression; labels: Named[] }
  | { kind: "not" | "negate"; operand: Expression }
  | { kind: "isNull"; operand: Expression; negated: boolean }
  | { kind: "binary"; operator: string; left: Expression; right: Expression }
  | { kind: "call"; name: string; args: Expression[]; distinct: boolean; star: boolean }
  | { kind: "case"; subject: Expression | null; branches: [Expression, Expression][]; otherwise: Expression | null }
  | { kind: "list"; items: Expression[] }
  | { kind: "map"; entries: Entries }
  | { kind: "exists"; patterns: Pattern[]; where: Expression | null }
);

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export interface NodePattern {
  at: number;
  name: string | null;
  /** It must have one label of each group. */
  labels: Named[][];
  properties: Entries;
}

export interface RelationshipPattern {
  at: number;
  name: string | null;
  types: Named[];
  direction: "left" | "right" | "either";
  hops: { min: number; max: number | null } | null;
  properties: Entries;
}

export interface Pattern {
  nodes: NodePattern[];
  relationships: RelationshipPattern[];
}

export interface Projection {
  at: number;
  distinct: boolean;
  star: boolean;
  items: { value: Expression; text: string; alias: string | null }[];
  order: { value: Expression; descending: boolean }[];
  skip: number | null;
  limit: number | null;
}

export type Clause = { at: number } & (
  | { kind: "match"; optional: boolean; patterns: Pattern[]; where: Expression | null }
  | { kind: "with"; projection: Projection; where: Expression | null }
  | { kind: "unwind"; list: Expression; name: string }
);

export interface Part {
  clauses: Clause[];
  result: Projection;
}

export interface Query {
  head: Part;
  tail: { at: number; all: boolean; part: Part }[];
}

/** A fault in a query, with its place. */
export class CypherError extends Error {
  constructor(
    readonly at: number,
    message: string,
  ) {
    super(message);
  }
}

/** Calls `visit` on every object in a tree, and does not go into those for which it gives true. */
export function visitTree(tree: unknown, visit: (part: Record<string, unknown>) => boolean | void): void {
  if (!tree || typeof tree !== "object" || visit(tree as Record<string, unknown>)) return;
  for (const child of Object.values(tree)) visitTree(child, visit);
}

/** Equal for two expressions that are written alike, wherever they stand. */
export function signatureOf(expression: Expression): string {
  return JSON.stringify(expression, (key, value: unknown) => {
    if (key === "at") return undefined;
    const part = value as Expression | null;
    return part?.kind === "call" ? { ...part, name: part.name.toLowerCase() } : value;
  });
}
