import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import net, { type AddressInfo } from "node:net";
import { pipeline, type Duplex } from "node:stream";
import { connectionProblem, type AddressRule } from "../web/addresses";

function endpointOf(url: URL): string {
  return `${url.hostname}:${url.port || (/^(https|wss):/.test(url.protocol) ? 443 : 80)}`;
}

/**
 * All of the browser's traffic goes through here. Watching requests inside the browser would miss WebSockets and
 * workers, and would let it resolve a name again after the check.
 */
export class CheckingProxy {
  private readonly server = http.createServer({ requestTimeout: 0, maxHeaderSize: 256 * 1024 });
  private readonly sockets = new Set<Duplex>();
  private readonly problems = new Map<string, string>();

  /** Throws if a connection may not be made, although its address is allowed. */
  check?: (url: URL) => Promise<void>;

  constructor(private readonly rule: AddressRule) {
    this.server.on("request", (request, response) => this.forward(request, response).catch(() => response.destroy()));
    this.server.on("connect", (request, client, head) =>
      this.tunnel(request, client, head).catch(() => client.destroy()),
    );
    this.server.on("connection", (socket) => this.track(socket));
  }

  /** Starts listening, and gives the proxy's URL. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Why the last connection for this URL failed. The browser itself only sees that the proxy hung up. */
  problemWith(url: string): string | undefined {
    const parsed = URL.parse(url);
    return parsed ? this.problems.get(endpointOf(parsed)) : undefined;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private track(socket: Duplex): void {
    this.sockets.add(socket);
    socket.on("close", () => this.sockets.delete(socket)).on("error", () => socket.destroy());
  }

  private async connect(url: URL): Promise<net.Socket> {
    const endpoint = endpointOf(url);
    try {
      await this.check?.(url);
      const socket = net.connect({ ...(await this.rule.pin(url.hostname)), port: Number(endpoint.split(":").at(-1)) });
      this.track(socket);
      await once(socket, "connect");
      this.problems.delete(endpoint);
      return socket;
    } catch (error) {
      this.problems.set(endpoint, connectionProblem(url.host, error));
      throw error;
    }
  }

  private async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? "");
    const socket = await this.connect(url);
    const { "proxy-connection": _ours, ...headers } = request.headers;
    const options = { method: request.method, path: url.pathname + url.search, headers, insecureHTTPParser: true };
    // The editor replaces `http.request` with one that opens a connection of its own.
    const upstream = new http.ClientRequest({ ...options, createConnection: () => socket }, (answer) => {
      try {
        response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.rawHeaders).flushHeaders();
        pipeline(answer, response, () => undefined);
      } catch {
        // A status line or header that Node will not send on.
        response.destroy();
      }
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => socket.destroy());
    request.pipe(upstream);
  }

  private async tunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const socket = await this.connect(new URL(`https://${request.url}`));
    client.write("HTTP/1.1 200 Connection established\r\n\r\n");
    socket.write(head);
    pipeline(client, socket, client, () => socket.destroy());
  }
}
