import { didYouMean, similarNames } from "../../../base/similar";
import type { Database, SqlValue } from "../../../base/sqlite";
import { edgeProperties, nodeProperties } from "../vocabulary";
import { CypherError, type ExpressionOf, type Named } from "./syntax";
import { typed, type Value } from "./values";

export const entities = {
  node: { table: "nodes", id: "id", properties: nodeProperties },
  relationship: { table: "edges", id: "rowid", properties: edgeProperties },
};

/** Stages add these, so a graph may well have none of them. */
const optionalProperties = ["url_path", "method", "broker", "co_changes", "coupling_score"];

/** What the compilation of one statement shares. Nothing from the query's text enters the SQL but through `bind`. */
export class Context {
  readonly parameters: Record<string, SqlValue> = {};
  /** Each WITH becomes one of these. */
  readonly tables: string[] = [];
  private names = 0;

  constructor(
    private readonly db: Database,
    /** Whether inferred edges take part. */
    readonly withInferred: boolean,
    readonly warnings: Set<string>,
    /** Patterns hold expressions, and `EXISTS` holds patterns. This is the way back from the one to the other. */
    readonly selectMatches: (match: ExpressionOf<"exists">, scope: Environment, context: Context) => string,
  ) {}

  alias(prefix: string): string {
    return `${prefix}${++this.names}`;
  }

  bind(value: SqlValue): string {
    const name = this.alias("$p");
    this.parameters[name] = value;
    return name;
  }

  /** `(…, …)` for labels or edge types, which are matched whatever their letter case. */
  bindNames(given: Named[], known: string[], what: string): string {
    const bound = given.map(({ at, name }) => {
      const found = known.find((it) => it.toLowerCase() === name.toLowerCase());
      if (found) return this.bind(found);
      throw new CypherError(
        at,
        `There is no ${what} ${name}.${didYouMean(similarNames(name, known)) || " get_graph_schema lists them"}`,
      );
    });
    return `(${bound.join(", ")})`;
  }

  /** Evaluates `read` on the row of a node or relationship. */
  fromRow(entity: Value, read: (row: string) => string): string {
    if (entity.row) return read(entity.row);
    if (entity.type.kind === "null") return "NULL";
    const { table, id } = entities[entity.type.kind === "relationship" ? "relationship" : "node"];
    const row = this.alias("r");
    return `(SELECT ${read(row)} FROM ${table} ${row} WHERE ${row}.${id} = ${entity.sql})`;
  }

  property(entity: Value, name: string): Value {
    const kind = entity.type.kind === "relationship" ? "relationship" : "node";
    const { table, properties } = entities[kind];
    if (Object.hasOwn(properties, name))
      return typed(properties[name]!.type, this.fromRow(entity, properties[name]!.sql));
    const sql = `SELECT DISTINCT j.key, j.type FROM ${table} t, json_each(t.properties) j WHERE t.origin NOT NULL AND j.type != 'null'`;
    const stored = this.db.all<{ key: string; type: string }>(sql);
    const kinds = new Set(stored.filter(({ key }) => key === name).map(({ type }) => jsonKinds[type] ?? "json"));
    if (!kinds.size) {
      const hint = didYouMean(similarNames(name, [...Object.keys(properties), ...stored.map(({ key }) => key)]));
      if (!optionalProperties.includes(name))
        this.warnings.add(`No ${kind} has the property ${name}, so it is null.${hint}`);
      return typed("null", "NULL");
    }
    const type = kinds.size === 1 ? [...kinds][0]! : kinds.has("json") || kinds.has("boolean") ? "json" : "scalar";
    const path = this.bind(`$.${JSON.stringify(name)}`);
    return typed(
      type,
      this.fromRow(entity, (row) => `(${row}.properties ${type === "json" ? "->" : "->>"} ${path})`),
    );
  }
}

const jsonKinds: Record<string, "string" | "number" | "boolean" | "json"> = {
  text: "string",
  integer: "number",
  real: "number",
  true: "boolean",
  false: "boolean",
};

/** The names that an expression can see. */
export interface Environment {
  variables: Map<string, Value>;
  /** After grouping: the keys and aggregates, by signature, which now stand in columns. */
  computed?: Map<string, Value>;
}
