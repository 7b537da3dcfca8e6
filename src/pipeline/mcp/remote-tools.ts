import type { Client, Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import { Queue } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { shorten } from "../../base/words";
import type { Caller } from "../../host/caller";
import type { CallContext, ToolOutput } from "../../tools/tool";
import { asArguments, normalized, type Arguments } from "../arguments";
import type { BoundTool, JsonSchema } from "../bound-tool";
import { toolOutput } from "./content";
import { elicit } from "./elicitation";
import { mcpGroup, mcpToolName } from "./names";

const maxDescriptionLength = 1000;
/** The SDK's own limit cannot wait for the user, so it is put out of reach. */
const longestTimer = 2 ** 31 - 1;
const anyObject = z.record(z.string(), z.unknown());

/** A connected server's tools. Whatever a tool says of itself, its effect is `act`. */
export class RemoteTools {
  /** The calls under way, the latest last. A server's question goes to the user of the latest. */
  private readonly running: { caller: Caller; timer: NodeJS.Timeout }[] = [];
  private readonly questions = new Queue();
  private openQuestions = 0;

  constructor(
    private readonly server: string,
    private readonly client: Client,
    private readonly timeoutMs: () => number,
  ) {
    client.setRequestHandler("elicitation/create", async ({ params }) => {
      const caller = this.running.at(-1)?.caller;
      if (!caller || !("requestedSchema" in params)) return { action: "cancel" };
      this.openQuestions++;
      try {
        return await this.questions.run(() => elicit(server, params, caller));
      } finally {
        this.openQuestions--;
        for (const { timer } of this.running) timer.refresh();
      }
    });
  }

  async list(): Promise<BoundTool[]> {
    if (!this.client.getServerCapabilities()?.tools) return [];
    const { tools } = await this.client.listTools();
    return [...new Map(tools.map((tool) => [tool.name, tool])).values()].map((tool) => this.bind(tool));
  }

  private bind(tool: Tool): BoundTool {
    const { server } = this;
    const name = mcpToolName(server, tool.name);
    return {
      name,
      group: mcpGroup(server),
      mcp: { server, tool: tool.name },
      description: shorten(tool.description || tool.name, maxDescriptionLength),
      display: {
        icon: "plug",
        label: `${server}: ${tool.title ?? tool.name}`,
        subject: (args) => Object.values(args).find((value) => typeof value === "string"),
      },
      effect: "act",
      effectOf: () => "act",
      schema: () => tool.inputSchema as JsonSchema,
      normalize: (args) => normalized(anyObject, args),
      parse: (args) => asArguments(name, args),
      paths: () => [],
      access: async () => [],
      run: (args, context) => this.call(tool, args, context),
    };
  }

  /** The time limit is on silence: progress, and a question to the user, start it again. */
  private async call(tool: Tool, args: Arguments, { caller, signal, emit }: CallContext): Promise<ToolOutput> {
    const silence = new AbortController();
    const timer = setTimeout(() => this.openQuestions || silence.abort(), this.timeoutMs());
    const call = { caller, timer };
    this.running.push(call);
    try {
      const result = await this.client.callTool(
        { name: tool.name, arguments: args },
        {
          signal: AbortSignal.any([signal, silence.signal]),
          timeout: longestTimer,
          onprogress: ({ progress, total, message }) => {
            timer.refresh();
            emit(`${message ?? [progress, total].filter((it) => it !== undefined).join(" of ")}\n`);
          },
        },
      );
      return toolOutput(result);
    } catch (cause) {
      const why = silence.signal.aborted
        ? `it gave neither an answer nor progress for ${this.timeoutMs() / 1000} s (codebuddy.mcp.callTimeout).`
        : shorten(messageOf(cause), 1000);
      throw new ToolError(`The call to the MCP server ${this.server} failed: ${why}`, { cause });
    } finally {
      clearTimeout(timer);
      this.running.splice(this.running.indexOf(call), 1);
    }
  }
}
