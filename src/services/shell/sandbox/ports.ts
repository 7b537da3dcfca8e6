import { once } from "node:events";
import { lstatSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "../../../base/async";
import { codeOf } from "../../../base/errors";
import { realPath } from "../../../workspace/paths";

/** A sandbox, as far as its network goes. */
export interface PortHost {
  /** A process inside it, once there is one. */
  insidePid(): number | undefined;
  /** Gives a line to the inner script. */
  order(line: string): void;
}

interface SharedPort {
  owner: PortHost;
  socket: string;
  /** The same number, unless the user has a program there. */
  outside: number;
  servers: net.Server[];
  connections: Set<net.Socket>;
}

/** The relays to the sandbox's proxy. */
const PROXY_PORTS = [3128, 1080];
const POLL_MS = 500;

/**
 * Each Linux sandbox has a network of its own, so that it reaches neither the outside nor the user's local services. The
 * ports that a job opens there are relayed, through a Unix socket, to the user's loopback and to the other sandboxes.
 */
export class SandboxPorts {
  private readonly members = new Set<PortHost>();
  private readonly serving = new Set<PortHost>();
  private readonly shared = new Map<number, SharedPort>();
  /** A relay that was told to stop may listen for a moment longer. */
  private readonly stoppedAt = new Map<number, number>();
  private readonly queue = new Queue();
  private folder?: string;
  private timer?: NodeJS.Timeout;
  private made = 0;

  /** Gives a new sandbox the ports that are open now, and then lets its command start. */
  join(member: PortHost): Promise<void> {
    return this.queue.run(async () => {
      await this.look();
      this.members.add(member);
      for (const [port, { socket }] of this.shared) importInto(member, port, socket);
      member.order("start");
    });
  }

  /** Shares the ports that a sandbox opens, from now on. Those of an ordinary command, such as a test's, stay its own. */
  serve(member: PortHost): void {
    if (!this.members.has(member)) return;
    this.serving.add(member);
    this.timer ??= setInterval(() => void this.refresh(), POLL_MS).unref();
  }

  leave(member: PortHost): void {
    this.members.delete(member);
    this.serving.delete(member);
    for (const [port, { owner }] of this.shared) if (owner === member) this.unshare(port);
    if (this.serving.size === 0) this.timer = void clearInterval(this.timer);
    if (this.members.size > 0 || !this.folder) return;
    rmSync(this.folder, { recursive: true, force: true });
    this.folder = undefined;
  }

  /** Whether a socket is one of the relays, which every sandbox may use. */
  owns(socket: string): boolean {
    return path.dirname(socket) === this.folder;
  }

  refresh(): Promise<void> {
    return this.queue.run(() => this.look());
  }

  /** Each shared port, of one sandbox or of all, with its number on the user's loopback. */
  list(member?: PortHost): { inside: number; outside: number }[] {
    return [...this.shared].flatMap(([inside, { owner, outside }]) =>
      !member || owner === member ? { inside, outside } : [],
    );
  }

  private async look(): Promise<void> {
    for (const member of this.serving) {
      const listening = listenersOf(member.insidePid());
      for (const [port, { owner }] of this.shared) if (owner === member && !listening.has(port)) this.unshare(port);
      for (const [port, address] of listening) {
        const isRelay = PROXY_PORTS.includes(port) || Date.now() - (this.stoppedAt.get(port) ?? 0) < 200;
        if (!isRelay && !this.shared.has(port)) await this.share(member, port, address).catch(() => this.unshare(port));
      }
    }
  }

  private async share(owner: PortHost, port: number, address: string): Promise<void> {
    this.folder ??= realPath(mkdtempSync(path.join(os.tmpdir(), "codebuddy-ports-")));
    const socket = path.join(this.folder, String(++this.made));
    const entry: SharedPort = { owner, socket, outside: port, servers: [], connections: new Set() };
    this.shared.set(port, entry);
    owner.order(`relay ${port} UNIX-LISTEN:${socket},fork,backlog=1024 ${address}:${port}`);
    for (let tries = 0; !isSocket(socket); tries++) {
      if (tries === 200 || !this.members.has(owner)) throw new Error("The relay did not start.");
      await sleep(10);
    }
    const listen = async (host: string, number: number): Promise<number> => {
      const server = net.createServer({ allowHalfOpen: true }, (client) => forward(client, entry)).listen(number, host);
      await once(server.unref(), "listening");
      entry.servers.push(server);
      return (server.address() as net.AddressInfo).port;
    };
    const listenOnBoth = async (number: number): Promise<number> => {
      const bound = await listen("127.0.0.1", number);
      // `localhost` must not lead to another program where it means ::1. A machine may also have no IPv6.
      await listen("::1", bound).catch((error) => {
        if (codeOf(error) !== "EADDRINUSE") return;
        entry.servers.pop()!.close();
        throw error;
      });
      return bound;
    };
    entry.outside = await listenOnBoth(port).catch(() => listenOnBoth(0));
    if (this.shared.get(port) !== entry) return entry.servers.forEach((server) => server.close());
    for (const member of this.members) if (member !== owner) importInto(member, port, socket);
  }

  private unshare(port: number): void {
    const entry = this.shared.get(port);
    if (!entry) return;
    this.shared.delete(port);
    if ([...this.serving].some((member) => member !== entry.owner)) this.stoppedAt.set(port, Date.now());
    for (const member of this.members) member.order(`stop ${port}`);
    for (const server of entry.servers) server.close();
    for (const connection of entry.connections) connection.destroy();
  }
}

function importInto(member: PortHost, port: number, socket: string): void {
  const [options, target] = ["fork,reuseaddr,backlog=1024", `UNIX-CONNECT:${socket}`];
  member.order(`relay ${port} TCP6-LISTEN:${port},bind=[::1],${options} ${target}`);
  const awaited = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  member.order(`relay ${port} TCP4-LISTEN:${port},bind=127.0.0.1,${options} ${target} ${awaited}`);
}

function forward(client: net.Socket, { socket, connections }: SharedPort): void {
  // A sandbox can write to the socket's folder, and a link there must not lead us to another program.
  if (!isSocket(socket)) return void client.destroy();
  const server = net.connect({ path: socket, allowHalfOpen: true });
  const end = (): void => [client, server].forEach((side) => side.destroy());
  connections.add(client);
  client.on("error", end).on("close", () => (connections.delete(client), server.destroy()));
  client.pipe(server.on("error", end)).pipe(client);
}

function isSocket(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false })?.isSocket() ?? false;
}

/** The listening TCP ports in a process's network, each with the address of socat's that reaches it there. */
function listenersOf(pid: number | undefined): Map<number, string> {
  const found = new Map<number, string>();
  for (const [table, address] of [
    ["tcp6", "TCP6:[::1]"],
    ["tcp", "TCP4:127.0.0.1"],
  ] as const) {
    try {
      const rows = pid === undefined ? "" : readFileSync(`/proc/${pid}/net/${table}`, "latin1");
      for (const [, host = "", port = ""] of rows.matchAll(/: (\w+):(\w{4}) \w+:0000 0A /g)) {
        // Java listens on 127.0.0.1 through an IPv6 socket.
        found.set(parseInt(port, 16), host.startsWith("0000000000000000FFFF") ? "TCP4:127.0.0.1" : address);
      }
    } catch {
      // It has ended, or the machine has no IPv6.
    }
  }
  return found;
}
