import type { Conversation } from "../../agent/chat";
import type { Disposable } from "../../base/events";
import type { ToolProvider } from "../../pipeline/tool-provider";
import type { FeedUpdate } from "../../protocol/chat";
import type { ConversationEvent, TranscriptItem } from "../../protocol/transcript";

const windowSize = 40;
const batchMs = 25;

/** Tells a page about a conversation: its last items at first, then only what changes, a few changes to a message. */
export class TranscriptFeed implements Disposable {
  /** The index of the first item that the page holds. */
  private start = 0;
  private batch: FeedUpdate[] = [];
  private timer?: NodeJS.Timeout;
  private readonly listener: Disposable;

  constructor(
    private readonly conversation: Pick<Conversation, "state" | "items" | "onEvent">,
    private readonly tools: Pick<ToolProvider, "display">,
    private readonly post: (updates: FeedUpdate[]) => void,
  ) {
    this.listener = conversation.onEvent((event) => this.take(event));
    this.snapshot();
  }

  earlier(): void {
    const end = this.start;
    this.start = Math.max(0, end - 2 * windowSize);
    const items = this.conversation.items.slice(this.start, end).map(this.forPage);
    this.batch.push({ type: "earlier", items, hidden: this.start });
    this.flush();
  }

  dispose(): void {
    clearTimeout(this.timer);
    void this.listener.dispose();
  }

  private snapshot(): void {
    const { items, state } = this.conversation;
    // What waits for an answer must be on the page, however much has followed it.
    const waiting = items.findIndex((item) => "status" in item && item.status === "waiting");
    this.start = Math.max(0, Math.min(items.length - windowSize, waiting < 0 ? Infinity : waiting));
    this.batch = [{ type: "snapshot", state, items: items.slice(this.start).map(this.forPage), hidden: this.start }];
    this.flush();
  }

  private take(event: ConversationEvent): void {
    if (event.type === "reset") return this.snapshot();
    if (event.type !== "state" && this.isHidden(event.type === "item" ? event.item.id : event.id)) return;
    const last = this.batch.at(-1);
    if (event.type === "delta" && last?.type === "delta" && last.id === event.id && last.field === event.field) {
      last.text += event.text;
    } else {
      this.batch.push(event.type === "item" ? { type: "item", item: this.forPage(event.item) } : { ...event });
    }
    this.timer ??= setTimeout(() => this.flush(), batchMs);
  }

  /** Always a copy: the conversation appends to its own item, and the deltas that follow would add that text again. */
  private readonly forPage = (item: TranscriptItem): TranscriptItem => {
    return item.kind === "tool" ? { ...item, display: this.tools.display(item.name, item.args) } : { ...item };
  };

  private isHidden(id: string): boolean {
    const index = this.conversation.items.findLastIndex((item) => item.id === id);
    return index >= 0 && index < this.start;
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.post(this.batch.splice(0));
  }
}
