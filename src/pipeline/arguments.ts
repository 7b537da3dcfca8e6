import { z } from "zod";
import { ArgumentError, ToolError } from "../base/errors";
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

/** Letter case, hyphens and underscores do not tell two names apart. */
const plain = (name: string): string => name.toLowerCase().replace(/(?<=\w)[-_]/g, "");

/** Names for one thing. A tool takes any of them for the first of them that it has. */
const spellings = [
  "filePath relativePath dirPath testPath path file absolutePath targetFile notebookPath directory repoPath",
  "base base_branch ref",
  "symbol function_name symbolName qualifiedName name target",
  "query pattern question",
  "pathPattern file_pattern glob include includePattern",
  "cwd workdir workingDirectory directory dirPath",
  "timeoutMs timeout",
  "limit maxResults headLimit numResults topK",
].map((names) => names.split(" ").map(plain));

/** Other harnesses ask the model to explain each call. */
const remarks = ["description", "explanation", "justification", "instruction"];

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const isWrapper = def.type === "optional" || def.type === "default" || def.type === "prefault";
  return isWrapper ? unwrapped(def.innerType) : schema;
}

function ownName(shape: z.core.$ZodShape, given: string): string | undefined {
  if (Object.hasOwn(shape, given)) return given;
  const own = new Map(Object.keys(shape).map((name) => [plain(name), name]));
  const candidates = [plain(given), ...spellings.filter((names) => names.includes(plain(given))).flat()];
  return own.get(candidates.find((name) => own.has(name)) ?? "");
}

/** The value that `given` spells as JSON text, if that passes the test. */
function fromJson(given: unknown, isWanted: (value: unknown) => boolean): unknown {
  if (typeof given !== "string") return given;
  try {
    const parsed: unknown = JSON.parse(given);
    return isWanted(parsed) ? parsed : given;
  } catch {
    return given;
  }
}

/** Models send lists, objects, numbers and booleans as text, and one item in place of a list. */
function coerced(schema: z.core.$ZodType, given: unknown): unknown {
  const { type } = schema._zod.def;
  switch (type) {
    case "array": {
      const value = fromJson(given, Array.isArray);
      return isObject(value) || (typeof value === "string" && !value.trimStart().startsWith("[")) ? [value] : value;
    }
    case "object":
    case "record":
      return fromJson(given, isObject);
    case "number":
    case "boolean":
      return fromJson(given, (value) => typeof value === type);
    default:
      return given;
  }
}

/** Models write `null`, and under a strict schema an empty value, for an argument that they mean to leave out. */
function isLeftOut(field: z.core.$ZodType, value: unknown): boolean {
  if (value === null || value === undefined) return true;
  const isEmpty = value === "" || (Array.isArray(value) && !value.length);
  return isEmpty && unwrapped(field) !== field && !z.safeParse(field, value).success;
}

/** An argument of a nested object, such as git_read's `args.ref`, may be given at the top. */
function parentOf(shape: z.core.$ZodShape, value: Arguments, given: string): string | undefined {
  return Object.keys(shape).find((key) => {
    const field = unwrapped(shape[key]!);
    return value[key] == null && field instanceof z.ZodObject && ownName(field.shape, given);
  });
}

function normalizedObject(schema: z.ZodObject, value: Arguments): Arguments {
  const shape: z.core.$ZodShape = schema.shape;
  const entries = new Map<string, unknown>();
  for (const [given, inner] of Object.entries(value)) {
    const name = ownName(shape, given);
    const isTaken = name !== given && name !== undefined && (entries.has(name) || value[name] != null);
    const parent = name ? undefined : parentOf(shape, value, given);
    if (name && !isTaken) {
      if (!isLeftOut(shape[name]!, inner)) entries.set(name, normalized(shape[name]!, inner));
    } else if (parent)
      entries.set(parent, normalized(shape[parent]!, { ...Object(entries.get(parent)), [given]: inner }));
    else if (isOpen(schema) || !remarks.includes(given)) entries.set(given, inner);
  }
  return Object.fromEntries(entries);
}

/** Arguments as a model may have written them, in the names and types of the tool's own schema. It checks nothing. */
export function normalized(wrapped: z.core.$ZodType, given: unknown): unknown {
  const schema = unwrapped(wrapped);
  const value = coerced(schema, given);
  if (Array.isArray(value) && schema instanceof z.ZodArray)
    return value.map((element) => normalized(schema.element, element));
  return isObject(value) && schema instanceof z.ZodObject ? normalizedObject(schema, value) : value;
}

function isOpen({ def }: z.ZodObject): boolean {
  return def.catchall !== undefined && !(def.catchall instanceof z.ZodNever);
}

function unknownNames(wrapped: z.core.$ZodType, value: unknown, place: string): string[] {
  const schema = unwrapped(wrapped);
  if (Array.isArray(value) && schema instanceof z.ZodArray)
    return value.flatMap((element, index) => unknownNames(schema.element, element, `${place}${index}.`));
  if (!isObject(value) || !(schema instanceof z.ZodObject)) return [];
  const shape: z.core.$ZodShape = schema.shape;
  return Object.entries(value).flatMap(([name, inner]) => {
    if (Object.hasOwn(shape, name)) return unknownNames(shape[name]!, inner, `${place}${name}.`);
    if (isOpen(schema)) return [];
    const names = Object.keys(shape);
    return `"${place}${name}".${didYouMean(similarNames(name, names, 1)) || ` It takes ${names.join(", ") || "none"}.`}`;
  });
}

/** Checks normalized arguments. A name that the tool does not have is an error, at any depth. */
export function parseArguments(tool: string, input: z.ZodObject, given: unknown): Arguments {
  const args = asArguments(tool, given);
  const unknown = unknownNames(input, args, "");
  if (unknown.length) throw new ArgumentError(`${tool} has no argument ${unknown.join(" Nor ")}`);
  const parsed = input.safeParse(args, { error: (issue) => (issue.input === undefined ? "required" : undefined) });
  if (!parsed.success) throw new ArgumentError(`Wrong arguments for ${tool}. ${describeIssues(parsed.error)}`);
  return parsed.data;
}
