// The servers' prompts, which are slash commands, and their resources, which are mentions.
import type { Client, Prompt } from "@modelcontextprotocol/client";
import { messageOf, ToolError } from "../../base/errors";
import type { Caller } from "../../host/caller";
import { blockContent, joined, resourceContent, type Content } from "./content";
import type { McpServer } from "./server";

/** A prompt as `server:name`, or a resource as `server:uri`. */
export interface McpEntry {
  reference: string;
  description: string;
}

/** A listing is for suggestions while the user types, so a slow server is left out of it. */
const listing = { timeout: 3000 };

const prefixOf = ({ config }: McpServer): string => `${config.name.replace(/\s+/g, "-")}:`;

/** Values by `name=value`, and otherwise in order. The last argument takes all the words that are left. */
function argumentsIn(text: string, { arguments: wanted = [] }: Prompt): Record<string, string> {
  const values: Record<string, string> = {};
  const rest: string[] = [];
  for (const [word, name, quoted, bare = ""] of text.matchAll(/(?:([\w-]+)=)?(?:"([^"]*)"|(\S+))/g)) {
    if (name && wanted.some((it) => it.name === name)) values[name] = quoted ?? bare;
    else rest.push(name ? word : (quoted ?? bare));
  }
  const open = wanted.filter(({ name }) => !(name in values));
  for (const [index, { name }] of open.slice(0, rest.length).entries())
    values[name] = rest.slice(index, index === open.length - 1 ? undefined : index + 1).join(" ");
  return values;
}

export class McpLibrary {
  constructor(private readonly servers: () => Promise<McpServer[]>) {}

  prompts(): Promise<McpEntry[]> {
    return this.entries(async (client) => {
      if (!client.getServerCapabilities()?.prompts) return [];
      const { prompts } = await client.listPrompts({}, listing);
      return prompts.map(({ name, description = "" }) => ({ reference: name, description }));
    });
  }

  resources(): Promise<McpEntry[]> {
    return this.entries(async (client) => {
      if (!client.getServerCapabilities()?.resources) return [];
      const { resources } = await client.listResources({}, listing);
      return resources.map(({ uri, name, description = name }) => ({ reference: uri, description }));
    });
  }

  /** What a message that begins with `/server:prompt` stands for. The user is asked for arguments that it lacks. */
  async expandPrompt(message: string, { user, signal }: Pick<Caller, "user" | "signal">): Promise<Content | undefined> {
    const [, reference = "", text = ""] = /^\/(\S+:\S+)(?:\s+(.*))?$/s.exec(message.trim()) ?? [];
    return this.withServer(reference, async (client, name) => {
      const { prompts } = await client.listPrompts({}, { signal });
      const prompt = prompts.find((it) => it.name === name);
      if (!prompt)
        throw new ToolError(`There is no such prompt. It has: ${prompts.map((it) => it.name).join(", ") || "none"}.`);
      const values = argumentsIn(text, prompt);
      for (const { name: missing, description } of prompt.arguments?.filter(
        (it) => it.required && !(it.name in values),
      ) ?? []) {
        const answer = await user.ask(
          `/${reference} needs ${[missing, description].filter(Boolean).join(": ")}`,
          [],
          signal,
        );
        if (answer === undefined) throw new ToolError(`It needs an argument. Add ${missing}=VALUE.`);
        values[missing] = answer;
      }
      const { messages } = await client.getPrompt({ name, arguments: values }, { signal });
      const request = text && !prompt.arguments?.length ? [{ text, images: [] }] : [];
      return joined([...messages.map(({ content }) => blockContent(content)), ...request]);
    });
  }

  /** Undefined when the reference names no server. */
  readResource(reference: string): Promise<Content | undefined> {
    return this.withServer(reference, async (client, uri) =>
      joined((await client.readResource({ uri })).contents.map(resourceContent)),
    );
  }

  private async withServer<T>(
    reference: string,
    work: (client: Client, name: string) => Promise<T>,
  ): Promise<T | undefined> {
    const server = reference.includes(":")
      ? (await this.servers()).find((it) => reference.startsWith(prefixOf(it)))
      : undefined;
    if (!server) return undefined;
    await server.started;
    try {
      if (!server.client) throw new ToolError(`The server is not available. ${server.error ?? ""}`);
      return await work(server.client, reference.slice(prefixOf(server).length));
    } catch (cause) {
      throw new ToolError(`${reference} could not be read. ${messageOf(cause)}`, { cause });
    }
  }

  private async entries(list: (client: Client) => Promise<McpEntry[]>): Promise<McpEntry[]> {
    const lists = (await this.servers()).map(async (server) => {
      const own = server.client ? await list(server.client).catch(() => []) : [];
      return own.map((entry) => ({ ...entry, reference: prefixOf(server) + entry.reference }));
    });
    return (await Promise.all(lists)).flat();
  }
}
