import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { Queue } from "../../base/async";
import { messageOf } from "../../base/errors";
import { Emitter } from "../../base/events";
import { appendJsonLine } from "../../base/json-lines";
import { isLocked } from "../../base/lock";
import { clipMiddle } from "../../base/words";
import type { ConversationEvent, TranscriptItem } from "../../protocol/transcript";
import type { MessageHistory, NewItem, Transcript } from "../loop/turn";
import { formatVersion, type Metadata, type LogRecord } from "./records";
import { ConversationContents, replay } from "./replay";

/** Streamed text reaches the disk this often, so a kill loses no more than this much of it. */
const flushIntervalMs = 250;
/** A tool's card shows this much. The model's own copy of the result is in the history. */
const maxCardCharacters = 8000;
const liveOutputIntervalMs = 250;

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** A conversation's contents, kept in step with its append-only file and with whoever is watching. */
export class Journal {
  private readonly events = new Emitter<ConversationEvent>();
  readonly onEvent = this.events.event;
  private readonly metadataChanged = new Emitter<void>();
  readonly onMetadataChanged = this.metadataChanged.event;
  contents = new ConversationContents();
  updated = Date.now();
  /** Whether this window holds the file's lock. */
  isLockedHere = false;
  /** Whether another window had a turn running when the file was last read. */
  runsElsewhere = false;
  private readonly reads = new Queue();
  private unwritten: LogRecord[] = [];
  private knownSize = 0;
  private timer?: NodeJS.Timeout;
  private hasWarned = false;
  /** The end of each running tool's output that is too long for its card, until it is shown. */
  private readonly overflow = new Map<string, string>();

  constructor(
    readonly file: string,
    private readonly warn: (message: string) => void,
  ) {}

  get metadata(): Metadata {
    return this.contents.metadata;
  }

  get isStored(): boolean {
    return this.knownSize > 0;
  }

  /** Reads the file if it is new to us, or if another window has added to it or has died while it ran a turn. */
  reloadIfChanged(): Promise<void> {
    return this.reads.run(async () => {
      if (sizeOf(this.file) !== this.knownSize || (this.runsElsewhere && !this.isLockedElsewhere()))
        await this.reload();
    });
  }

  /** Hides a turn and all after it. The file is read again, since later records may depend on the hidden ones. */
  async rewind(turnId: string): Promise<void> {
    this.write({ type: "rewind", turnId });
    await this.reads.run(() => this.reload());
  }

  /** Brings back what the last rewind hid. */
  async redo(): Promise<void> {
    this.write({ type: "redo" });
    await this.reads.run(() => this.reload());
  }

  setMetadata(facts: Partial<Metadata>): void {
    this.record({ type: "facts", facts });
    this.metadataChanged.fire();
  }

  history(turnId: string): MessageHistory {
    const messages = (): ConversationContents["messages"] => this.contents.messages;
    return {
      get messages() {
        return messages();
      },
      add: (message) => this.record({ type: "message", turnId, message }),
      mask: (callIds) => this.record({ type: "mask", turnId, callIds }),
      replace: (next) => this.record({ type: "compaction", turnId, messages: next }),
    };
  }

  transcript(turnId: string): Transcript {
    return {
      show: (draft) => {
        const item = { id: randomUUID().slice(-12), turnId, ...draft } as TranscriptItem;
        this.record({ type: "item", item });
        this.events.fire({ type: "item", item });
        return item.id;
      },
      update: (id, change) => this.update(id, change),
      append: (id, field, text) => this.append(id, field, text),
    };
  }

  update(id: string, change: Partial<NewItem>): void {
    this.overflow.delete(id);
    const isCard = this.contents.item(id)?.kind === "tool" && "text" in change && change.text !== undefined;
    this.record({
      type: "update",
      id,
      change: isCard ? { ...change, text: clipMiddle(change.text ?? "", maxCardCharacters) } : change,
    });
    this.announce(id);
  }

  /** Writes what is waiting. What cannot be written, as on a full disk, waits for the next try. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    // An empty conversation leaves no file behind.
    if (!this.unwritten.length || (!this.isStored && !this.contents.items.length && !this.metadata.worktree)) return;
    try {
      const isCurrent = sizeOf(this.file) === this.knownSize;
      if (!sizeOf(this.file)) appendJsonLine(this.file, { type: "header", version: formatVersion });
      for (; this.unwritten[0]; this.unwritten.shift()) appendJsonLine(this.file, this.unwritten[0]);
      if (isCurrent) this.knownSize = sizeOf(this.file);
      this.hasWarned = false;
    } catch (error) {
      this.knownSize = sizeOf(this.file);
      if (!this.hasWarned)
        this.warn(
          `The conversation cannot be saved for now (${messageOf(error)}). Free some space before you close this window.`,
        );
      this.hasWarned = true;
    }
  }

  private isLockedElsewhere(): boolean {
    return !this.isLockedHere && isLocked(this.file);
  }

  private async reload(): Promise<void> {
    this.flush();
    // Asked before and after, since a turn may begin or end in another window while the file is read.
    const wasLocked = this.isLockedElsewhere();
    const stats = statSync(this.file, { throwIfNoEntry: false });
    this.contents = await replay(this.file);
    this.runsElsewhere = Boolean(this.metadata.openTurn) && (wasLocked || this.isLockedElsewhere());
    this.contents.closeUnfinished(this.runsElsewhere);
    this.knownSize = stats?.size ?? 0;
    this.updated = stats?.mtimeMs ?? this.updated;
    this.events.fire({ type: "reset" });
    this.metadataChanged.fire();
  }

  private append(id: string, field: "text" | "reasoning", text: string): void {
    const item = this.contents.item(id);
    const delta = { type: "delta" as const, id, field, text };
    if (item?.kind !== "tool") this.record(delta);
    else if (item.status !== "running") return;
    // Live output is not stored: the result takes its place.
    else if (!this.overflow.has(id) && item.text.length + text.length <= maxCardCharacters) this.contents.apply(delta);
    else return this.showTail(id, item.text, text);
    this.events.fire(delta);
  }

  /** A command may print without end, so past the card's size only its latest output is shown, a few times a second. */
  private showTail(id: string, shown: string, text: string): void {
    const isScheduled = this.overflow.has(id);
    this.overflow.set(
      id,
      ((this.overflow.get(id) ?? shown) + text.slice(-maxCardCharacters)).slice(-maxCardCharacters),
    );
    if (isScheduled) return;
    setTimeout(() => {
      const tail = this.overflow.get(id);
      if (!this.overflow.delete(id)) return;
      this.contents.apply({ type: "update", id, change: { text: tail } });
      this.announce(id);
    }, liveOutputIntervalMs).unref();
  }

  private announce(id: string): void {
    const item = this.contents.item(id);
    if (item) this.events.fire({ type: "item", item });
  }

  private record(record: LogRecord): void {
    this.contents.apply(record);
    this.write(record);
  }

  private write(record: LogRecord): void {
    this.updated = Date.now();
    const last = this.unwritten.at(-1);
    if (record.type === "delta" && last?.type === "delta" && last.id === record.id && last.field === record.field)
      last.text += record.text;
    else this.unwritten.push({ ...record });
    if (record.type === "delta") this.timer ??= setTimeout(() => this.flush(), flushIntervalMs).unref();
    else this.flush();
  }
}
