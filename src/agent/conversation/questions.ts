import { abortable } from "../../base/async";
import { Emitter } from "../../base/events";
import type { UserChannel } from "../../host/caller";
import type { Answer } from "../../protocol/transcript";
import type { NewItem, Transcript } from "../loop/turn";

type Kind = Exclude<Answer["kind"], "plan">;
type AnswerTo<K extends Kind> = Extract<Answer, { kind: K }>;

/** What a running turn is waiting for the user to answer. Each question is a row of the chat. */
export class Questions {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly open = new Map<string, { kind: Kind; settle(answer: Answer): void }>();

  get areWaiting(): boolean {
    return this.open.size > 0;
  }

  /** An answer to a question that is over, or of another kind, is dropped: a view may send one twice. */
  answer(id: string, answer: Answer): void {
    const question = this.open.get(id);
    if (question?.kind === answer.kind) question.settle(answer);
  }

  channel(transcript: Transcript, parentId?: string): UserChannel {
    const status = "waiting";
    return {
      approve: async (request, signal) =>
        (
          await this.ask(transcript, { kind: "approval", parentId, request, status }, signal, ({ answer }) => ({
            answer,
          }))
        ).answer,
      review: async ({ changeSetId, label, paths }, signal) =>
        (
          await this.ask(
            transcript,
            { kind: "review", parentId, changeSetId, label, paths, status },
            signal,
            () => ({}),
          )
        ).decision,
      showApplied: ({ changeSetId, label, paths }) =>
        void transcript.show({ kind: "review", parentId, changeSetId, label, paths, status: "applied" }),
      ask: async (question, options, signal) =>
        (
          await this.ask(transcript, { kind: "question", parentId, question, options, status }, signal, ({ text }) => ({
            answer: text,
          }))
        ).text,
    };
  }

  private async ask<K extends Kind>(
    transcript: Transcript,
    item: NewItem & { kind: K },
    signal: AbortSignal,
    shown: (answer: AnswerTo<K>) => object,
  ): Promise<AnswerTo<K>> {
    signal.throwIfAborted();
    const { promise, resolve } = Promise.withResolvers<Answer>();
    const id = transcript.show(item);
    this.open.set(id, { kind: item.kind, settle: resolve });
    this.changed.fire();
    try {
      const answer = (await abortable(promise, signal)) as AnswerTo<K>;
      transcript.update(id, { status: "answered", ...shown(answer) });
      return answer;
    } catch (error) {
      transcript.update(id, { status: "cancelled" });
      throw error;
    } finally {
      this.open.delete(id);
      this.changed.fire();
    }
  }
}
