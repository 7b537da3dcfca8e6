import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { Answer } from "../graph/answer";
import type { Host } from "../../host/host";
import { Connection, ProcessEnded } from "./connection";
import type { IndexProgress } from "./contract";
import { Crashes } from "./crashes";
import type { Request } from "./protocol";

/** Starts the index process when it is needed, and again after a crash, but not without end. */
export class Supervisor {
  private readonly progressed = new Emitter<IndexProgress>();
  readonly onProgress = this.progressed.event;
  private readonly touched = new Emitter<void>();
  readonly onTouched = this.touched.event;
  private readonly crashed = new Emitter<string>();
  readonly onCrash = this.crashed.event;
  private connection: Connection | undefined;
  private readonly crashes = new Crashes();
  private closed = false;

  constructor(private readonly host: Host) {}

  get pid(): number | undefined {
    return this.connection?.pid;
  }

  get lastCrash(): string | undefined {
    return this.crashes.last;
  }

  /** Why the process is not being started, if it is not. */
  get unavailable(): ToolError | undefined {
    const { excess } = this.crashes;
    const advice = {
      model: "Use ripgrep_search meanwhile; index_codebase tries again.",
      user: "“CodeBuddy: Update Index” tries again.",
    };
    return excess ? new ToolError(excess, { advice }) : undefined;
  }

  forgiveCrashes(): void {
    this.crashes.forgive();
  }

  async request(request: Request, signal: AbortSignal, onMessage?: (message: string) => void): Promise<Answer> {
    // A process that was already running may have died of something else just before this request.
    for (let mayRetry = this.connection !== undefined; ; mayRetry = false) {
      try {
        return await this.connect().request(request, signal, onMessage);
      } catch (cause) {
        if (!(cause instanceof ProcessEnded)) throw cause;
        if (mayRetry) continue;
        const advice = { model: "Try again, or use ripgrep_search meanwhile.", user: "Try again." };
        throw this.unavailable ?? new ToolError(`The index process stopped (${cause.message}).`, { cause, advice });
      }
    }
  }

  /** Dropped if no process is running: a new one looks at every file anyway. */
  filesChanged(root: string, paths: string[]): void {
    this.connection?.filesChanged(root, paths);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.connection?.close();
  }

  private connect(): Connection {
    if (this.closed) throw new ToolError("CodeBuddy is closing.");
    if (this.connection) return this.connection;
    if (this.unavailable) throw this.unavailable;
    return (this.connection = new Connection(this.host, {
      progress: (root, progress) => this.progressed.fire({ root, progress }),
      touched: () => this.touched.fire(),
      crashed: (cause) => {
        this.connection = undefined;
        this.crashes.note(cause);
        this.host.log("error", `The index process stopped (${cause}).`);
        this.crashed.fire(cause);
      },
    }));
  }
}
