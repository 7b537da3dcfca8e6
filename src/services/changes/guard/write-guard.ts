import { Worker } from "node:worker_threads";
import {
  createMessageConnection,
  PortMessageReader,
  PortMessageWriter,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import { entryScript } from "../../../base/assets";
import type { Author } from "../store/undo-store";
import * as protocol from "./protocol";

export interface GuardListener {
  confirmLoss(files: string[], reason: string): Promise<boolean>;
  onRefused(file: string, reason: string): void;
}

/** The way to the thread that guards the writes of sandboxed commands. */
export class WriteGuard {
  private readonly worker: Worker;
  private readonly connection: MessageConnection;
  private readonly listeners = new Map<string, GuardListener>();
  /** Why the thread has ended, if it has. Its commands' writes fail from then on. */
  failure?: Error;

  constructor(options: protocol.GuardOptions) {
    this.worker = new Worker(entryScript("guard-worker"), { workerData: options, execArgv: ["--no-warnings"] });
    const connection = createMessageConnection(new PortMessageReader(this.worker), new PortMessageWriter(this.worker));
    connection.onRequest(
      protocol.confirmLoss,
      ({ id, files, reason }) => this.listeners.get(id)?.confirmLoss(files, reason) ?? false,
    );
    connection.onNotification(protocol.refused, ({ id, file, reason }) =>
      this.listeners.get(id)?.onRefused(file, reason),
    );
    connection.listen();
    this.connection = connection;
    this.worker.on("error", (error) => {
      this.failure = error;
      connection.dispose();
    });
  }

  async watch(request: protocol.Watch, listener: GuardListener): Promise<void> {
    this.listeners.set(request.id, listener);
    await this.connection.sendRequest(protocol.watch, request);
  }

  async settle(request: protocol.Settle): Promise<void> {
    if (this.listeners.size) await this.connection.sendRequest(protocol.settle, request);
  }

  reassign(id: string, author: Author): Promise<void> {
    return this.connection.sendRequest(protocol.reassign, { id, author });
  }

  async unwatch(id: string): Promise<void> {
    try {
      await this.connection.sendRequest(protocol.unwatch, { id });
    } finally {
      this.listeners.delete(id);
    }
  }

  async dispose(): Promise<void> {
    await Promise.allSettled([...this.listeners.keys()].map((id) => this.unwatch(id)));
    this.connection.dispose();
    await this.worker.terminate();
  }
}
