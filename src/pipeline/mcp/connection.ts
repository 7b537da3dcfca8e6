import { pathToFileURL } from "node:url";
import {
  Client,
  extractWWWAuthenticateParams,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { productVersion } from "../../base/assets";
import { abortable } from "../../base/async";
import { codeOf, messageOf, ToolError } from "../../base/errors";
import { certificateProblem } from "../../base/network";
import type { Host } from "../../host/host";
import { endProcessTree } from "../../services/shell/process-tree";
import { savedSignIn, type Challenge } from "./oauth";
import type { Endpoint } from "./variables";

export class SignInNeeded extends ToolError {}

const stderrKept = 1000;

function statusOf(error: unknown): unknown {
  const { status, code, data } = Object(error) as { status?: unknown; code?: unknown; data?: { status?: unknown } };
  return status ?? data?.status ?? code;
}

/** The link to one server. */
export class McpConnection {
  /** What the server's latest 401 said about signing in. */
  challenge: Challenge = {};
  private transport?: Transport;
  private stderr = "";

  constructor(
    private readonly endpoint: Endpoint,
    private readonly host: Pick<Host, "secrets" | "folders">,
  ) {}

  /** The end of what a local server printed, as a sentence to add to an error. */
  get lastWords(): string {
    return this.stderr.trim() ? ` It printed: ${this.stderr.trim()}` : "";
  }

  async open(signal: AbortSignal): Promise<Client> {
    const { endpoint } = this;
    try {
      return await this.connect(endpoint.kind, "legacy", signal).catch(async (error: unknown) => {
        signal.throwIfAborted();
        await this.close();
        // Nearly all servers take the `initialize` handshake; the few that refuse it are asked the newer way.
        if (/protocol version|method not found/i.test(messageOf(error)))
          return this.connect(endpoint.kind, "auto", signal);
        if (endpoint.kind === "http" && [400, 404, 405].includes(Number(statusOf(error))))
          return this.connect("sse", "legacy", signal);
        throw error;
      });
    } catch (error) {
      if (error instanceof UnauthorizedError || statusOf(error) === 401)
        throw new SignInNeeded("It wants you to sign in.", { cause: error });
      if (endpoint.kind === "stdio" && codeOf(error) === "ENOENT") {
        throw new ToolError(`${endpoint.command} was not found. Install it, or correct "command" and "cwd".`, {
          cause: error,
        });
      }
      const untrusted = endpoint.kind !== "stdio" && certificateProblem(endpoint.url.origin, error);
      throw untrusted ? new ToolError(untrusted, { cause: error }) : error;
    }
  }

  async close(): Promise<void> {
    const { transport } = this;
    this.transport = undefined;
    // A server is often started through npx or uvx, and ending only that would leave the server itself running.
    if (transport instanceof StdioClientTransport && transport.pid) await endProcessTree(transport.pid);
    await transport?.close().catch(() => undefined);
  }

  private async connect(kind: Endpoint["kind"], mode: "legacy" | "auto", signal: AbortSignal): Promise<Client> {
    const transport = await this.createTransport(kind);
    signal.throwIfAborted();
    this.transport = transport;
    const client = new Client(
      { name: "codebuddy", version: productVersion() },
      { versionNegotiation: { mode }, capabilities: { roots: {}, elicitation: { form: { applyDefaults: true } } } },
    );
    const roots = this.host.folders.map(({ name, path }) => ({ name, uri: pathToFileURL(path).href }));
    client.setRequestHandler("roots/list", () => ({ roots }));
    await abortable(client.connect(transport), signal);
    return client;
  }

  private async createTransport(kind: Endpoint["kind"]): Promise<Transport> {
    const { endpoint } = this;
    if (endpoint.kind === "stdio") {
      const transport = new StdioClientTransport({ ...endpoint, stderr: "pipe" });
      transport.stderr?.on(
        "data",
        (chunk: Buffer) => (this.stderr = (this.stderr + chunk.toString()).slice(-stderrKept)),
      );
      return transport;
    }
    const options = {
      requestInit: { headers: endpoint.headers },
      authProvider: await savedSignIn(endpoint, this.host.secrets),
      fetch: async (url: string | URL, init?: RequestInit) => {
        const response = await fetch(url, init);
        if (response.status === 401 && response.headers.has("www-authenticate"))
          this.challenge = extractWWWAuthenticateParams(response);
        return response;
      },
    };
    return kind === "sse"
      ? new SSEClientTransport(endpoint.url, options)
      : new StreamableHTTPClientTransport(endpoint.url, options);
  }
}
