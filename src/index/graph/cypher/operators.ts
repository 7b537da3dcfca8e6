import { CypherError } from "./syntax";
import { describeType, expectKind, typed, unify, type Type, type Value } from "./values";

/** Cypher would answer false or null for values of different types, which in a query is nearly always a slip. */
function checkComparable(left: Type, right: Type, at: number): void {
  if (left.kind === "list" && right.kind === "list" && left.of.kind !== "number")
    return checkComparable(left.of, right.of, at);
  const kinds = new Set([left.kind, right.kind]);
  if (kinds.has("null")) return;
  const structured = ["list", "map", "json", "properties"].some((kind) => kinds.has(kind as Type["kind"]));
  const fits = kinds.size === 1 || (kinds.has("scalar") && (kinds.has("string") || kinds.has("number")));
  if (structured || !fits)
    throw new CypherError(at, `Comparing ${describeType(left)} with ${describeType(right)} is not supported`);
}

export function equals(left: Value, right: Value, at: number): string {
  checkComparable(left.type, right.type, at);
  return `(${left.sql} = ${right.sql})`;
}

/** `items` are those of a list that is written out, which lets SQLite use an index. */
export function isIn(left: Value, list: Value, at: number, items?: Value[]): Value {
  expectKind(list, at, "IN", "list");
  if (list.type.kind === "list") checkComparable(left.type, list.type.of, at);
  if (items) return typed("boolean", `(${left.sql} IN (${items.map(({ sql }) => sql).join(", ")}))`);
  return typed("boolean", `iif(${list.sql} IS NULL, NULL, ${left.sql} IN (SELECT value FROM json_each(${list.sql})))`);
}

function add(left: Value, right: Value, at: number): Value {
  const [a, b] = [left.sql, right.sql];
  if (left.type.kind === "list" && right.type.kind === "list") {
    const joined = `replace(replace(${a} || char(1) || ${b}, '[]' || char(1) || '[', '['), ']' || char(1) || '[]', ']')`;
    return { sql: `replace(${joined}, ']' || char(1) || '[', ',')`, type: unify(left.type, right.type, at) };
  }
  for (const operand of [left, right]) expectKind(operand, at, "+", "number", "string");
  const isText = left.type.kind === "string" || right.type.kind === "string";
  return isText ? typed("string", `(${a} || ${b})`) : typed("number", `(${a} + ${b})`);
}

export function compileOperator(operator: string, left: Value, right: Value, at: number): Value {
  const both = (...kinds: Type["kind"][]): string[] =>
    [left, right].map((it) => expectKind(it, at, operator, ...kinds));
  switch (operator) {
    case "AND":
    case "OR":
    case "XOR":
      return typed("boolean", `(${both("boolean").join(operator === "XOR" ? " <> " : ` ${operator} `)})`);
    case "=":
      return typed("boolean", equals(left, right, at));
    case "<>":
      return typed("boolean", `(NOT ${equals(left, right, at)})`);
    case "<":
    case "<=":
    case ">":
    case ">=":
      checkComparable(left.type, right.type, at);
      return typed("boolean", `(${both("number", "string", "boolean").join(` ${operator} `)})`);
    case "CONTAINS":
      return typed("boolean", `(instr(${both("string").join(", ")}) > 0)`);
    case "STARTS WITH":
      return typed("boolean", `(instr(${both("string").join(", ")}) = 1)`);
    case "ENDS WITH":
      return typed("boolean", `(cypher_ends(${both("string").join(", ")}) = 1)`);
    case "=~":
      return typed("boolean", `(cypher_matches(${both("string").join(", ")}) = 1)`);
    case "+":
      return add(left, right, at);
    case "^":
      return typed("number", `pow(${both("number").join(", ")})`);
    case "%": {
      // SQLite's own operator would drop the fractions first.
      const [a, b] = both("number");
      return typed("number", `iif(typeof(${a} + ${b}) = 'integer', ${a} % ${b}, mod(${a}, ${b}))`);
    }
    case "-":
    case "*":
    case "/":
      return typed("number", `(${both("number").join(` ${operator} `)})`);
    default:
      throw new CypherError(at, `${operator} is not supported`);
  }
}
