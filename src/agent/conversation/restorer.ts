import { Queue } from "../../base/async";
import { ToolError } from "../../base/errors";
import type { Restored } from "../../protocol/transcript";
import type { Checkpoints, Restore, RestoreOptions } from "../../services/changes/contract";
import type { Journal } from "./journal";

/** A checkout whose files a conversation changes. `where` names it in messages, if there are several. */
export interface RestoreTarget {
  checkpoints: Checkpoints;
  where?: string;
}

/** What one restore took back, so that its redo brings back just that. */
interface Step {
  turnId: string;
  what: Restored;
  text: string;
  /** Which of the targets have a restore to redo. */
  recorded: boolean[];
}

/** Takes a conversation's messages and files back to before a turn, and forward again. */
export class Restorer {
  private readonly queue = new Queue();
  private steps: Step[] = [];
  private redoing?: Promise<string>;

  constructor(
    private readonly conversationId: string,
    private readonly journal: Journal,
    private readonly targets: () => Promise<RestoreTarget[]>,
    /** Runs work while no other window has a turn running. */
    private readonly exclusively: <T>(work: () => Promise<T>) => Promise<T>,
  ) {}

  /** A new message ends the chance to redo. */
  forget(): void {
    this.steps = [];
  }

  restore(turnId: string, what: Restored, confirm?: RestoreOptions["confirm"]): Promise<string> {
    return this.inTurn(async () => {
      const last = this.steps.at(-1);
      // A double click must not need two redos.
      if (last?.turnId === turnId && last.what === what) return last.text;
      const turnIds = [...new Set(this.journal.contents.items.map((item) => item.turnId))];
      if (!turnIds.includes(turnId)) throw new ToolError("That message is no longer part of this conversation.");
      const later = turnIds.slice(turnIds.indexOf(turnId));
      const options = { conversationId: this.conversationId, confirm };
      const files = await this.inEach(what, ({ checkpoints }) => checkpoints.restore(later, options));
      if (what !== "files") await this.journal.rewind(turnId);
      const text = [files.text, what === "files" ? "" : "The conversation is back to before that message."]
        .join(" ")
        .trim();
      this.steps.push({ turnId, what, text, recorded: files.results.map((result) => !result?.repeated) });
      return text;
    });
  }

  redo(): Promise<string> {
    const redo = async (): Promise<string> => {
      const { canRedo } = this.journal.contents;
      const step = this.steps.at(-1);
      const what = step?.what ?? (canRedo ? "both" : "files");
      const files = await this.inEach(what, ({ checkpoints }, index) =>
        step?.recorded[index] === false ? undefined : checkpoints.redo(this.conversationId),
      );
      const redoesMessages = what !== "files" && canRedo;
      if (redoesMessages) await this.journal.redo();
      this.steps.pop();
      return (
        [files.text, redoesMessages ? "The messages are back." : ""].join(" ").trim() || "There is nothing to redo."
      );
    };
    return (this.redoing ??= this.inTurn(redo).finally(() => (this.redoing = undefined)));
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.run(() => this.exclusively(work));
  }

  private async inEach(
    what: Restored,
    work: (target: RestoreTarget, index: number) => Promise<Restore> | undefined,
  ): Promise<{ text: string; results: (Restore | undefined)[] }> {
    const targets = what === "conversation" ? [] : await this.targets();
    const results: (Restore | undefined)[] = [];
    for (const [index, target] of targets.entries()) results.push(await work(target, index));
    const texts = results.map(
      (result, index) => result && [targets[index]!.where, result.text].filter(Boolean).join(": "),
    );
    return { text: texts.filter(Boolean).join(" "), results };
  }
}
