import type { Context, Environment } from "./context";
import { compileCondition, compileExpression } from "./expressions";
import { compileAggregate, isAggregate } from "./functions";
import { compilePatterns, selectFrom, type Joins } from "./patterns";
import {
  CypherError,
  signatureOf,
  visitTree,
  type Clause,
  type Expression,
  type ExpressionOf,
  type Part,
  type Projection,
} from "./syntax";
import { expectKind, type Type, type Value } from "./values";

/** The rows that the clauses so far have made. */
interface Rows extends Joins {
  scope: Environment;
  /** What keeps them in the order that an ORDER BY or an UNWIND gave them. */
  order: string[];
}

export interface Statement {
  /** Its columns are c0, c1 and so on. */
  sql: string;
  columns: { name: string; type: Type }[];
}

export function compilePart({ clauses, result }: Part, context: Context): Statement {
  let rows: Rows = { from: [], where: [], scope: { variables: new Map() }, order: [] };
  for (const clause of clauses) rows = compileClause(clause, rows, context);
  const { sql, columns } = project(result, rows, context);
  return { sql: context.tables.length ? `WITH ${context.tables.join(", ")} ${sql}` : sql, columns };
}

function compileClause(clause: Clause, rows: Rows, context: Context): Rows {
  const { variables } = rows.scope;
  const row = context.alias("c");
  if (clause.kind === "unwind") {
    const list = compileExpression(clause.list, rows.scope, context);
    if (variables.has(clause.name)) throw new CypherError(clause.at, `${clause.name} is already defined`);
    rows.from.push(`JOIN json_each(${expectKind(list, clause.list.at, "UNWIND", "list")}) ${row}`);
    rows.where.push(`cypher_tick(${row}.key)`);
    variables.set(clause.name, { sql: `${row}.value`, type: list.type.kind === "list" ? list.type.of : list.type });
    return { ...rows, order: rows.from.length === 1 || rows.order.length ? [...rows.order, `${row}.key`] : [] };
  }
  if (clause.kind === "with") {
    const unnamed = clause.projection.items.find(({ alias, value }) => alias === null && value.kind !== "variable");
    if (unnamed) throw new CypherError(unnamed.value.at, `In WITH, name this with AS: ${unnamed.text}`);
    const { sql, columns, isOrdered } = project(clause.projection, rows, context);
    context.tables.push(
      `${row} AS MATERIALIZED (${isOrdered ? `SELECT *, row_number() OVER () AS place FROM (${sql})` : sql})`,
    );
    const scope = { variables: new Map(columns.map(({ name, type }, at) => [name, { sql: `${row}.c${at}`, type }])) };
    const where = [
      `cypher_tick(${row}.c0 IS NULL)`,
      ...(clause.where ? [compileCondition(clause.where, scope, context)] : []),
    ];
    return { from: [`JOIN ${row}`], where, scope, order: isOrdered ? [`${row}.place`] : [] };
  }
  if (!clause.optional) {
    const { from, where } = compilePatterns(clause, rows.scope, context);
    return { ...rows, from: [...rows.from, ...from], where: [...rows.where, ...where] };
  }
  // SQLite has no lateral join, but a table function's argument may refer to the row, which comes to the same.
  const inner = { variables: new Map(variables) };
  const joins = compilePatterns(clause, inner, context);
  const added = [...inner.variables].filter(([name]) => !variables.has(name));
  const matches = selectFrom(`json_group_array(json_array(${added.map(([, { sql }]) => sql).join(", ")}))`, joins);
  rows.from.push(`LEFT JOIN json_each((${matches})) ${row}`);
  added.forEach(([name, { type }], at) => variables.set(name, { sql: `(${row}.value ->> ${at})`, type }));
  return rows;
}

function aggregatesIn(tree: unknown): ExpressionOf<"call">[] {
  const calls: ExpressionOf<"call">[] = [];
  visitTree(
    tree,
    (part) => part.kind === "exists" || (isAggregate(part) && calls.push(part as ExpressionOf<"call">) > 0),
  );
  return calls;
}

function project(projection: Projection, incoming: Rows, context: Context): Statement & { isOrdered: boolean } {
  const { at, star, distinct, order, skip, limit } = projection;
  const everything = star ? [...incoming.scope.variables.keys()].sort() : [];
  const items = [
    ...everything.map((name) => ({ name, value: { kind: "variable", at, name } as Expression })),
    ...projection.items.map(({ value, text, alias }) => ({
      name: alias ?? (value.kind === "variable" ? value.name : text),
      value,
    })),
  ];
  if (!items.length) throw new CypherError(at, "* stands for no variable here");
  const repeated = items.find((item, place) => items.findIndex(({ name }) => name === item.name) < place);
  if (repeated) throw new CypherError(repeated.value.at, `Two columns are named ${repeated.name}`);

  const values = items.map(({ value }) => value);
  const aggregates = aggregatesIn(values);
  const calls = aggregates.length ? [...aggregates, ...aggregatesIn(order)] : [];
  const rows =
    distinct || calls.length
      ? group(
          values.filter((it) => !aggregatesIn(it).length),
          calls,
          incoming,
          context,
        )
      : incoming;
  const columns = items.map(({ name, value }) => ({ name, ...compileExpression(value, rows.scope, context) }));

  const variables = new Map<string, Value>([
    ...rows.scope.variables,
    ...columns.map((it): [string, Value] => [it.name, it]),
  ]);
  const sortKeys = order.map(({ value, descending }) => {
    // A name that was just given hides whatever had that name before.
    const key =
      (value.kind === "variable" && variables.get(value.name)) ||
      compileExpression(value, { ...rows.scope, variables }, context);
    expectKind(key, value.at, "ORDER BY", "string", "number", "boolean", "scalar", "node", "relationship", "list");
    if (key.type.kind === "list" && key.type.of.kind !== "string")
      throw new CypherError(value.at, "Sorting by this list is not supported");
    return `${key.sql} ${descending ? "DESC NULLS FIRST" : "NULLS LAST"}`;
  });
  const sorting = [...sortKeys, ...rows.order];
  const sql = `${selectFrom(columns.map((it, place) => `${it.sql} AS c${place}`).join(", "), rows)}
    ${sorting.length ? `ORDER BY ${sorting.join(", ")}` : ""}
    LIMIT ${limit === null ? -1 : context.bind(BigInt(limit))} OFFSET ${context.bind(BigInt(skip ?? 0))}`;
  return { sql, columns, isOrdered: sorting.length > 0 };
}

/** One row for each combination of the keys. What follows can see only those and the aggregates. */
function group(keys: Expression[], calls: ExpressionOf<"call">[], rows: Rows, context: Context): Rows {
  const compile = (expression: Expression): Value => compileExpression(expression, rows.scope, context);
  const values = [
    ...keys.map(compile),
    ...calls.map((call) => compileAggregate(call, call.args.map(compile), rows.order)),
  ];
  const row = context.alias("g");
  const keepsOrder = rows.order.length === 1;
  const columns = [
    ...values.map(({ sql }, at) => `${sql} AS c${at}`),
    ...(keepsOrder ? [`min(${rows.order[0]}) AS place`] : []),
  ];
  const grouping = keys.length ? `GROUP BY ${keys.map((_, at) => at + 1).join(", ")}` : "";
  context.tables.push(`${row} AS MATERIALIZED (${selectFrom(columns.join(", "), rows)} ${grouping})`);
  const scope = { variables: new Map<string, Value>(), computed: new Map<string, Value>() };
  [...keys, ...calls].forEach((expression, at) => {
    const value = { sql: `${row}.c${at}`, type: values[at]!.type };
    if (expression.kind === "variable") scope.variables.set(expression.name, value);
    else scope.computed.set(signatureOf(expression), value);
  });
  return { from: [`JOIN ${row}`], where: [], scope, order: keepsOrder ? [`${row}.place`] : [] };
}
