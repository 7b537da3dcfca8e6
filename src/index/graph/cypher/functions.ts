import type { RE2JS } from "re2js";
import { didYouMean, similarNames } from "../../../base/similar";
import type { Database, SqlValue } from "../../../base/sqlite";
import { compileRegex } from "../queries/regex";
import { entities, type Context } from "./context";
import { CypherError, type ExpressionOf } from "./syntax";
import { asJson, expectKind, listOf, typed, unify, type Type, type Value } from "./values";

type Call = ExpressionOf<"call">;
type Kinds = Type["kind"][];

interface CypherFunction {
  /** The kinds that each argument may have. */
  takes: Kinds[];
  optional?: number;
  compile(args: Value[], context: Context): Value;
}

const [text, number, entity]: [Kinds, Kinds, Kinds] = [["string"], ["number"], ["node", "relationship"]];
const plain: Kinds = ["string", "number", "scalar", "boolean"];
const sqlOf = (args: Value[]): string => args.map(({ sql }) => sql).join(", ");
const elementOf = ({ type }: Value): Type => (type.kind === "list" ? type.of : type);
const stringList: Type = { kind: "string" };

/** Done in JavaScript, since SQLite's own string functions know only ASCII or count differently. */
const helpers: Record<string, (...args: never[]) => SqlValue> = {
  lower: (value: string) => value.toLowerCase(),
  upper: (value: string) => value.toUpperCase(),
  trim: (value: string) => value.trim(),
  ltrim: (value: string) => value.trimStart(),
  rtrim: (value: string) => value.trimEnd(),
  reverse: (value: string) => [...value].reverse().join(""),
  replace: (value: string, from: string, to: string) => value.replaceAll(from, () => to),
  split: (value: string, separator: string) => JSON.stringify(separator ? value.split(separator) : [...value]),
  substring: (value: string, start: number, length = Infinity) =>
    [...value].slice(Math.max(0, start), Math.max(0, start + length)).join(""),
  left: (value: string, length: number) => [...value].slice(0, Math.max(0, length)).join(""),
  right: (value: string, length: number) => (length < 1 ? "" : [...value].slice(-length).join("")),
  ends: (value: string, end: string) => Number(value.endsWith(end)),
  number: (value: string | number) =>
    typeof value === "number" || /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(value) ? Number(value) : null,
  boolean: (value: string | number) =>
    typeof value === "number"
      ? Number(value !== 0)
      : /^\s*(true|false)\s*$/i.test(value)
        ? Number(/t/i.test(value))
        : null,
};

const longestText = 1_000_000;

/** Adds what compiled queries call. `tick` is called for every row that is looked at, and stops a query by throwing. */
export function registerHelpers(db: Database, tick: () => void): void {
  let last: { pattern: string; regex: RE2JS } | undefined;
  const matches = (value: string, pattern: string): number => {
    if (last?.pattern !== pattern) last = { pattern, regex: compileRegex(pattern) };
    return Number(last.regex.matches(value));
  };
  for (const [name, helper] of Object.entries({ ...helpers, matches })) {
    db.defineFunction(`cypher_${name}`, true, (...args) => {
      tick();
      if (args.some((arg) => typeof arg === "string" && arg.length > longestText))
        throw new RangeError("A string is too long");
      return args.includes(null) ? null : (helper as (...args: unknown[]) => SqlValue)(...args);
    });
  }
  db.defineFunction("cypher_tick", false, () => (tick(), 1));
}

const helper = (name: string, takes: Kinds[], optional = 0): CypherFunction => ({
  takes,
  optional,
  compile: (args) => typed("string", `cypher_${name}(${sqlOf(args)})`),
});
const numeric = (sql: (operand: string) => string, takes = number): CypherFunction => ({
  takes: [takes],
  compile: (args) => typed("number", sql(sqlOf(args))),
});
const column = (kind: "node" | "relationship", result: "string" | "node", name: string): CypherFunction => ({
  takes: [[kind]],
  compile: ([it], context) =>
    typed(
      result,
      context.fromRow(it!, (row) => `${row}.${name}`),
    ),
});
const end = (path: string): CypherFunction => ({
  takes: [["list"]],
  compile: ([list]) => ({ sql: `(${list!.sql} ->> '${path}')`, type: elementOf(list!) }),
});
const size: CypherFunction = {
  takes: [["string", "list"]],
  compile: ([it]) => typed("number", `${it!.type.kind === "list" ? "json_array_length" : "length"}(${it!.sql})`),
};

function keys([it]: Value[], context: Context): Value {
  const { properties } = entities[it!.type.kind === "relationship" ? "relationship" : "node"];
  const read = (row: string): string => {
    const fixed = Object.entries(properties).map(([name, { sql }]) => `'${name}', ${sql(row)}`);
    const merged = `json_patch(json_object(${fixed.join(", ")}), coalesce(${row}.properties, '{}'))`;
    return `(SELECT json_group_array(key) FROM json_each(${merged}) WHERE value NOT NULL)`;
  };
  return listOf(stringList, context.fromRow(it!, read));
}

const functions: Record<string, CypherFunction> = {
  labels: {
    takes: [["node"]],
    compile: ([it], context) =>
      listOf(
        stringList,
        context.fromRow(it!, (row) => `json_array(${row}.label)`),
      ),
  },
  type: column("relationship", "string", "type"),
  startNode: column("relationship", "node", "source_id"),
  endNode: column("relationship", "node", "target_id"),
  id: numeric((operand) => operand, entity),
  keys: { takes: [entity], compile: keys },
  properties: {
    takes: [entity],
    compile: ([it]) => ({
      sql: it!.sql,
      type: { kind: "properties", of: it!.type.kind === "relationship" ? "relationship" : "node" },
    }),
  },
  size,
  length: size,
  head: end("$[0]"),
  last: end("$[#-1]"),
  toString: {
    takes: [plain],
    compile: ([it]: Value[]) =>
      typed(
        "string",
        it!.type.kind === "boolean"
          ? `(CASE ${it!.sql} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)`
          : `CAST(${it!.sql} AS TEXT)`,
      ),
  },
  toInteger: numeric((operand) => `CAST(cypher_number(${operand}) AS INTEGER)`, plain),
  toFloat: numeric((operand) => `CAST(cypher_number(${operand}) AS REAL)`, plain),
  toBoolean: { takes: [plain], compile: (args) => typed("boolean", `CAST(cypher_boolean(${sqlOf(args)}) AS INTEGER)`) },
  toLower: helper("lower", [text]),
  toUpper: helper("upper", [text]),
  trim: helper("trim", [text]),
  ltrim: helper("ltrim", [text]),
  rtrim: helper("rtrim", [text]),
  reverse: helper("reverse", [text]),
  replace: helper("replace", [text, text, text]),
  substring: helper("substring", [text, number, number], 1),
  left: helper("left", [text, number]),
  right: helper("right", [text, number]),
  split: { takes: [text, text], compile: (args) => listOf(stringList, `cypher_split(${sqlOf(args)})`) },
  abs: numeric((operand) => `abs(${operand})`),
  round: numeric((operand) => `floor(${operand} + 0.5)`),
  ceil: numeric((operand) => `ceil(${operand} + 0.0)`),
  floor: numeric((operand) => `floor(${operand} + 0.0)`),
};

const aggregates = ["count", "sum", "avg", "min", "max", "collect"];

export function isAggregate(part: { kind?: unknown; name?: unknown }): boolean {
  return part.kind === "call" && aggregates.includes(String(part.name).toLowerCase());
}

export function compileCall(call: Call, args: () => Value[], context: Context): Value {
  const { at, name } = call;
  const lower = name.toLowerCase();
  if (isAggregate(call))
    throw new CypherError(
      at,
      `${name}() can be used only in the items of WITH or RETURN, and not inside another aggregate`,
    );
  if (call.distinct) throw new CypherError(at, `DISTINCT goes only with ${aggregates.join(", ")}`);
  if (lower === "coalesce" && call.args.length) {
    const values = args();
    return {
      sql: `coalesce(${sqlOf(values)}, NULL)`,
      type: values.map(({ type }) => type).reduce((a, b) => unify(a, b, at)),
    };
  }
  const [, found] = Object.entries(functions).find(([known]) => known.toLowerCase() === lower) ?? [];
  if (!found)
    throw new CypherError(
      at,
      `The function ${name}() is not supported.${didYouMean(similarNames(name, [...Object.keys(functions), ...aggregates]))}`,
    );
  const { takes, optional = 0 } = found;
  if (call.args.length > takes.length || call.args.length < takes.length - optional) {
    throw new CypherError(
      at,
      `${name}() takes ${optional ? `${takes.length - optional} or ` : ""}${takes.length} argument(s)`,
    );
  }
  const values = args();
  values.forEach((value, place) => expectKind(value, call.args[place]!.at, `${name}()`, ...takes[place]!));
  return found.compile(values, context);
}

/** `order` is the order of the rows that come in, which `collect` keeps. */
export function compileAggregate(call: Call, args: Value[], order: string[]): Value {
  if (call.star) return typed("number", "count(*)");
  const [value] = args;
  const name = call.name.toLowerCase();
  if (!value || args.length > 1) throw new CypherError(call.at, `${name}() takes 1 argument`);
  const distinct = call.distinct ? "DISTINCT " : "";
  if (name === "collect") {
    const sorted = order.length ? ` ORDER BY ${order.join(", ")}` : "";
    return listOf(
      value.type,
      `json_group_array(${distinct}${asJson(value)}${sorted}) FILTER (WHERE ${value.sql} NOT NULL)`,
    );
  }
  if (name !== "count")
    expectKind(
      value,
      call.at,
      `${name}()`,
      ...(name === "min" || name === "max" ? ([...number, ...text, "boolean"] as Kinds) : number),
    );
  const sql = `${name}(${distinct}${value.sql})`;
  if (name === "min" || name === "max") return { sql, type: value.type };
  return typed("number", name === "sum" ? `coalesce(${sql}, 0)` : sql);
}
