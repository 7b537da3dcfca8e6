import path from "node:path";
import { parseEnv } from "node:util";
import { ToolError } from "../../base/errors";
import { readTextIfExists } from "../../base/files";
import { sha256 } from "../../base/hash";
import type { Host } from "../../host/host";
import { inheritedEnvironment } from "../../services/shell/environment";
import type { RemoteServer, ServerConfig } from "./config";

/** How to reach a server, with every variable filled in. */
export type Endpoint =
  { kind: "stdio"; command: string; args: string[]; cwd: string; env: Record<string, string> } | RemoteEndpoint;

export interface RemoteEndpoint {
  kind: "http" | "sse";
  url: URL;
  headers: Record<string, string>;
  oauth: RemoteServer["oauth"];
}

async function inputValue(id: string, config: ServerConfig, host: Host): Promise<string> {
  const input = config.inputs.find((candidate) => candidate.id === id);
  if (!input) throw new ToolError(`${config.where} has no input "${id}". Add it under "inputs".`);
  const key = `mcp.input.${sha256(config.folder).slice(0, 12)}.${id}`;
  const kept = await host.secrets.get(key);
  if (kept !== undefined) return kept;
  const value =
    input.type === "command"
      ? await host.editor?.runCommand(input.command ?? "", input.args)
      : await host.prompt({ ...input, description: input.description ?? id });
  if (typeof value === "string") await host.secrets.set(key, value);
  const chosen = typeof value === "string" ? value : input.default;
  if (chosen === undefined)
    throw new ToolError(
      `The input "${id}" has no value. Restart the server in the editor to give one, or use \${env:NAME}.`,
    );
  return chosen;
}

async function valueOf(variable: string, config: ServerConfig, host: Host): Promise<string | undefined> {
  if (variable === "workspaceFolder") return config.folder;
  if (variable.startsWith("workspaceFolder:"))
    return host.folders.find(({ name }) => variable === `workspaceFolder:${name}`)?.path;
  if (variable === "workspaceFolderBasename") return path.basename(config.folder);
  if (variable === "userHome") return host.userHome;
  if (variable === "pathSeparator" || variable === "/") return path.sep;
  if (variable.startsWith("env:")) return host.env[variable.slice("env:".length)] ?? "";
  if (variable.startsWith("input:")) return inputValue(variable.slice("input:".length), config, host);
  const [, name, fallback] = /^(\w+)(?::-(.*))?$/s.exec(variable) ?? [];
  if (name === undefined || config.source === ".vscode/mcp.json") return undefined;
  const value =
    fallback === undefined ? host.env[name] : host.env[name] || (await expandVariables(fallback, config, host));
  if (value === undefined)
    throw new ToolError(`The variable ${name} is not set. Set it, or write \${${name}:-default} in ${config.where}.`);
  return value;
}

/** The index of the brace that closes the variable which starts at `start`. A default may hold further variables. */
function endOfVariable(text: string, start: number): number {
  let depth = 0;
  for (const { 0: brace, index } of text.slice(start).matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (!depth) return start + index;
  }
  return -1;
}

/** One at a time, so that an input is asked for once. */
async function expandVariables(text: string, config: ServerConfig, host: Host): Promise<string> {
  const start = text.indexOf("${");
  const end = start < 0 ? -1 : endOfVariable(text, start);
  if (end < 0) return text;
  const value = (await valueOf(text.slice(start + 2, end), config, host)) ?? text.slice(start, end + 1);
  return text.slice(0, start) + value + (await expandVariables(text.slice(end + 1), config, host));
}

export async function resolveEndpoint(config: ServerConfig, host: Host): Promise<Endpoint> {
  const expand = (text: string): Promise<string> => expandVariables(text, config, host);
  const expandPath = async (text: string): Promise<string> =>
    (await expand(text)).replace(/^~(?=$|[\\/])/, () => host.userHome);
  const { server, folder } = config;
  if ("url" in server) {
    const url = URL.parse(await expand(server.url));
    if (!url || !/^https?:$/.test(url.protocol)) throw new ToolError(`${server.url} is not an http or https address.`);
    const headers: Record<string, string> = {};
    for (const [name, value] of Object.entries(server.headers)) headers[name] = await expand(value);
    const { clientId, clientSecret } = server.oauth;
    const oauth = {
      ...server.oauth,
      clientId: clientId && (await expand(clientId)),
      clientSecret: clientSecret && (await expand(clientSecret)),
    };
    return { kind: server.type === "sse" ? "sse" : "http", url, headers, oauth };
  }
  const env = inheritedEnvironment(host.env) as Record<string, string>;
  if (server.envFile) {
    const text = await readTextIfExists(path.resolve(folder, await expandPath(server.envFile)));
    if (text === undefined) throw new ToolError(`Its envFile, ${server.envFile}, does not exist.`);
    Object.assign(env, parseEnv(text));
  }
  for (const [name, value] of Object.entries(server.env)) {
    if (value === null) delete env[name];
    else env[name] = await expand(String(value));
  }
  const args: string[] = [];
  for (const arg of server.args) args.push(await expandPath(arg));
  return {
    kind: "stdio",
    command: await expandPath(server.command),
    args,
    cwd: path.resolve(folder, await expandPath(server.cwd ?? ".")),
    env,
  };
}
