import { edgeTypes, nodeLabels } from "../vocabulary";
import type { Context, Environment } from "./context";
import { compileCondition, compileExpression } from "./expressions";
import { equals } from "./operators";
import {
  CypherError,
  visitTree,
  type Entries,
  type Expression,
  type NodePattern,
  type Pattern,
  type RelationshipPattern,
} from "./syntax";
import { expectKind, listOf, typed, type Value } from "./values";

/** Tables and the conditions on them. */
export interface Joins {
  from: string[];
  where: string[];
}

export function selectFrom(columns: string, { from, where }: Joins): string {
  // The first table is a single row, so that whatever follows can be joined to something, by LEFT JOIN too.
  return `SELECT ${columns} FROM (SELECT 1) ${from.join(" ")}${where.length ? ` WHERE ${where.join(" AND ")}` : ""}`;
}

/** Turns the patterns of one MATCH into joins, and adds their variables to `scope`. */
export function compilePatterns(
  match: { patterns: Pattern[]; where: Expression | null },
  scope: Environment,
  context: Context,
): Joins {
  const matcher = new Matcher(scope, context);
  for (const pattern of match.patterns) matcher.add(pattern, match.where);
  const joins = matcher.finish();
  if (match.where) joins.where.push(compileCondition(match.where, scope, context));
  return joins;
}

class Matcher {
  private readonly joins: Joins = { from: [], where: [] };
  private readonly relationships: Value[] = [];

  constructor(
    private readonly scope: Environment,
    private readonly context: Context,
  ) {}

  add({ nodes, relationships }: Pattern, where: Expression | null): void {
    // A path of several hops is walked from the end that is pinned down best, since from the other it may be endless.
    const pinned = nodes.map((node) => this.howPinned(node, where));
    const anchor = pinned.indexOf(Math.max(...pinned));
    const ends = nodes.map((node) => this.node(node));
    relationships.forEach((pattern, at) => {
      const [left, right] = [ends[at]!.sql, ends[at + 1]!.sql];
      if (!pattern.hops) return this.single(pattern, left, right);
      if (at >= anchor) this.several(pattern, left, right, false);
      else this.several(pattern, right, left, true);
    });
  }

  /** Within one MATCH, no relationship is used twice. */
  finish(): Joins {
    const idsOf = ({ sql, type }: Value): string =>
      type.kind === "list" ? `SELECT value FROM json_each(${sql})` : `SELECT ${sql}`;
    this.relationships.forEach((a, at) => {
      for (const b of this.relationships.slice(at + 1)) {
        const areSingle = a.type.kind !== "list" && b.type.kind !== "list";
        this.joins.where.push(areSingle ? `${a.sql} <> ${b.sql}` : `NOT EXISTS (${idsOf(a)} INTERSECT ${idsOf(b)})`);
      }
    });
    return this.joins;
  }

  private howPinned({ name, labels, properties }: NodePattern, where: Expression | null): number {
    if (name && this.scope.variables.has(name)) return 4;
    let isFiltered = false;
    visitTree(where, (part) => void (isFiltered ||= part.kind === "variable" && part.name === name));
    return properties.length ? 3 : isFiltered ? 2 : Number(labels.length > 0);
  }

  private node({ at, name, labels, properties }: NodePattern): Value {
    const { context, joins } = this;
    let node = name === null ? undefined : this.scope.variables.get(name);
    if (node) joins.where.push(`${expectKind(node, at, `(${name})`, "node")} NOT NULL`);
    else {
      const row = this.join("nodes", "id");
      node = { ...typed("node", `${row}.id`), row };
      if (name !== null) this.scope.variables.set(name, node);
    }
    for (const group of labels) {
      joins.where.push(
        `${context.fromRow(node, (row) => `${row}.label`)} IN ${context.bindNames(group, nodeLabels, "label")}`,
      );
    }
    joins.where.push(...this.hasProperties(node, properties));
    return node;
  }

  private single(pattern: RelationshipPattern, left: string, right: string): void {
    const row = this.join("edges", "rowid");
    const runs = (from: string, to: string): string => `${row}.source_id = ${from} AND ${row}.target_id = ${to}`;
    const [rightward, leftward] = [runs(left, right), runs(right, left)];
    const ends = { right: rightward, left: leftward, either: `(${rightward} OR ${leftward})` }[pattern.direction];
    this.joins.where.push(ends, ...this.edgeConditions(pattern, row));
    const value = { ...typed("relationship", `${row}.rowid`), row };
    const known = pattern.name === null ? undefined : this.scope.variables.get(pattern.name);
    if (known) this.joins.where.push(equals(known, value, pattern.at));
    else if (pattern.name !== null) this.scope.variables.set(pattern.name, value);
    this.relationships.push(value);
  }

  /** Every trail from `start`, found anew for each row, as `[end node, [edges]]`. */
  private several(pattern: RelationshipPattern, start: string, end: string, backward: boolean): void {
    const { context } = this;
    const { min, max } = pattern.hops!;
    if (max !== null && min > max) throw new CypherError(pattern.at, "The least number of hops is above the greatest");
    const [trail, edge] = [context.alias("t"), context.alias("e")];
    const edges = backward ? `',' || ${edge}.rowid || ${trail}.edges` : `${trail}.edges || ${edge}.rowid || ','`;
    const conditions = [
      ...this.edgeConditions(pattern, edge),
      `instr(${trail}.edges, ',' || ${edge}.rowid || ',') = 0`,
      `cypher_tick(${edge}.rowid)`,
      ...(max === null ? [] : [`${trail}.hops < ${context.bind(max)}`]),
    ].join(" AND ");
    const step = (near: string, far: string, also = ""): string =>
      `UNION ALL SELECT ${edge}.${far}, ${edges}, ${trail}.hops + 1 FROM ${trail} CROSS JOIN edges ${edge}
       WHERE ${edge}.${near} = ${trail}.node AND ${conditions} ${also}`;
    const steps =
      pattern.direction === "either"
        ? `${step("source_id", "target_id")} ${step("target_id", "source_id", `AND ${edge}.source_id <> ${edge}.target_id`)}`
        : (pattern.direction === "right") !== backward
          ? step("source_id", "target_id")
          : step("target_id", "source_id");
    const row = this.join(
      `json_each((WITH RECURSIVE ${trail}(node, edges, hops) AS (SELECT ${start}, ',', 0 ${steps})
        SELECT json_group_array(json_array(node, json('[' || trim(edges, ',') || ']'))) FROM ${trail} WHERE hops >= ${context.bind(min)}))`,
      "key",
    );
    this.joins.where.push(`${end} = ${row}.value ->> 0`);
    const value = listOf({ kind: "relationship" }, `(${row}.value ->> 1)`);
    if (pattern.name !== null) {
      if (this.scope.variables.has(pattern.name))
        throw new CypherError(pattern.at, `${pattern.name} is already defined`);
      this.scope.variables.set(pattern.name, value);
    }
    this.relationships.push(value);
  }

  private edgeConditions({ types, properties }: RelationshipPattern, row: string): string[] {
    return [
      `NOT ${row}.is_repeat`,
      ...(this.context.withInferred ? [] : [`(${row}.tier <> 'inferred' OR ${row}.origin NOT NULL)`]),
      ...(types.length ? [`${row}.type IN ${this.context.bindNames(types, edgeTypes, "edge type")}`] : []),
      ...this.hasProperties({ ...typed("relationship", `${row}.rowid`), row }, properties),
    ];
  }

  private hasProperties(entity: Value, properties: Entries): string[] {
    const { scope, context } = this;
    return properties.map(([name, value]) =>
      equals(context.property(entity, name), compileExpression(value, scope, context), value.at),
    );
  }

  /** The tick names a column of the table, so that SQLite calls it inside that table's own loop. */
  private join(table: string, key: string): string {
    const row = this.context.alias("n");
    this.joins.from.push(`JOIN ${table} ${row}`);
    this.joins.where.push(`cypher_tick(${row}.${key})`);
    return row;
  }
}
