import { ToolError } from "../base/errors";
import { didYouMean, similarNames } from "../base/similar";
import { count } from "../base/words";
import type { ModelFamily, OfferedTool, ToolOutput } from "../tools/tool";
import { isObject } from "./arguments";
import { inputSchema, type BoundTool, type JsonSchema } from "./bound-tool";
import type { McpTools } from "./mcp-append";
import { parametersOf, withoutIdleBounds } from "./signatures";

/** What the MCP schemas of one `load_tools` call may take: about 8,000 tokens. */
const mcpBudgetCharacters = 32_000;

function withProperties(schema: JsonSchema, isKept: (name: string) => boolean): JsonSchema {
  const properties = isObject(schema.properties) ? Object.entries(schema.properties) : [];
  return { ...schema, properties: Object.fromEntries(properties.filter(([name]) => isKept(name))) };
}

const whole = (tool: BoundTool): OfferedTool => ({
  name: tool.name,
  description: tool.description,
  schema: tool.mcp ? tool.schema() : withoutIdleBounds(tool.schema()),
});

/** A tool as a request lists it: in the forms that the model's family knows, or else in its own. */
export function listedForms(tool: BoundTool, family: ModelFamily | undefined, coreOnly: boolean): OfferedTool[] {
  const forms = family && tool.forms?.[family];
  // A family that is not shown a tool has another for the job, which a role may lack.
  if (forms && (forms.length || coreOnly))
    return forms.map(({ name, description = tool.description, input }) => ({
      name,
      description,
      schema: withoutIdleBounds(inputSchema(input)),
    }));
  if (!tool.core && coreOnly) return [];
  const { coreArgs } = tool;
  const offered = whole(tool);
  return [{ ...offered, schema: withProperties(offered.schema, (name) => coreArgs?.includes(name) ?? true) }];
}

/** Chooses the tools that an agent loads. They reach its model in a message, so the request's own list never changes. */
export class ToolLoader {
  constructor(
    private readonly permitted: () => BoundTool[],
    private readonly mcp: McpTools,
    /** Whether the model has this tool already. */
    private readonly isKnown: (tool: BoundTool) => boolean,
  ) {}

  /** The groups that have something to load. */
  groups(): string[] {
    const builtIn = this.permitted().filter((tool) => !tool.core && !tool.mcp);
    return [...new Set([...builtIn.map(({ group }) => group), ...this.mcp.groups()])];
  }

  /** The definitions of the tools among these that the model does not have yet. */
  unknownAmong(isWanted: (tool: BoundTool) => boolean): OfferedTool[] {
    return this.permitted()
      .filter((tool) => isWanted(tool) && !this.isKnown(tool))
      .map(whole);
  }

  /** The tools that a text names, such as a skill's. A plain word counts only in backticks. */
  namedIn(text: string): OfferedTool[] {
    const names = new Set([...text.matchAll(/\w+_[\w-]+|(?<=`)\w+/g)].map(([name]) => name));
    return this.unknownAmong(({ name }) => names.has(name));
  }

  async load(names: string[], signal: AbortSignal): Promise<ToolOutput> {
    const problems = await this.mcp.waitFor(names, signal);
    const tools = this.permitted();
    const groups = [...new Set(tools.map(({ group }) => group))];
    const matches = (tool: BoundTool, name: string): boolean =>
      [tool.group, tool.name, tool.mcp?.server, ...(tool.aliases ?? [])].some(
        (own) => own?.toLowerCase() === name.toLowerCase(),
      );
    for (const name of names) {
      if (tools.some((tool) => matches(tool, name)) || problems.some((problem) => problem.includes(name))) continue;
      problems.push(
        `You have no group or tool "${name}".${didYouMean(similarNames(name, groups)) || ` Groups: ${groups.join(", ")}.`}`,
      );
    }
    const wanted = tools.filter((tool) => names.some((name) => matches(tool, name)));
    if (!wanted.length) throw new ToolError(problems.join("\n"));

    const fresh = wanted.filter((tool) => !this.isKnown(tool));
    let used = 0;
    const left = fresh.filter(
      (tool, index) => tool.mcp && (used += JSON.stringify(whole(tool)).length) > mcpBudgetCharacters && index > 0,
    );
    const loaded = wanted.filter((tool) => !left.includes(tool));
    const lines = [
      `Loaded: ${loaded.map(({ name }) => name).join(", ")}.`,
      ...problems,
      ...furtherArguments(loaded.filter((tool) => !fresh.includes(tool))),
      ...this.mcp.instructions(loaded.flatMap(({ mcp }) => mcp?.server ?? [])),
    ];
    if (left.length)
      lines.push(
        `${count(left.length, "more tool")} did not fit. Load any by name: ${left.map(({ name }) => name).join(", ")}.`,
      );
    return { text: lines.join("\n"), tools: loaded.filter((tool) => fresh.includes(tool)).map(whole), pinned: true };
  }
}

/** The arguments that a request's list leaves out of core tools. */
function furtherArguments(tools: BoundTool[]): string[] {
  const declared = new Map<string, string>();
  return tools.flatMap((tool) => {
    const further = withProperties(whole(tool).schema, (argument) => tool.coreArgs?.includes(argument) === false);
    return tool.coreArgs ? `${tool.name} also takes {${parametersOf(further, declared).join(", ")}}` : [];
  });
}
