import { z } from "zod";
import { ToolError } from "../base/errors";
import { describeIssues } from "../base/jsonc";
import { didYouMean, similarNames } from "../base/similar";

export type Arguments = Record<string, unknown>;

export function isObject(value: unknown): value is Arguments {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asArguments(tool: string, args: unknown): Arguments {
  if (args === undefined || args === null) return {};
  if (!isObject(args)) throw new ToolError(`The arguments of ${tool} must be a JSON object.`);
  return args;
}

/** Checks a call's arguments. A name that the tool does not have is an error, at any depth. */
export function parseArguments(tool: string, input: z.ZodObject, args: unknown): Arguments {
  const unknown: string[] = [];
  const cleaned = clean(input, asArguments(tool, args), "", unknown);
  if (unknown.length) throw new ToolError(`${tool} has no argument ${unknown.join(" Nor ")}`);
  const parsed = input.safeParse(cleaned, { error: (issue) => (issue.input === undefined ? "required" : undefined) });
  if (!parsed.success) throw new ToolError(`Wrong arguments for ${tool}. ${describeIssues(parsed.error)}`);
  return parsed.data;
}

/** Collects unknown names, and drops the `null` that models write for an argument that they mean to leave out. */
function clean(schema: z.core.$ZodType, value: unknown, place: string, unknown: string[]): unknown {
  if (typeof value !== "object") return value;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return clean(schema.unwrap(), value, place, unknown);
  }
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((element, index) => clean(schema.element, element, `${place}${index}.`, unknown));
  }
  if (!(schema instanceof z.ZodObject) || !isObject(value)) return value;
  const shape: z.core.$ZodShape = schema.shape;
  const isOpen = schema.def.catchall !== undefined && !(schema.def.catchall instanceof z.ZodNever);
  const entries = Object.entries(value).flatMap(([name, given]): [string, unknown][] => {
    const field = Object.hasOwn(shape, name) ? shape[name] : undefined;
    if (field) return given === null ? [] : [[name, clean(field, given, `${place}${name}.`, unknown)]];
    if (!isOpen) {
      const names = Object.keys(shape);
      const hint = didYouMean(similarNames(name, names, 1)) || ` It takes ${names.join(", ") || "none"}.`;
      unknown.push(`"${place}${name}".${hint}`);
    }
    return [[name, given]];
  });
  return Object.fromEntries(entries);
}
