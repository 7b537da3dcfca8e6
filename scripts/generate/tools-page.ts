// docs/tools.md, from the tools' own definitions.
import { allRoles, toolsOf } from "../../src/agent/roles";
import { isServed } from "../../src/cli/mcp/served-tools";
import { inputSchema } from "../../src/pipeline/bound-tool";
import { catalogue } from "../../src/tools/catalogue";
import { toolGroups } from "../../src/tools/tool";

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  default?: unknown;
  description?: string;
}

const code = (text: unknown) => `\`${text}\``;
const cell = (text: string) => text.replaceAll("|", "\\|").replace(/\s+/g, " ").replaceAll("<", "&lt;");

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  const fields = Object.keys(schema.properties ?? {}).map((name) =>
    schema.required?.includes(name) ? name : `${name}?`,
  );
  return fields.length ? code(`{${fields.join(", ")}}`) : [schema.type ?? "any"].flat().join(" or ");
}

function describeTool(tool: (typeof catalogue)[number]): string {
  const { properties = {}, required = [] } = inputSchema(tool.input) as Schema;
  const { aliases } = tool;
  const facts = [
    `Effect: ${code(tool.effect)}${tool.effectOf ? ", or more by operation" : ""}.`,
    tool.core && "In the first request.",
    tool.needsEditor && "Needs the editor.",
    isServed(tool, false) ? "Served over MCP." : isServed(tool, true) && "Served over MCP with `--allow-edits`.",
    aliases && `Other agents call it ${aliases.map(code).join(", ")}.`,
  ];
  const rows = Object.entries(properties).map(([name, schema]) => {
    const fallback = required.includes(name)
      ? "required"
      : schema.default === undefined
        ? ""
        : code(JSON.stringify(schema.default));
    return `| ${[code(name), typeOf(schema), fallback, schema.description ?? ""].map(cell).join(" | ")} |`;
  });
  const table = rows.length
    ? ["| Argument | Type | Default | Note |\n| --- | --- | --- | --- |", ...rows].join("\n")
    : "No arguments.";
  return [`### ${tool.name}`, tool.description, facts.filter(Boolean).join(" "), table].join("\n\n");
}

const introduction = `# Tools

This page is written by \`npm run generate\` from the tools' definitions.

A tool's effect decides when you are asked ([permissions](permissions.md)). \`read\` changes nothing. \`note\` writes only CodeBuddy's own data. \`edit\` yields a change set to review. \`act\` runs or changes something else.

A model sees only the core tools at first, under the names that its family was trained on, and adds a group with \`load_tools\`; a permitted tool works even when it is not loaded. Paths are relative to the workspace, with \`/\`. Lines and columns count from 1.

A call by another agent's name for a tool runs, with that agent's arguments. Those names also work in \`toolBlocklist\` and in a role's \`tools\`. In every tool, \`path\` names the file or folder, \`base\` the branch to compare with and \`symbol\` the symbol, unless the tool has an argument of that name for something else. Letter case and underscores in an argument's name do not matter, and a list or an object may be sent as JSON text. Any other unknown argument is an error that names it.`;

export function toolsPage(): string {
  const inGroup = (group: string) => catalogue.filter((tool) => tool.group === group);
  const index = toolGroups.map(
    (group) =>
      `| ${group} | ${inGroup(group)
        .map(({ name }) => `[${name}](#${name})`)
        .join(", ")} |`,
  );
  const roles = allRoles([]).map(
    (role) =>
      `| ${code(role.name)} | ${role.description} | ${[...new Set(toolsOf(role))].map(code).join(", ") || "all"} |`,
  );
  return `${[
    introduction,
    ["| Group | Tools |\n| --- | --- |", ...index].join("\n"),
    "## Roles\n\nEach subagent also has every MCP tool, and the profile then filters all of them. No subagent can delegate.",
    ["| Role | What it does | Tools and groups |\n| --- | --- | --- |", ...roles].join("\n"),
    ...toolGroups.flatMap((group) => [`## The ${group} group`, ...inGroup(group).map(describeTool)]),
  ].join("\n\n")}\n`;
}
