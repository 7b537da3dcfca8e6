import path from "node:path";
import { z } from "zod";
import { codeOf, messageOf } from "../../base/errors";
import { readTextIfExists } from "../../base/files";
import { describeIssues, parseJsonc } from "../../base/jsonc";
import { similarNames } from "../../base/similar";
import type { Host } from "../../host/host";
import type { Workspace } from "../../workspace/workspace";
import { isObject } from "../arguments";
import { mcpServers } from "../settings";

const local = z.object({
  type: z.literal("stdio").optional(),
  command: z.string().min(1),
  args: z.array(z.union([z.string(), z.number()]).transform(String)).default([]),
  cwd: z.string().optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])).default({}),
  envFile: z.string().optional(),
});
const remote = z.object({
  type: z.enum(["http", "streamable-http", "sse"]).optional(),
  url: z.string().min(1),
  headers: z.record(z.string(), z.string()).default({}),
  oauth: z
    .object({
      clientId: z.string(),
      clientSecret: z.string(),
      callbackPort: z.number().int().min(1).max(65_535),
      scopes: z.union([z.string(), z.array(z.string()).transform((scopes) => scopes.join(" "))]),
    })
    .partial()
    .default({}),
});
const input = z.object({
  id: z.string(),
  type: z.enum(["promptString", "pickString", "command"]),
  description: z.string().optional(),
  default: z.string().optional(),
  password: z.boolean().optional(),
  options: z.array(z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)])).optional(),
  command: z.string().optional(),
  args: z.unknown().optional(),
});
const file = z.object({
  servers: z.record(z.string(), z.unknown()).optional(),
  mcpServers: z.record(z.string(), z.unknown()).optional(),
  inputs: z.array(input).default([]),
});

export type LocalServer = z.infer<typeof local>;
export type RemoteServer = z.infer<typeof remote>;
export type McpInput = z.infer<typeof input>;

export interface ServerConfig {
  name: string;
  source: "settings" | (typeof workspaceFiles)[number];
  /** The source as it is shown. Among several folders, a file's path begins with its folder's name. */
  where: string;
  /** The workspace folder that its variables and relative paths refer to. */
  folder: string;
  server: LocalServer | RemoteServer;
  inputs: McpInput[];
}

const otherSpellings: Record<string, string> = {
  environment: "env",
  arguments: "args",
  cmd: "command",
  serverUrl: "url",
  httpUrl: "url",
  mcp: "mcpServers",
};

export const workspaceFiles = [".vscode/mcp.json", ".mcp.json"] as const;

/** Other clients have keys of their own, so only one that is nearly ours is reported. */
function misspelt(value: unknown, ...schemas: z.ZodObject[]): string[] {
  const known = schemas.flatMap(({ shape }) => Object.keys(shape));
  return Object.keys(isObject(value) ? value : {}).flatMap((key) => {
    const [near] = known.includes(key)
      ? []
      : similarNames(key, known, 1).filter((name) => key.length > 3 || name.startsWith(key));
    const [other] = known.includes(key)
      ? []
      : similarNames(key, Object.keys(otherSpellings), 1).filter((name) => Math.abs(name.length - key.length) < 2);
    const meant = other && known.includes(otherSpellings[other]!) ? otherSpellings[other] : near;
    return meant ? `"${key}" is not read. Did you mean "${meant}"?` : [];
  });
}

function misplacedServers(content: unknown): string[] {
  const hints = misspelt(content, file);
  const isBare = Object.values(isObject(content) ? content : {}).some(
    (it) => isObject(it) && typeof (it.command ?? it.url) === "string",
  );
  return isBare && !hints.length ? ['its servers must stand under "mcpServers" or "servers".'] : hints;
}

/** Every configured server. Of two with one name, the user's own settings win, then the first folder's. */
export async function readMcpConfig(
  host: Host,
  workspace: Workspace,
): Promise<{ configs: ServerConfig[]; problems: string[] }> {
  const configs = new Map<string, ServerConfig>();
  const problems: string[] = [];
  const add = (servers: Record<string, unknown>, from: Omit<ServerConfig, "name" | "server">): void => {
    for (const [name, value] of Object.entries(servers)) {
      if (configs.has(name) || (value as { disabled?: unknown } | null)?.disabled === true) continue;
      // The set-up that CodeBuddy writes for other agents would only offer it its own tools again.
      if (name === "codebuddy" && JSON.stringify(value).includes('"mcp"')) continue;
      for (const hint of misspelt(value, local, remote))
        problems.push(`${from.where}: in the MCP server "${name}", ${hint}`);
      const parsed = ("url" in Object(value) ? remote : local).safeParse(value);
      if (!parsed.success)
        problems.push(`${from.where}: the MCP server "${name}" is passed over (${describeIssues(parsed.error)}).`);
      else
        configs.set(name, {
          ...from,
          name,
          server: parsed.data,
          inputs: from.inputs.filter(({ id }) => JSON.stringify(value).includes(`\${input:${id}}`)),
        });
    }
  };
  add(host.settings.get(mcpServers), { source: "settings", where: "settings", folder: workspace.root, inputs: [] });
  for (const { path: folder } of workspace.roots) {
    for (const source of workspaceFiles) {
      const where = workspace.display(path.join(folder, source));
      try {
        const json = parseJsonc((await readTextIfExists(path.join(folder, source))) ?? "");
        const parsed = json.kind === "parsed" ? file.safeParse(json.value ?? {}) : undefined;
        if (json.kind === "parsed") problems.push(...misplacedServers(json.value).map((hint) => `${where}: ${hint}`));
        if (json.kind === "invalid")
          problems.push(`${where}:${json.line} is not JSON (${json.problem}), so its servers are not started.`);
        else if (parsed?.success)
          add(
            { ...parsed.data.mcpServers, ...parsed.data.servers },
            { source, where, folder, inputs: parsed.data.inputs },
          );
        else if (parsed) problems.push(`${where} is passed over (${describeIssues(parsed.error)}).`);
      } catch (error) {
        // The sandbox holds the place of a missing file with an empty folder while a command runs.
        if (codeOf(error) !== "EISDIR") problems.push(`${where} cannot be read: ${messageOf(error)}`);
      }
    }
  }
  return { configs: [...configs.values()], problems };
}
