import { ToolError } from "../../base/errors";
import { readJsonLines } from "../../base/json-lines";
import { count, some } from "../../base/words";
import type { TranscriptItem } from "../../protocol/transcript";
import { withMasked, type Message } from "../messages";
import { formatVersion, record, type Metadata, type LogRecord } from "./records";

export const interrupted = {
  kind: "notice",
  level: "warn",
  text: "This turn was interrupted: CodeBuddy was closed or restarted before it finished.",
  fix: "retry",
} as const;

export const runningElsewhere = {
  kind: "notice",
  level: "info",
  text: "This turn is running in another window. Answer it or stop it there.",
} as const;

/** What a conversation's records add up to. */
export class ConversationContents {
  readonly items: TranscriptItem[] = [];
  messages: Message[] = [];
  readonly metadata: Metadata = {
    ...{ title: "", planMode: false, tasks: [], queued: [], capBase: 0 },
    usage: { inputTokens: 0, outputTokens: 0, cachedTokens: 0 },
  };
  /** Whether the last thing that happened was a rewind. */
  canRedo = false;
  /** The turn in which the model was last given a message of the user's. */
  lastPromptedTurn?: string;
  private readonly positions = new Map<string, number>();

  item(id: string): TranscriptItem | undefined {
    return this.items[this.positions.get(id) ?? -1];
  }

  /** Items are replaced and never changed in place, so whoever holds one can compare it with the next. */
  apply(record: LogRecord): void {
    switch (record.type) {
      case "facts":
        return void Object.assign(this.metadata, record.facts);
      case "item":
        return void this.positions.set(record.item.id, this.items.push(record.item) - 1);
      case "update":
        return this.change(record.id, record.change);
      case "delta": {
        const before = (this.item(record.id) as Record<string, unknown> | undefined)?.[record.field];
        return this.change(record.id, { [record.field]: `${before ?? ""}${record.text}` });
      }
      case "message":
        this.canRedo = false;
        if (record.message.role === "user") this.lastPromptedTurn = record.turnId;
        return void this.messages.push(record.message);
      case "mask":
        return void (this.messages = withMasked(this.messages, record.callIds));
      case "compaction":
        return void (this.messages = [...record.messages]);
      default:
    }
  }

  /**
   * What was under way when its process ended is over now, though a plan can still be approved. A turn without an end
   * gets a notice that says why, which is not stored.
   */
  closeUnfinished(runsElsewhere: boolean): void {
    const { openTurn: turnId } = this.metadata;
    for (const item of this.items) {
      if (runsElsewhere && item.turnId === turnId) continue;
      if (item.kind === "assistant" && item.streaming) this.change(item.id, { streaming: false });
      const isOpen =
        "status" in item && (item.status === "running" || item.status === "waiting") && item.kind !== "plan";
      if (isOpen) this.change(item.id, { status: "cancelled" });
    }
    if (!turnId || !this.items.some((item) => item.turnId === turnId)) return;
    const notice = runsElsewhere ? runningElsewhere : interrupted;
    this.apply({ type: "item", item: { id: "open-turn", turnId, ...notice } });
  }

  /** The notice is not stored. It is added each time that the file is read. */
  noteDamage(file: string, lines: number[]): void {
    const which = `${lines.length === 1 ? "line" : "lines"} ${some(lines.map(String), 5)}`;
    const text = `${count(lines.length, "record")} of this conversation cannot be read (${which} of ${file}), so something may be missing, for the model too.`;
    const turnId = this.items.at(-1)?.turnId ?? "damage";
    this.apply({ type: "item", item: { id: "damage", turnId, kind: "notice", level: "error", text } });
  }

  private change(id: string, change: object): void {
    const position = this.positions.get(id);
    if (position !== undefined) this.items[position] = { ...this.items[position], ...change } as TranscriptItem;
  }
}

function turnOf(record: LogRecord): string | undefined {
  return record.type === "item" ? record.item.turnId : "turnId" in record ? record.turnId : undefined;
}

/** Reads a conversation's file. A line that is damaged or of an unknown kind spoils nothing but itself. */
export async function readRecords(
  file: string,
): Promise<{ shown: LogRecord[]; facts: LogRecord[]; canRedo: boolean; damaged: number[] }> {
  const [shown, facts]: [LogRecord[], LogRecord[]] = [[], []];
  let hidden: LogRecord[][] = [];
  const { records, damaged } = await readJsonLines(file);
  for (const { line, value } of records) {
    const { data } = record.safeParse(value);
    if (!data) {
      damaged.push(line);
      continue;
    }
    if (data.type === "header" && data.version > formatVersion) {
      throw new ToolError("This conversation was stored by a newer CodeBuddy. Update CodeBuddy to open it.");
    }
    if (data.type === "message") hidden = [];
    if (data.type === "facts") {
      // The checklist and the context's size follow from the turns, so they go back with them. The rest is kept.
      const { tasks, context, ...lasting } = data.facts;
      facts.push({ type: "facts", facts: lasting });
      if (tasks) shown.push({ type: "facts", facts: { tasks } });
      if (context) shown.push({ type: "facts", facts: { context } });
    } else if (data.type === "redo") for (const back of hidden.pop() ?? []) shown.push(back);
    else if (data.type !== "rewind") shown.push(data);
    else {
      const start = shown.findIndex((earlier) => turnOf(earlier) === data.turnId);
      if (start >= 0) hidden.push(shown.splice(start));
    }
  }
  return { shown, facts, canRedo: hidden.length > 0, damaged };
}

export async function replay(file: string): Promise<ConversationContents> {
  const { shown, facts, canRedo, damaged } = await readRecords(file);
  const contents = new ConversationContents();
  for (const one of [...facts, ...shown]) contents.apply(one);
  contents.canRedo = canRedo;
  if (damaged.length)
    contents.noteDamage(
      file,
      damaged.sort((a, b) => a - b),
    );
  return contents;
}
