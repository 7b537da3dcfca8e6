import { messageOf, ToolError } from "../../base/errors";
import type { Answer } from "../graph/answer";
import type { Progress } from "../graph/update-scheduler";
import { openChannel, type Channel, type ChannelHost } from "./channel";
import type { Request } from "./protocol";

/** The index process ended by itself. The message is the cause. */
export class ProcessEnded extends Error {}

/** One run of the index process. */
export class Connection {
  private readonly channel: Channel;
  private readonly ended: Promise<void>;
  /** Rejects each request that is still open. */
  private readonly pending = new Set<(error: unknown) => void>();
  private closing = false;

  constructor(
    private readonly host: ChannelHost,
    private readonly events: {
      progress(root: string, progress?: Progress): void;
      touched(): void;
      crashed(cause: string): void;
    },
  ) {
    this.channel = openChannel(host, (event) =>
      event.kind === "progress" ? events.progress(event.root, event.progress) : events.touched(),
    );
    this.ended = this.channel.ended.then((cause) => this.end(cause));
  }

  get pid(): number | undefined {
    return this.channel.pid;
  }

  request(request: Request, signal: AbortSignal, onMessage?: (message: string) => void): Promise<Answer> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    this.pending.add(reject);
    this.channel.answer(request, signal, onMessage).then(resolve, (error: unknown) => {
      if (signal.aborted) reject(signal.reason);
      else if (!this.closing) reject(this.explain(error));
    });
    return promise.finally(() => this.pending.delete(reject));
  }

  filesChanged(root: string, paths: string[]): void {
    this.channel.filesChanged(root, paths);
  }

  async close(): Promise<void> {
    this.closing = true;
    await this.channel.close();
    await this.ended;
  }

  private explain(error: unknown): ToolError {
    if (error instanceof ToolError) return error;
    this.host.log("error", `index process: ${(error as Error).stack ?? messageOf(error)}`);
    return new ToolError(`The index failed: ${messageOf(error)}.`, {
      advice: {
        model: "If it happens again, run clear_index to build it anew.",
        user: "If it happens again, run “CodeBuddy: Rebuild Index”.",
      },
    });
  }

  private end(cause: string): void {
    if (!this.closing) this.events.crashed(cause);
    const error = this.closing ? new ToolError("CodeBuddy is closing.") : new ProcessEnded(cause);
    for (const reject of this.pending) reject(error);
  }
}
