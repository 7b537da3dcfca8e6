import { Emitter, type Disposable } from "../../base/events";
import { messageOf } from "../../base/errors";
import { hiddenSecret } from "../../base/secrets";
import type { Host } from "../../host/host";
import type { Outline } from "../../index/graph/drafts/signatures";
import type { Index } from "../../index/process/contract";
import { languageOf, tokensOf } from "../../languages";
import { ResultMask } from "../../pipeline/masking/result-mask";
import type { Workspace } from "../../workspace/workspace";
import { fillIn } from "../models/fill-in";
import { ModelError } from "../models/model-error";
import { completionProviders, findProvider } from "../models/providers";
import type { ModelRegistry } from "../models/registry";
import type { ModelTarget } from "../models/target";
import { gapAt, isWorthAsking, trimAnswer } from "./gap";
import { GraphContext } from "./graph-context";
import { completionModelSetting } from "./settings";
import { ShareableFiles } from "./shareable-files";

/** A file's unsaved text on both sides of the cursor, with `\n` for its line ends. */
export interface Typing {
  file: string;
  before: string;
  after: string;
}

/** Long enough for a server to load its model. */
const timeoutMs = 60_000;
/** After a failure, keys send nothing for this long. */
const pauseMs = { transient: 5000, final: 30_000 };

/** Suggests code at the cursor. */
export class Completer {
  private readonly problems = new Emitter<string | undefined>();
  /** Gives why suggestions have stopped, or undefined once they work again. */
  readonly onProblem = this.problems.event;
  private readonly ending = new AbortController();
  private readonly context: GraphContext;
  private readonly mask: ResultMask;
  private readonly files: ShareableFiles;
  private readonly listeners: Disposable[];
  private target?: ModelTarget;
  private running?: AbortController;
  private last?: Typing & { suggestion: string };
  private pausedUntil = 0;

  constructor(private readonly services: { host: Host; workspace: Workspace; index: Index; models: ModelRegistry }) {
    const { host, workspace, index, models } = services;
    this.context = new GraphContext(index, this.ending.signal);
    this.files = new ShareableFiles(workspace);
    this.mask = new ResultMask(host.env, workspace);
    const reset = (): void => {
      this.target = this.last = undefined;
      this.pausedUntil = 0;
    };
    this.listeners = [host.settings.onDidChange(reset), models.onDidChange(reset)];
  }

  /** Empty when there is nothing to suggest. It cancels the call before it, and never rejects. */
  async suggest(typing: Typing, cancelled: AbortSignal): Promise<string> {
    this.running?.abort();
    const known = this.typedThrough(typing);
    if (known !== undefined) return known;
    const reference = this.services.host.settings.get(completionModelSetting).trim();
    if (!reference || Date.now() < this.pausedUntil || !isWorthAsking(typing.before, typing.after)) return "";
    this.running = new AbortController();
    const unwanted = AbortSignal.any([cancelled, this.running.signal, this.ending.signal]);
    const overdue = AbortSignal.timeout(timeoutMs);
    try {
      const suggestion = await this.ask(reference, typing, AbortSignal.any([unwanted, overdue]));
      if (unwanted.aborted) return "";
      this.last = { ...typing, suggestion };
      return suggestion;
    } catch (error) {
      if (!unwanted.aborted) this.fail(overdue.aborted ? `${reference} gave no answer in a minute.` : error);
      return "";
    }
  }

  /** Asks the graph about a place before the first key there. */
  async prepare({ file, before, after }: Typing): Promise<void> {
    const location = this.files.now()(file);
    if (location) await this.context.at(location, before, after);
  }

  dispose(): void {
    this.ending.abort();
    for (const listener of this.listeners) void listener.dispose();
  }

  /** What is left of the last suggestion, if all that has happened since is that its start was typed. */
  private typedThrough({ file, before, after }: Typing): string | undefined {
    const { last } = this;
    if (last?.file !== file || !after.endsWith(last.after) || !before.startsWith(last.before)) return undefined;
    const typed = before.slice(last.before.length);
    if (!last.suggestion.startsWith(typed) || (typed && typed === last.suggestion)) return undefined;
    const left = last.suggestion.slice(typed.length);
    // The editor closes a bracket or a quote as soon as it is opened.
    const closers = after.slice(0, after.length - last.after.length);
    if (!closers) return left;
    if (!/^[)\]}"'`]+$/.test(closers)) return undefined;
    const end = left.split("\n")[0]!.lastIndexOf(closers);
    return end < 0 ? (left.includes(closers[0]!) ? "" : undefined) : left.slice(0, end);
  }

  private async ask(reference: string, typing: Typing, signal: AbortSignal): Promise<string> {
    const { before, after } = typing;
    const shareable = this.files.now();
    const file = shareable(typing.file);
    if (!file) return "";
    const [target, facts] = await Promise.all([
      this.target ?? this.connect(reference),
      this.context.at(file, before, after),
      this.mask.prepare(false),
    ]);
    this.target = target;
    signal.throwIfAborted();
    // The graph has no excluded file, but a rule may be newer than the graph.
    const isShareable = ({ path }: Outline): boolean => shareable(path) !== undefined;
    const allowed = { scope: facts.scope.filter(isShareable), receiver: facts.receiver.filter(isShareable) };
    const gap = gapAt(file.display, before, after, allowed, commentMarkOf(file.relative));
    for (const part of ["context", "prefix", "suffix"] as const) gap[part] = this.mask.text(gap[part]);
    const suggestion = trimAnswer(await fillIn(target, gap, signal), before, after);
    this.problems.fire(undefined);
    return suggestion.includes(hiddenSecret) ? "" : suggestion;
  }

  private async connect(reference: string): Promise<ModelTarget> {
    const [, id = "", named] = /^([^:]*):?(.*)$/s.exec(reference)!;
    const provider = findProvider(id, completionProviders);
    if (!provider || !named) {
      const ids = completionProviders.map((it) => it.id).join(", ");
      const message = `codebuddy.completion.model is "${reference}". Write it as provider:model, with one of ${ids}.`;
      throw new ModelError(message, "final", "pick-model");
    }
    return { ...(await this.services.models.connect(provider)), model: named };
  }

  private fail(error: unknown): void {
    const isPassing = error instanceof ModelError && error.kind === "transient";
    this.pausedUntil = Date.now() + (isPassing ? (error.details.retryAfterMs ?? pauseMs.transient) : pauseMs.final);
    this.problems.fire(messageOf(error));
  }
}

/** Empty where no comment is known to be valid. */
function commentMarkOf(path: string): string {
  const language = languageOf(path);
  if (!language || language.isProse) return "";
  const comment = new RegExp(`^(?:${tokensOf(language).comment})`, "u");
  return ["//", "#", "--"].find((mark) => comment.test(`${mark} text`)) ?? "";
}
