import { once } from "node:events";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** A connection to one Node process's inspector. */
export class Inspector {
  private readonly waiting = new Map<number, PromiseWithResolvers<never>>();
  private readonly listeners = new Map<string, (params: never) => unknown>();
  private lastId = 0;
  readonly closed: Promise<unknown>;

  private constructor(private readonly socket: WebSocket) {
    socket.addEventListener("message", ({ data }) => {
      const { id, method, params, result, error } = JSON.parse(String(data));
      if (method) return void Promise.resolve(this.listeners.get(method)?.(params as never)).catch(() => undefined);
      if (error) this.waiting.get(id)?.reject(new Error(error.message));
      else this.waiting.get(id)?.resolve(result as never);
      this.waiting.delete(id);
    });
    this.closed = once(socket, "close").then(() => {
      for (const answer of this.waiting.values()) answer.reject(new Error("The program has ended."));
    });
  }

  static async connect(url: string): Promise<Inspector> {
    const socket = new WebSocket(url);
    await new Promise((opened, failed) => Object.assign(socket, { onopen: opened, onerror: failed }));
    return new Inspector(socket);
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]["paramsType"]
  ): Promise<Commands[Method]["returnType"]> {
    return this.sendAny(method, params);
  }

  /** For Node's own methods, which the browser's protocol lacks. */
  sendAny(method: string, params?: unknown): Promise<never> {
    if (this.socket.readyState !== WebSocket.OPEN) return Promise.reject(new Error("The program has ended."));
    const answer = Promise.withResolvers<never>();
    this.waiting.set(++this.lastId, answer);
    this.socket.send(JSON.stringify({ id: this.lastId, method, params }));
    return answer.promise;
  }

  on<Name extends keyof Events>(name: Name, listener: (params: Events[Name][0]) => unknown): void;
  on(name: "NodeRuntime.waitingForDisconnect", listener: () => unknown): void;
  on(name: string, listener: (params: never) => unknown): void {
    this.listeners.set(name, listener);
  }

  close(): void {
    this.socket.close();
  }
}
