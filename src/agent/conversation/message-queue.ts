import { randomUUID } from "node:crypto";
import type { QueuedMessage, UserMessage } from "../../protocol/transcript";
import type { TurnEnd } from "../chat";
import type { Journal } from "./journal";

/**
 * The messages that were sent while a turn ran. One goes by itself only while its sender still waits for it. After a
 * stop, a failure or a restart it is held, until the user sends it again or removes it.
 */
export class MessageQueue {
  private readonly senders = new Map<string, (end: TurnEnd) => void>();

  constructor(private readonly journal: Journal) {}

  get list(): QueuedMessage[] {
    return this.journal.metadata.queued.map((entry) =>
      this.senders.has(entry.id) ? entry : { ...entry, steer: false, held: true },
    );
  }

  get next(): QueuedMessage | undefined {
    return this.list.find(({ held }) => !held);
  }

  get nextSteering(): QueuedMessage | undefined {
    return this.list.find(({ steer }) => steer);
  }

  /** Settles with the end of the turn that takes the message, or of the one that leaves it held. */
  add(message: UserMessage, steer: boolean): Promise<TurnEnd> {
    const id = randomUUID();
    const ended = new Promise<TurnEnd>((resolve) => this.senders.set(id, resolve));
    this.store(id, message, steer);
    return ended;
  }

  hold(message: UserMessage): void {
    this.store(randomUUID(), message, false);
  }

  /** For a message that a turn has taken. Its sender waits on for that turn's end. */
  remove(id: string): void {
    this.journal.setMetadata({ queued: this.journal.metadata.queued.filter((entry) => entry.id !== id) });
  }

  withdraw(id: string): void {
    this.remove(id);
    this.settle(id, "stopped");
  }

  turnEnded(end: TurnEnd): void {
    const waiting = new Set(end === "done" ? this.journal.metadata.queued.map(({ id }) => id) : []);
    for (const id of this.senders.keys()) if (!waiting.has(id)) this.settle(id, end);
  }

  private store(id: string, message: UserMessage, steer: boolean): void {
    this.journal.setMetadata({ queued: [...this.journal.metadata.queued, { id, message, steer }] });
  }

  private settle(id: string, end: TurnEnd): void {
    this.senders.get(id)?.(end);
    this.senders.delete(id);
  }
}
