import { ToolError } from "../base/errors";
import type { Answer } from "../graph/answer";
import type { Progress } from "../graph/refresher";
import { openChannel, type Channel, type ChannelHost } from "./channel";
import type { FromProcess, Request, ToProcess } from "./protocol";

/** The index process ended by itself. The message is the cause. */
export class ProcessEnded extends Error {}

interface Pending {
  resolve(answer: Answer): void;
  reject(error: unknown): void;
  onMessage?(message: string): void;
}

/** One run of the index process. */
export class Connection {
  private readonly channel: Channel;
  private readonly ended: Promise<void>;
  private readonly pending = new Map<number, Pending>();
  private nextId = 1;
  private closing = false;

  constructor(
    private readonly host: ChannelHost,
    private readonly events: {
      progress(root: string, progress?: Progress): void;
      touched(): void;
      crashed(cause: string): void;
    },
  ) {
    this.channel = openChannel(host, (message) => this.receive(message));
    this.ended = this.channel.ended.then((cause) => this.end(cause));
  }

  get pid(): number | undefined {
    return this.channel.pid;
  }

  request(request: Request, signal: AbortSignal, onMessage?: (message: string) => void): Promise<Answer> {
    signal.throwIfAborted();
    const id = this.nextId++;
    const cancel = (): void => {
      this.pending.get(id)?.reject(signal.reason);
      this.send({ type: "cancel", id });
    };
    signal.addEventListener("abort", cancel, { once: true });
    return new Promise<Answer>((resolve, reject) => {
      this.pending.set(id, { resolve, reject, onMessage });
      this.send({ type: "request", id, request });
    }).finally(() => {
      this.pending.delete(id);
      signal.removeEventListener("abort", cancel);
    });
  }

  send(message: ToProcess): void {
    this.channel.send(message);
  }

  async close(): Promise<void> {
    this.closing = true;
    await this.channel.close();
    await this.ended;
  }

  private receive(message: FromProcess): void {
    if (message.type === "progress") return this.events.progress(message.root, message.progress);
    if (message.type === "touched") return this.events.touched();
    const pending = this.pending.get(message.id);
    if (message.type === "answer") pending?.resolve(message.answer);
    else if (message.type === "message") pending?.onMessage?.(message.message);
    else if (pending) {
      if (!message.expected) this.host.log("error", `index process: ${message.stack ?? message.message}`);
      const unexpected = `The index failed: ${message.message}. If it happens again, run clear_index to build it anew.`;
      pending.reject(new ToolError(message.expected ? message.message : unexpected));
    }
  }

  private end(cause: string): void {
    if (!this.closing) this.events.crashed(cause);
    const error = this.closing ? new ToolError("CodeBuddy is closing.") : new ProcessEnded(cause);
    for (const pending of this.pending.values()) pending.reject(error);
  }
}
