import { Container, matchesKey, SelectList, Text } from "@earendil-works/pi-tui";
import { abortable, Queue } from "../../base/async";
import type { UserChannel } from "../../host/caller";
import { printable } from "../terminal-user";
import { bold, dim, editorTheme } from "./theme";
import { colouredDiff } from "./transcript-view";

/** An option's place in the list, or what the user typed in place of choosing. */
type Reply = { chosen: number; words?: undefined } | { chosen?: undefined; words: string };

/** An Enter that comes sooner than this was pressed before the question could be read. */
const readingMs = 400;

/** One question at a time, above the message box. The box keeps the focus, so nothing that is typed there can choose. */
export class QuestionPanel extends Container {
  private readonly queue = new Queue();
  private open?: { list: SelectList; since: number; reply(reply: Reply): void };

  constructor(
    private readonly changed: () => void,
    private readonly say: (text: string) => void,
  ) {
    super();
  }

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  ask(question: string, options: string[], hint: string, signal: AbortSignal): Promise<Reply> {
    return this.queue.run(async () => {
      signal.throwIfAborted();
      const { promise, resolve } = Promise.withResolvers<Reply>();
      const list = new SelectList(
        options.map((label, at) => ({ value: `${at}`, label: printable(label) })),
        10,
        editorTheme.selectList,
        { maxPrimaryColumnWidth: 200 },
      );
      list.onSelect = ({ value }) => resolve({ chosen: Number(value) });
      this.open = { list, since: Date.now(), reply: resolve };
      for (const part of [
        new Text(`\n${bold(printable(question))}`, 0, 0),
        ...(options.length ? [list] : []),
        new Text(dim(hint), 0, 0),
      ])
        this.addChild(part);
      this.changed();
      try {
        return await abortable(promise, signal);
      } finally {
        this.open = undefined;
        this.clear();
        this.changed();
      }
    });
  }

  /** For keys that are pressed while the message box is empty. Says whether it took the key. */
  takeKey(key: string): boolean {
    const { open } = this;
    if (!open || !(["up", "down", "enter"] as const).some((name) => matchesKey(key, name))) return false;
    if (!matchesKey(key, "enter") || Date.now() - open.since >= readingMs) open.list.handleInput(key);
    this.changed();
    return true;
  }

  takeWords(words: string): void {
    this.open?.reply({ words });
  }

  async confirm(question: string, signal: AbortSignal): Promise<boolean> {
    return (await this.ask(question, ["Yes", "No"], "Enter chooses.", signal)).chosen === 0;
  }

  readonly user: UserChannel = {
    approve: async ({ title, subject, reason, always }, signal) => {
      const options = ["Yes", ...(always ? [`Always allow ${always}`] : []), "No"];
      const { chosen, words } = await this.ask(
        [title, `  ${subject}`, reason].filter(Boolean).join("\n"),
        options,
        declining,
        signal,
      );
      return chosen === 0
        ? { choice: "once" }
        : chosen === 1 && always
          ? { choice: "always" }
          : { choice: "deny", reason: words };
    },
    review: async ({ diff }, signal) => {
      this.say(colouredDiff(diff));
      const { chosen, words } = await this.ask("Apply this change?", ["Yes", "No"], declining, signal);
      return chosen === 0 ? { accepted: "all" } : { accepted: "none", reason: words };
    },
    showApplied: ({ diff }) => this.say(colouredDiff(diff)),
    ask: async (question, options, signal) => {
      const { chosen, words } = await this.ask(
        question,
        options,
        options.length ? "Enter chooses. Or type an answer." : "Type an answer.",
        signal,
      );
      return words ?? options[chosen];
    },
  };
}

const declining = "Enter chooses. Or type what to do instead.";
