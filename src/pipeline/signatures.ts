// A tool's arguments for a model to read. As a signature they take half the tokens of JSON Schema.
import type { OfferedTool } from "../tools/tool";
import { isObject } from "./arguments";
import type { JsonSchema } from "./bound-tool";

/** Bounds that ordinary calls never meet. They are still checked. */
const isIdle: Record<string, (bound: number) => boolean> = {
  minimum: (bound) => bound === 0,
  maximum: (bound) => bound >= 1000,
  minItems: (bound) => bound === 1,
  maxItems: (bound) => bound >= 20,
  maxLength: (bound) => bound >= 200,
};

export function withoutIdleBounds(schema: JsonSchema): JsonSchema {
  const kept = (key: string, value: unknown): unknown =>
    typeof value === "number" && Object.hasOwn(isIdle, key) && isIdle[key]!(value) ? undefined : value;
  return JSON.parse(JSON.stringify(schema, kept)) as JsonSchema;
}

const json = (value: unknown): string => JSON.stringify(value);

/** Whatever has no short form stays JSON Schema, so nothing is lost. */
function typeOf(schema: unknown): string {
  if (!isObject(schema)) return json(schema);
  const { type, enum: choices, items, properties, required, description, default: usual, ...rest } = schema;
  let text: string;
  if (Array.isArray(choices)) text = choices.map(json).join("|");
  else if (typeof type !== "string" || (required && !isObject(properties))) return json(schema);
  else if (isObject(properties)) text = `{${parametersOf(schema).join(", ")}}`;
  else if (items === undefined) text = type;
  else text = /^\w+$/.test(typeOf(items)) ? `${typeOf(items)}[]` : `Array<${typeOf(items)}>`;
  const { minimum, maximum, ...others } = rest;
  if (json(others.additionalProperties) === "{}") delete others.additionalProperties;
  return [
    text,
    (minimum ?? maximum) !== undefined && `${json(minimum) ?? ""}..${json(maximum) ?? ""}`,
    Object.keys(others).length && json(others),
    usual !== undefined && usual !== false && `= ${json(usual)}`,
    typeof description === "string" && `(${description})`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** `declared` holds each name's latest type, which is not said twice. */
export function parametersOf({ properties, required }: JsonSchema, declared = new Map<string, string>()): string[] {
  return Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => {
    const isRequired = Array.isArray(required) && required.includes(name);
    const head = `${/^[\w$]+$/.test(name) ? name : json(name)}${isRequired ? "" : "?"}`;
    const type = typeOf(schema);
    const isRepeated = declared.get(name) === type;
    declared.set(name, type);
    return isRepeated ? head : `${head}: ${type}`;
  });
}

/** A line for each tool. An argument without a type is as it was last declared. */
export function signaturesOf(tools: readonly OfferedTool[]): string[] {
  const declared = new Map<string, string>();
  return tools.map(({ name, description, schema }) => {
    const { type, properties, required, additionalProperties, $schema, ...rest } = schema;
    const isPlain = !additionalProperties && !Object.keys(rest).length;
    return `${name}: ${description} ${isPlain ? `{${parametersOf(schema, declared).join(", ")}}` : json(schema)}`;
  });
}
