// `codebuddy` with no command: a conversation in the terminal.
import {
  CombinedAutocompleteProvider,
  Editor,
  matchesKey,
  ProcessTerminal,
  Text,
  TuiMainScreen,
} from "@earendil-works/pi-tui";
import type { Conversation } from "../../agent/chat";
import type { Core } from "../../app/core";
import { createCore } from "../../app/create-core";
import { messageOf } from "../../base/errors";
import type { Disposable } from "../../base/events";
import { count } from "../../base/words";
import { stopSignals, type GlobalOptions } from "../cli";
import { applyAgentOptions, openConversation, type AgentOptions, type ResumeOptions } from "../conversation-options";
import { createHeadlessHost } from "../headless-host";
import { commandIn, offeredCommands } from "../slash-commands";
import { printable } from "../terminal-user";
import { terminalCommands, type Terminal } from "./commands";
import { QuestionPanel } from "./question-panel";
import { dim, editorTheme, red, yellow } from "./theme";
import { TranscriptView } from "./transcript-view";

type Options = GlobalOptions & AgentOptions & ResumeOptions;

class TerminalChat implements Terminal {
  core!: Core;
  conversation!: Conversation;
  private readonly tui = new TuiMainScreen(new ProcessTerminal());
  private readonly transcript = new TranscriptView(this);
  private readonly questions = new QuestionPanel(
    () => this.refresh(),
    (text) => this.say(text),
  );
  private readonly editor = new Editor(this.tui, editorTheme);
  private readonly status = new Text("", 0, 0);
  private readonly ended = Promise.withResolvers<void>();
  /** Ends the questions that belong to no turn. */
  private dismissal = new AbortController();
  private following?: Disposable;
  private modelName = "";

  async run(options: Options): Promise<void> {
    const { workspace = ".", trustWorkspace = false } = options;
    const host = createHeadlessHost({
      workspace,
      trustWorkspace,
      env: process.env,
      write: (line) => this.say(yellow(printable(line))),
    });
    host.confirm = async (question, detail) =>
      trustWorkspace || this.questions.confirm(`${detail}\n${question}`, this.dismissal.signal).catch(() => false);
    for (const part of [this.transcript, this.questions, this.editor, this.status]) this.tui.addChild(part);
    this.tui.setFocus(this.editor);
    this.tui.addInputListener((key) => (this.takeKey(key) ? { consume: true } : undefined));
    for (const signal of stopSignals) process.once(signal, () => this.quit());
    this.editor.disableSubmit = true;
    this.tui.start();
    try {
      this.core = await createCore(host);
      applyAgentOptions(this.core, options);
      await this.show(await openConversation(this.core, options));
      this.core.gate.onDidChange(() => this.refresh());
      this.core.models.onDidChange(() => void this.readModel());
      this.editor.onSubmit = (text) =>
        void this.submit(text).catch((error: unknown) => this.say(red(printable(messageOf(error)))));
      this.editor.disableSubmit = false;
      await this.readModel();
      this.editor.setAutocompleteProvider(
        new CombinedAutocompleteProvider(await offeredCommands(this.core, terminalCommands), this.core.workspace.root),
      );
      await this.ended.promise;
    } finally {
      await this.core?.dispose();
      this.tui.stop();
    }
    if (this.conversation.items.length)
      console.log(`\nTo go on: codebuddy --resume ${this.conversation.id.slice(0, 8)}`);
  }

  async show(conversation: Conversation): Promise<void> {
    await this.conversation?.stop("all");
    void this.following?.dispose();
    const isFirst = !this.following;
    this.conversation = conversation;
    conversation.answerThrough(this.questions.user);
    this.following = conversation.onEvent((event) => {
      this.transcript.follow(event);
      if (event.type === "item" && event.item.kind === "plan" && event.item.status === "waiting")
        void this.offerPlan(event.item).catch(() => undefined);
      this.refresh();
    });
    if (!isFirst || conversation.items.length) this.transcript.follow({ type: "reset" });
    this.refresh();
  }

  async pick<Option>(
    question: string,
    options: Option[],
    label: (option: Option) => string,
  ): Promise<Option | undefined> {
    if (!options.length) return void this.say(dim("There is nothing to choose from."));
    const reply = await this.questions
      .ask(question, options.map(label), "Enter chooses, and Escape leaves.", this.dismissal.signal)
      .catch(() => undefined);
    return reply?.words === undefined
      ? options[reply?.chosen ?? -1]
      : options.find((option) => label(option).includes(reply.words));
  }

  setDraft(text: string): void {
    this.editor.setText(text);
    this.refresh();
  }

  quit(): void {
    this.dismissal.abort();
    this.ended.resolve();
  }

  private async submit(text: string): Promise<void> {
    if (!text.trim()) return;
    this.editor.addToHistory(text);
    const [command, rest = ""] = commandIn(text, terminalCommands) ?? [];
    if (command) return this.say(printable((await command.run(this, rest)) ?? ""));
    if (this.questions.isOpen) return this.questions.takeWords(text);
    await this.conversation.send({ text }, "steer");
  }

  private takeKey(key: string): boolean {
    const isEmpty = this.editor.getText() === "";
    if (isEmpty && this.questions.takeKey(key)) return true;
    const isBusy = this.questions.isOpen || (this.conversation?.state.activity ?? "idle") !== "idle";
    const isInterrupt = matchesKey(key, "ctrl+c");
    if (isBusy && (isInterrupt || (matchesKey(key, "escape") && !this.editor.isShowingAutocomplete())))
      void this.interrupt();
    else if (isEmpty && (isInterrupt || matchesKey(key, "ctrl+d"))) this.quit();
    else if (isInterrupt) this.setDraft("");
    else return false;
    return true;
  }

  /** What was waiting to be sent goes back into the message box, for the user to decide on. */
  private async interrupt(): Promise<void> {
    this.dismissal.abort();
    this.dismissal = new AbortController();
    await this.conversation?.stop();
    const queued = this.conversation?.state.queued ?? [];
    for (const { id } of queued) this.conversation.unqueue(id);
    if (queued.length)
      this.setDraft([...queued.map(({ message }) => message.text), this.editor.getExpandedText()].join("\n").trim());
  }

  private async offerPlan({ id, text }: { id: string; text: string }): Promise<void> {
    const { conversation } = this;
    await conversation.settled();
    const { chosen, words } = await this.questions.ask(
      "Carry out this plan?",
      ["Yes", "Keep planning"],
      "Enter chooses. Or type what to change.",
      this.dismissal.signal,
    );
    conversation.answer(id, { kind: "plan", approved: chosen === 0, text });
    if (words) await conversation.send({ text: words });
  }

  private say(text: string): void {
    if (text) this.transcript.say(text);
    this.refresh();
  }

  private async readModel(): Promise<void> {
    this.modelName = (await this.core.models.status()).current?.model ?? "no model";
    this.refresh();
  }

  private refresh(): void {
    if (this.conversation) {
      const { activity, planMode, queued, background, usage } = this.conversation.state;
      const parts = [
        this.questions.isOpen ? "waiting for you" : activity === "idle" ? "/help" : "working, Escape stops",
        this.modelName,
        planMode ? "plan" : this.core.gate.state.mode,
        queued.length > 0 && `${count(queued.length, "message")} waiting`,
        background.length > 0 && `${count(background.length, "subagent")} in the background`,
        usage.cost && `$${usage.cost.toFixed(2)}`,
      ];
      this.status.setText(dim(printable(parts.filter(Boolean).join(" · "))));
    }
    this.tui.requestRender();
  }
}

export function chat(options: Options): Promise<void> {
  return new TerminalChat().run(options);
}
