import { isObject } from "../../pipeline/arguments";
import type { JsonSchema } from "../../pipeline/bound-tool";

/** A recursive schema is unrolled this far. */
const maxReferenceDepth = 3;
const maxNodes = 2000;

function lookUp(root: JsonSchema, reference: string): unknown {
  if (!reference.startsWith("#")) return undefined;
  const steps = reference.split("/").slice(1);
  return steps.reduce<unknown>(
    (node, step) => (isObject(node) ? node[step.replaceAll("~1", "/").replaceAll("~0", "~")] : undefined),
    root,
  );
}

/** One object schema that offers the properties of all alternatives, and requires those that all require. */
function merged(base: JsonSchema, parts: JsonSchema[], needsAll: boolean): JsonSchema {
  const requiredOf = (part: JsonSchema): string[] => (Array.isArray(part.required) ? (part.required as string[]) : []);
  const required = parts
    .flatMap(requiredOf)
    .filter((name) => needsAll || parts.every((part) => requiredOf(part).includes(name)));
  const properties = Object.assign({}, ...[...parts, base].map((part) => part.properties)) as JsonSchema;
  return { ...base, type: "object", properties, required: [...new Set([...requiredOf(base), ...required])] };
}

/**
 * A tool's schema in the part of JSON Schema that every provider takes: no references, no union at the root, one type
 * to a value, `items` on every array. With `plainest`, for Gemini, there are no unions and no enums but of strings
 * either. The tool still checks its arguments against its own schema.
 */
export function portableSchema(root: JsonSchema, plainest: boolean): JsonSchema {
  let nodes = 0;
  const convert = (given: unknown, depth: number, isRoot = false): JsonSchema => {
    if (!isObject(given) || ++nodes > maxNodes) return plainest ? { type: "string" } : {};
    const { $ref, $defs, definitions, $schema, anyOf, oneOf, allOf, ...own } = given;
    if (typeof $ref === "string") {
      const target = lookUp(root, $ref);
      return isObject(target) && depth < maxReferenceDepth
        ? convert({ ...target, ...own }, depth + 1, isRoot)
        : { ...own, type: "object" };
    }
    let schema: JsonSchema = { ...own };
    const parts = (list: unknown): JsonSchema[] =>
      Array.isArray(list) ? list.map((part) => convert(part, depth)).filter(({ type }) => type !== "null") : [];
    if (isObject(schema.properties)) {
      schema.properties = Object.fromEntries(
        Object.entries(schema.properties).map(([name, value]) => [name, convert(value, depth)]),
      );
    }
    if (isObject(schema.additionalProperties))
      schema.additionalProperties = convert(schema.additionalProperties, depth);
    if (Array.isArray(schema.type)) schema.type = schema.type.find((type) => type !== "null") ?? "string";
    if (schema.type === "array")
      schema.items = convert(Array.isArray(schema.items) ? schema.items[0] : schema.items, depth);
    if ("const" in schema) schema = { ...schema, const: undefined, enum: [schema.const] };

    const all = parts(allOf);
    if (all.length)
      schema = all.some((part) => part.properties) ? merged(schema, all, true) : Object.assign({}, ...all, schema);
    const choices = parts(anyOf ?? oneOf);
    if (choices.length > 1 && !isRoot && !plainest) schema.anyOf = choices;
    else if (choices.length > 1 && choices.every((part) => part.properties)) schema = merged(schema, choices, false);
    else if (choices.length) schema = { ...choices[0], ...schema };

    if (isRoot) schema = { ...schema, type: "object", properties: schema.properties ?? {} };
    if (!plainest) return schema;
    if (Array.isArray(schema.enum) && schema.enum.some((value) => typeof value !== "string")) delete schema.enum;
    if (Array.isArray(schema.required))
      schema.required = schema.required.filter((name: string) => Object.hasOwn(Object(schema.properties), name));
    // Gemini sends `{}` for an object whose properties it is not told. The pipeline reads one from JSON text.
    if (!isRoot && schema.type === "object" && !Object.keys(Object(schema.properties)).length)
      return { type: "string", description: [schema.description, "A JSON object, as text"].filter(Boolean).join(". ") };
    if (schema.format !== "date-time") delete schema.format;
    return { ...schema, type: schema.type ?? (schema.properties ? "object" : "string") };
  };
  return JSON.parse(JSON.stringify(convert(root, 0, true))) as JsonSchema;
}
