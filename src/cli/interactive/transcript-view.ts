import { Container, Markdown, Text } from "@earendil-works/pi-tui";
import { splitLines } from "../../base/lines";
import { shorten } from "../../base/words";
import type { ConversationEvent, TranscriptItem } from "../../protocol/transcript";
import type { Session } from "../slash-commands";
import { printable } from "../terminal-user";
import { receiptLine, usageLine } from "../turn-printer";
import { bold, dim, green, markdownTheme, red, yellow } from "./theme";

const liveLines = 5;
const fixes = {
  "set-key": " Set the provider's key in the environment.",
  "set-address": " Check --base-url, and that the server is running.",
  "pick-model": " Choose one with /model.",
  retry: " /retry goes on.",
};

export function colouredDiff(diff: string): string {
  return printable(diff.trimEnd()).replace(/^[-+@].*/gm, (line) =>
    (/^(\+\+\+|---|@@)/.test(line) ? dim : line[0] === "+" ? green : red)(line),
  );
}

/** A conversation's rows, and between them what the terminal itself has to say. */
export class TranscriptView extends Container {
  private readonly rows = new Map<string, Text | Markdown>();

  constructor(private readonly session: Session) {
    super();
  }

  /** `text` must be `printable` already. */
  say(text: string): void {
    this.addChild(new Text(text, 0, 0));
  }

  follow(event: ConversationEvent): void {
    const { items } = this.session.conversation;
    if (event.type === "reset") {
      this.clear();
      this.rows.clear();
      for (const item of items) this.show(item);
    }
    const item =
      event.type === "item" ? event.item : event.type === "delta" && items.findLast(({ id }) => id === event.id);
    if (item) this.show(item);
  }

  private show(item: TranscriptItem): void {
    const isProse = item.kind === "assistant" || item.kind === "plan";
    const row =
      this.rows.get(item.id) ??
      (isProse ? new Markdown("", 0, 0, markdownTheme) : new Text("", item.parentId ? 2 : 0, 0));
    if (!this.rows.has(item.id)) this.addChild(row);
    this.rows.set(item.id, row);
    row.setText(this.textOf(item));
  }

  private textOf(item: TranscriptItem): string {
    switch (item.kind) {
      case "user":
        return `\n${bold(`> ${printable(item.message.text)}`)}`;
      case "assistant":
      case "plan":
        return item.parentId ? "" : printable(item.text);
      case "tool": {
        const { label, subject } = this.session.core.tools.display(item.name, item.args);
        const title = printable(
          `${item.parentId ? `${item.agent}: ` : ""}${label} ${shorten(subject.replace(/\s+/g, " "), 200)}`,
        );
        if (item.status === "ok" || item.status === "cached") return `${green("✓")} ${title}`;
        const lines = splitLines(printable((item.problem ?? item.text).slice(-4000)).trim())
          .filter(Boolean)
          .slice(-liveLines);
        const mark = item.status === "running" ? yellow("•") : red("✗");
        return [`${mark} ${title}`, ...lines.map((line) => dim(`  ${shorten(line, 300)}`))].join("\n");
      }
      case "notice":
        return { info: dim, warn: yellow, error: red }[item.level](
          printable(item.text) + (item.fix ? fixes[item.fix] : ""),
        );
      case "receipt":
        return printable(receiptLine(item));
      case "usage":
        return dim(usageLine(item.usage));
      default:
        return "";
    }
  }
}
