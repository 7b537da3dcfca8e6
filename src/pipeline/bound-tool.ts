import { z } from "zod";
import { lazy } from "../base/async";
import type { Access, Effect } from "../permissions/access";
import type { GatedTool } from "../permissions/gate";
import type { CallContext, ToolDefinition, ToolOutput, ToolServices } from "../tools/tool";
import { isObject, normalized, parseArguments, type Arguments } from "./arguments";

export type JsonSchema = Record<string, unknown>;

const anyObject = z.record(z.string(), z.unknown());

/** What passes unchanged from a tool's definition. */
type Declared = Pick<
  ToolDefinition,
  "description" | "core" | "coreArgs" | "live" | "parallel" | "mainAgentOnly" | "display" | "forms" | "redirect"
>;

/** A tool with its services at hand: a built-in one, or one of an MCP server. */
export interface BoundTool extends GatedTool, Declared {
  group: string;
  /** The arguments in this tool's own names and types, unchecked. */
  normalize(args: unknown, calledAs: string): unknown;
  paths(args: Arguments): string[];
  schema(): JsonSchema;
  /** Throws a `ToolError` that names what is wrong. */
  parse(args: unknown): Arguments;
  effectOf(args: Arguments): Effect;
  access(args: Arguments): Promise<Access[]>;
  run(args: Arguments, context: CallContext): Promise<ToolOutput>;
}

/** A tool's arguments as JSON Schema, without what tells a model nothing. */
export function inputSchema(input: z.ZodObject): JsonSchema {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      delete jsonSchema.propertyNames;
    },
  });
  return schema;
}

export function bindTool<Services>(tool: ToolDefinition<Services>, services: ToolServices<Services>): BoundTool {
  const { name, effect, input, translate } = tool;
  return {
    ...tool,
    normalize: (given, calledAs) => {
      const args = normalized(anyObject, given ?? {});
      return isObject(args) ? normalized(input, translate?.(args, calledAs) ?? args) : args;
    },
    paths: (args) => tool.paths?.(args).filter((path): path is string => !!path) ?? [],
    schema: lazy(() => inputSchema(input)),
    parse: (args) => parseArguments(name, input, args),
    effectOf: (args) => tool.effectOf?.(args) ?? effect,
    access: async (args) => (await tool.access?.(args, services)) ?? [],
    run: async (args, context) => {
      const output = await tool.run(args, { ...services, ...context });
      return typeof output === "string" ? { text: output } : output;
    },
  };
}
