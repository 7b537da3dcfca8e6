import { abortable, Queue } from "../../base/async";
import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { HealthCheck } from "../../base/health";
import { count, shorten } from "../../base/words";
import type { Host } from "../../host/host";
import type { Gate } from "../../permissions/gate";
import type { McpStatus } from "../../protocol/mcp";
import type { Workspace } from "../../workspace/workspace";
import type { BoundTool } from "../bound-tool";
import type { McpTools } from "../mcp-append";
import { readMcpConfig } from "./config";
import { McpLibrary } from "./library";
import { McpServer } from "./server";

const maxInstructionsLength = 4000;

/** All configured MCP servers. Each starts by itself, so a silent one holds up nothing else. */
export class McpServers implements McpTools {
  private readonly changed = new Emitter<McpStatus>();
  readonly onDidChange = this.changed.event;
  readonly library = new McpLibrary(async () => {
    if (this.state === "unread") await this.reload();
    return this.servers;
  });
  private servers: McpServer[] = [];
  private problems: string[] = [];
  private readonly reloads = new Queue();
  private state: "unread" | "read" | "disposed" = "unread";

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly gate: Gate,
  ) {}

  get status(): McpStatus {
    return { servers: this.servers.map((server) => server.status), problems: this.problems };
  }

  /** Reads the configuration, starts what is new or changed, and stops what is gone. It does not wait for any server. */
  reload(): Promise<void> {
    return this.reloads.run(async () => {
      const { configs, problems } = await readMcpConfig(this.host, this.workspace);
      if (this.state === "disposed") return;
      this.state = "read";
      for (const problem of problems) if (!this.problems.includes(problem)) this.host.notify("warn", problem);
      this.problems = problems;
      const before = this.servers;
      this.servers = configs.map(
        (config) =>
          before.find((server) => JSON.stringify(server.config) === JSON.stringify(config)) ??
          new McpServer(config, this.host, this.gate, () => this.announce()),
      );
      await Promise.all(before.filter((server) => !this.servers.includes(server)).map((server) => server.stop()));
      for (const server of this.servers) if (!before.includes(server)) void server.start();
      this.announce();
    });
  }

  async restart(name: string): Promise<void> {
    await this.reload();
    await this.named(name).start();
  }

  signIn(name: string): Promise<void> {
    return this.named(name).signIn();
  }

  instructions(names: string[]): string[] {
    return this.servers.flatMap(({ config: { name }, client }) => {
      const text = names.includes(name) && client?.getInstructions()?.trim();
      return text ? `The server ${name} says of its tools:\n${shorten(text, maxInstructionsLength)}` : [];
    });
  }

  groups(): string[] {
    return this.servers.filter(({ state }) => state === "ready" || state === "connecting").map(({ group }) => group);
  }

  tools(): BoundTool[] {
    return this.servers.flatMap(({ tools }) => tools);
  }

  async waitFor(names: string[], signal: AbortSignal): Promise<string[]> {
    if (this.state === "unread" && names.some((name) => name.startsWith("mcp_"))) await this.reload();
    const wanted = this.servers.filter(({ group, config }) =>
      names.some((name) => name === group || name === config.name || name.startsWith(`${group}__`)),
    );
    await abortable(Promise.all(wanted.map(({ started }) => started)), signal);
    return wanted.flatMap(({ state, group, error }) =>
      state === "ready" ? [] : [`${group} is not available. ${error ?? ""}`.trim()],
    );
  }

  /** Starts all servers, and waits until each is ready or has failed. */
  async startAll(): Promise<void> {
    await this.reload();
    await Promise.all(this.servers.map(({ started }) => started));
  }

  async checkHealth(): Promise<HealthCheck[]> {
    await this.startAll();
    const fix = "Correct its configuration; confirm a workspace's server with --trust-workspace.";
    return [
      ...this.problems.map((detail, index): HealthCheck => ({
        name: `MCP configuration ${index + 1}`,
        status: "broken",
        detail,
      })),
      ...this.servers.map(({ config, state, error, tools }): HealthCheck => ({
        name: `MCP server ${config.name}`,
        status: state === "ready" ? "ok" : state === "failed" ? "broken" : "missing",
        detail: error ?? count(tools.length, "tool"),
        fix,
      })),
    ];
  }

  async dispose(): Promise<void> {
    this.state = "disposed";
    await Promise.all(this.servers.map((server) => server.stop()));
  }

  private named(name: string): McpServer {
    const server = this.servers.find(({ config }) => config.name === name);
    if (!server) throw new ToolError(`No MCP server is called ${name}.`);
    return server;
  }

  private announce(): void {
    this.gate.knowTools(this.tools().flatMap(({ name, mcp }) => [name, mcp?.tool ?? name]));
    this.changed.fire(this.status);
  }
}
