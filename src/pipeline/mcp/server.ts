import type { Client } from "@modelcontextprotocol/client";
import { abortable, Queue } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import type { Host } from "../../host/host";
import type { Gate } from "../../permissions/gate";
import type { McpServerStatus } from "../../protocol/mcp";
import type { BoundTool } from "../bound-tool";
import { mcpCallTimeout, mcpConnectTimeout } from "../settings";
import type { ServerConfig } from "./config";
import type { McpConnection } from "./connection";
import { mcpGroup } from "./names";
import { resolveEndpoint } from "./variables";

/** One configured server through its life: consent, start, use, exit. */
export class McpServer {
  state: McpServerStatus["state"] = "stopped";
  error?: string;
  tools: BoundTool[] = [];
  /** Present while the server is ready. */
  client?: Client;
  /** Settles when the latest start has succeeded or failed. */
  started: Promise<void> = Promise.resolve();
  readonly group: string;
  private life = new AbortController();
  private connection?: McpConnection;
  private signingIn?: { url?: string };

  constructor(
    readonly config: ServerConfig,
    private readonly host: Host,
    private readonly gate: Gate,
    private readonly onChange: () => void,
  ) {
    this.group = mcpGroup(config.name);
  }

  get status(): McpServerStatus {
    const { name, where: source, server } = this.config;
    const target = "url" in server ? server.url : [server.command, ...server.args].join(" ");
    const tools = this.tools.map((tool) => ({ name: tool.name, description: tool.description }));
    return { name, source, target, state: this.state, error: this.error, tools, signInUrl: this.signingIn?.url };
  }

  start(): Promise<void> {
    const stopped = this.stop();
    const { signal } = (this.life = new AbortController());
    this.set("connecting");
    return (this.started = stopped
      .then(() => this.connect(signal))
      .catch((error: unknown) => {
        if (!signal.aborted) this.fail(messageOf(error));
      }));
  }

  async stop(): Promise<void> {
    this.life.abort();
    this.set("stopped");
    await this.connection?.close();
  }

  /** A second call opens the same page again, so that the sign-in can be finished in either tab. */
  async signIn(): Promise<void> {
    const { editor } = this.host;
    if (!editor)
      throw new ToolError("Signing in to an MCP server needs the editor. Here, give a token in its headers.");
    const open = (url: string): Promise<void> => editor.openUrl(url, "external");
    if (this.signingIn) return this.signingIn.url ? open(this.signingIn.url) : undefined;
    const attempt: { url?: string } = (this.signingIn = {});
    const { signal } = this.life;
    const begin = (url: string): Promise<void> => {
      attempt.url = url;
      this.onChange();
      return open(url);
    };
    try {
      const endpoint = (await this.isConfirmed()) && (await resolveEndpoint(this.config, this.host));
      if (!endpoint || endpoint.kind === "stdio")
        throw new ToolError("Only a confirmed remote server can be signed in to.");
      const { signIn } = await import("./oauth");
      const challenge = this.connection?.challenge ?? {};
      await signIn(endpoint, challenge, this.host.secrets, begin, signal);
    } catch (cause) {
      if (signal.aborted) return;
      throw new ToolError(`${this.config.name} is not signed in. ${messageOf(cause)}`, { cause });
    } finally {
      this.signingIn = undefined;
      this.onChange();
    }
    await this.start();
  }

  private async isConfirmed(askAnew = false): Promise<boolean> {
    const { name, source, where, server, inputs } = this.config;
    if (source === "settings") return true;
    const subject = `the MCP server "${name}" in ${where}`;
    const content = JSON.stringify({ ...server, ...(inputs.length ? { inputs } : {}) }, null, 2);
    if (this.host.isTrusted() && this.gate.isConfirmed(subject, content)) return true;
    // The question may stay unanswered for good.
    this.set("unconfirmed", "It is not started until it is confirmed.");
    return this.gate.confirmContent(subject, content, askAnew);
  }

  private async connect(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (!(await abortable(this.isConfirmed(true), signal))) return;
    if (this.state !== "connecting") this.set("connecting");
    const endpoint = await abortable(resolveEndpoint(this.config, this.host), signal);
    const [{ McpConnection, SignInNeeded }, { RemoteTools }] = await Promise.all([
      import("./connection"),
      import("./remote-tools"),
    ]);
    const { settings } = this.host;
    const connection = (this.connection = new McpConnection(endpoint, this.host));
    const timeoutMs = settings.get(mcpConnectTimeout);
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]);
    try {
      const client = await connection.open(deadline);
      const remote = new RemoteTools(this.config.name, client, () => settings.get(mcpCallTimeout));
      // A server may add tools as soon as it has seen what we can do, and so before the first listing has ended.
      const listings = new Queue();
      const update = (): Promise<void> =>
        listings.run(async () => {
          const tools = await remote.list();
          if (!signal.aborted && client.transport) this.set("ready", undefined, tools, client);
        });
      client.setNotificationHandler("notifications/tools/list_changed", update);
      await abortable(update(), deadline);
      client.onclose = () => void (signal.aborted || this.fail(`It exited.${connection.lastWords}`));
    } catch (error) {
      const cause = deadline.aborted
        ? `It did not answer within ${timeoutMs / 1000} s (codebuddy.mcp.connectTimeout).`
        : messageOf(error);
      await connection.close();
      signal.throwIfAborted();
      if (error instanceof SignInNeeded) return this.set("signed_out", error.message);
      throw new ToolError(cause + connection.lastWords, { cause: error });
    }
  }

  private fail(error: string): void {
    this.set("failed", error);
    this.host.notify("warn", `The MCP server ${this.config.name} is not available. ${error}`);
  }

  private set(state: McpServerStatus["state"], error?: string, tools: BoundTool[] = [], client?: Client): void {
    Object.assign(this, { state, error, tools, client });
    this.onChange();
  }
}
