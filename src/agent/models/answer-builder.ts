import { randomUUID } from "node:crypto";
import { isObject } from "../../pipeline/arguments";
import type { AssistantMessage, ToolCall } from "../messages";
import type { TokenCounts } from "./cost";
import { ModelError } from "./model-error";

export interface ModelAnswer {
  message: AssistantMessage;
  /** Why a call must not run, by its id. */
  refusals: Map<string, string>;
  /** The model stopped at its output limit. */
  isCut: boolean;
}

/** What a provider's stop reason means. `retry` is a bad sample or a passing fault, and `overflow` a full window. */
export type Ending = "complete" | "length" | "refused" | "overflow" | "retry" | "failed";

export interface CallPiece {
  index?: number;
  id?: string;
  name?: string;
  args?: string;
  signature?: string;
}

type Native = Partial<Omit<NonNullable<AssistantMessage["native"]>, "origin">>;

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Puts an answer together from a stream. An answer counts only if the provider says that it is complete. */
export class AnswerBuilder {
  text = "";
  counts?: TokenCounts;
  /** What the provider needs back with this answer, such as signed reasoning. */
  native?: Native;
  private reasoningLength = 0;
  private readonly calls: (CallPiece & { name: string; args: string })[] = [];
  private stop?: { ending: Ending; reason: string };

  constructor(private readonly onDelta?: (field: "text" | "reasoning", text: string) => void) {}

  /** The characters that have come, to count an answer that ended before its usage did. */
  get length(): number {
    return this.calls.reduce((sum, { args }) => sum + args.length, this.text.length + this.reasoningLength);
  }

  addText(text: string | null | undefined): void {
    if (!text) return;
    this.text += text;
    this.onDelta?.("text", text);
  }

  addReasoning(text: string | null | undefined): void {
    if (!text) return;
    this.reasoningLength += text.length;
    this.onDelta?.("reasoning", text);
  }

  addCall({ index, id, name, args = "{}", signature }: CallPiece): void {
    this.calls.push({ index, id, name: name ?? "", args, signature });
  }

  /** Some servers send no index, or the same one for every call, so a name after complete arguments starts a new call. */
  addCallPiece(piece: CallPiece): void {
    const { index, id, name, args = "", signature } = piece;
    const open = this.calls.findLast((call) => index == null || call.index === index);
    const isNew =
      !open ||
      (id && open.id && id !== open.id && name) ||
      (name && open.name && (name !== open.name || (open.args && args && parseObject(open.args))));
    if (isNew) return this.addCall({ ...piece, args });
    open.id ||= id;
    open.name ||= name ?? "";
    open.signature ||= signature;
    open.args += args;
  }

  /** A reason that `meanings` does not have is a failure. */
  end(reason: string, meanings: Record<string, Ending>, detail?: string | null): void {
    const ending = (Object.hasOwn(meanings, reason) && meanings[reason]) || "failed";
    this.stop = { ending, reason: detail ? `${reason}: ${detail.replace(/\.$/, "")}` : reason };
  }

  get hasEnded(): boolean {
    return this.stop !== undefined;
  }

  /** Throws a `ModelError` unless the answer is whole or ran into the output limit. */
  finish(model: string, origin: string, usedIds: ReadonlySet<string>): ModelAnswer {
    const isCut = this.checkEnding(model) === "length";
    const refusals = new Map<string, string>();
    const signatures: Record<string, string> = {};
    const calls: ToolCall[] = [];
    for (const raw of this.calls) {
      // Some servers give every call the same id.
      const isUsable =
        raw.id && /^[\w-]{1,64}$/.test(raw.id) && !usedIds.has(raw.id) && !calls.some(({ id }) => id === raw.id);
      const id = (isUsable && raw.id) || `call_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
      // Arguments that were cut off are never completed by guessing: that would write half a file.
      const args = isCut && !raw.args.trim() && raw === this.calls.at(-1) ? undefined : parseObject(raw.args);
      if (!args) {
        const cause = isCut ? "were cut off at your output limit" : "are not one complete JSON object";
        refusals.set(
          id,
          `Not run: the arguments ${cause} (after ${raw.args.length} characters). Send the call again; split a large edit into smaller ones.`,
        );
      }
      if (raw.signature) signatures[id] = raw.signature;
      calls.push({ id, name: raw.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed", args: args ?? {} });
    }
    const own = Object.keys(signatures).length ? { ...this.native, signatures } : this.native;
    const native = own && { origin, content: "", extras: {}, metadata: {}, ...own };
    return { message: { role: "assistant", text: this.text, calls, native }, refusals, isCut };
  }

  private checkEnding(model: string): "complete" | "length" {
    if (!this.stop) throw new ModelError(`The answer of ${model} broke off before its end.`, "transient", "retry");
    const { ending, reason } = this.stop;
    switch (ending) {
      case "refused":
        throw new ModelError(
          `${model} declined to answer (${reason}). Reword the request, or pick another model.`,
          "final",
          "pick-model",
        );
      case "overflow":
        throw new ModelError(`The conversation is too long for ${model}.`, "too_long", "pick-model");
      case "retry":
        throw new ModelError(`${model} did not finish its answer (${reason}).`, "transient", "retry");
      case "failed":
        throw new ModelError(`${model} stopped without finishing its answer (${reason}).`, "final", "retry");
      default:
        return ending;
    }
  }
}
