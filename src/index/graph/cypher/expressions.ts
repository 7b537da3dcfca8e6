import { messageOf } from "../../../base/errors";
import { didYouMean, similarNames } from "../../../base/similar";
import { compileRegex } from "../queries/regex";
import { edgeTypes, nodeLabels } from "../vocabulary";
import type { Context, Environment } from "./context";
import { compileCall } from "./functions";
import { compileOperator, equals, isIn } from "./operators";
import { CypherError, signatureOf, type Expression, type ExpressionOf } from "./syntax";
import { asJson, expectKind, listOf, typed, unify, type Type, type Value } from "./values";

/** Some operators write an operand twice, so nesting them could make SQL without bound. */
const maxSqlLength = 200_000;

export function compileExpression(expression: Expression, scope: Environment, context: Context): Value {
  const value = scope.computed?.get(signatureOf(expression)) ?? compileAnew(expression, scope, context);
  if (value.sql.length > maxSqlLength) throw new CypherError(expression.at, "This expression is too complex");
  return value;
}

export function compileCondition(expression: Expression, scope: Environment, context: Context, what = "WHERE"): string {
  return expectKind(compileExpression(expression, scope, context), expression.at, what, "boolean");
}

function compileAnew(expression: Expression, scope: Environment, context: Context): Value {
  const compile = (part: Expression): Value => compileExpression(part, scope, context);
  const { at } = expression;
  switch (expression.kind) {
    case "literal":
      return literal(expression, context);
    case "variable":
      return variable(expression, scope);
    case "property":
      return property(compile(expression.subject), expression.name, at, context);
    case "index": {
      const list = compile(expression.subject);
      expectKind(list, at, "[…]", "list");
      const place = `CAST(${expectKind(compile(expression.index), at, "A list's index", "number")} AS INTEGER)`;
      const sql = `(${list.sql} ->> (iif(${place} < 0, '$[#', '$[') || ${place} || ']'))`;
      return { sql, type: list.type.kind === "list" ? list.type.of : list.type };
    }
    case "hasLabel": {
      const subject = compile(expression.subject);
      expectKind(subject, at, "A label", "node", "relationship");
      const [column, known] = subject.type.kind === "relationship" ? ["type", edgeTypes] : ["label", nodeLabels];
      const names = context.bindNames(expression.labels, known, column);
      return typed("boolean", `(${context.fromRow(subject, (row) => `${row}.${column}`)} IN ${names})`);
    }
    case "not":
      return typed("boolean", `(NOT ${compileCondition(expression.operand, scope, context, "NOT")})`);
    case "negate":
      return typed("number", `(- ${expectKind(compile(expression.operand), at, "-", "number")})`);
    case "isNull":
      return typed("boolean", `(${compile(expression.operand).sql} IS ${expression.negated ? "NOT " : ""}NULL)`);
    case "binary":
      return binary(expression, compile);
    case "call": {
      const [first] = expression.args;
      if (expression.name.toLowerCase() === "exists" && first && expression.args.length === 1) {
        return compile(first.kind === "exists" ? first : { kind: "isNull", at, operand: first, negated: true });
      }
      return compileCall(expression, () => expression.args.map(compile), context);
    }
    case "case":
      return choice(expression, compile);
    case "list": {
      const items = expression.items.map(compile);
      return listOf(commonType(items, at), `json_array(${items.map(asJson).join(", ")})`);
    }
    case "map": {
      const entries = [...new Map(expression.entries.map(([name, value]) => [name, compile(value)]))];
      const sql = `json_object(${entries.map(([name, value]) => `${context.bind(name)}, ${asJson(value)}`).join(", ")})`;
      return { sql, type: { kind: "map", fields: new Map(entries.map(([name, { type }]) => [name, type])) } };
    }
    case "exists": {
      const matches = context.selectMatches(expression, { ...scope, variables: new Map(scope.variables) }, context);
      return typed("boolean", `EXISTS (${matches})`);
    }
  }
}

function commonType(values: Value[], at: number): Type {
  return values.reduce<Type>((type, value) => unify(type, value.type, at), { kind: "null" });
}

function literal({ value, integer }: ExpressionOf<"literal">, context: Context): Value {
  if (value === null) return typed("null", "NULL");
  // Bound even so: a bare 1 in GROUP BY or ORDER BY would name a column.
  if (typeof value === "boolean") return typed("boolean", context.bind(BigInt(value)));
  if (typeof value === "string") return typed("string", context.bind(value));
  return typed("number", context.bind(integer ? BigInt(value) : value));
}

function variable({ at, name }: ExpressionOf<"variable">, scope: Environment): Value {
  const value = scope.variables.get(name);
  if (value) return value;
  const hint = scope.computed
    ? " After an aggregate or DISTINCT, only what is returned can be used."
    : didYouMean(similarNames(name, scope.variables.keys()));
  throw new CypherError(at, `The variable ${name} is not defined here.${hint}`);
}

function property(subject: Value, name: string, at: number, context: Context): Value {
  const { type, sql } = subject;
  if (type.kind === "properties") return context.property(typed(type.of, sql), name);
  if (type.kind === "null") return subject;
  if (type.kind === "map") {
    return {
      sql: `(${sql} ->> ${context.bind(`$.${JSON.stringify(name)}`)})`,
      type: type.fields.get(name) ?? { kind: "null" },
    };
  }
  expectKind(subject, at, `.${name}`, "node", "relationship", "map");
  return context.property(subject, name);
}

function binary({ operator, left, right, at }: ExpressionOf<"binary">, compile: (part: Expression) => Value): Value {
  if (operator === "IN")
    return isIn(compile(left), compile(right), at, right.kind === "list" ? right.items.map(compile) : undefined);
  if (operator === "=~" && right.kind === "literal" && typeof right.value === "string") {
    try {
      compileRegex(right.value);
    } catch (error) {
      throw new CypherError(right.at, messageOf(error));
    }
  }
  return compileOperator(operator, compile(left), compile(right), at);
}

function choice(
  { subject, branches, otherwise, at }: ExpressionOf<"case">,
  compile: (part: Expression) => Value,
): Value {
  const compared = subject && compile(subject);
  const tests = branches.map(([test]) =>
    compared ? equals(compared, compile(test), test.at) : expectKind(compile(test), test.at, "WHEN", "boolean"),
  );
  const results = [
    ...branches.map(([, result]) => compile(result)),
    otherwise ? compile(otherwise) : typed("null", "NULL"),
  ];
  const whens = tests.map((test, place) => `WHEN ${test} THEN ${results[place]!.sql}`);
  return { sql: `(CASE ${whens.join(" ")} ELSE ${results.at(-1)!.sql} END)`, type: commonType(results, at) };
}
