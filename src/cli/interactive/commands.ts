import type { Conversation } from "../../agent/chat";
import { ToolError } from "../../base/errors";
import { approvalModes } from "../../protocol/permissions";
import { openConversation } from "../conversation-options";
import { oneOf } from "../model-options";
import { commonCommands, type Session, type SlashCommand } from "../slash-commands";

export interface Terminal extends Session {
  /** Puts another conversation in place of this one. */
  show(conversation: Conversation): Promise<void>;
  /** Undefined if the user chose none. */
  pick<Option>(question: string, options: Option[], label: (option: Option) => string): Promise<Option | undefined>;
  setDraft(text: string): void;
  quit(): void;
}

export const terminalCommands: SlashCommand<Terminal>[] = [
  {
    name: "new",
    description: "Start a new conversation",
    run: async (terminal) => terminal.show(await openConversation(terminal.core, {})),
  },
  {
    name: "resume",
    description: "Go on with an earlier conversation",
    async run(terminal, rest) {
      const all = await (await terminal.core.conversations()).list();
      const resume = rest || (await terminal.pick("Which conversation?", all, ({ title }) => title))?.id;
      if (resume) await terminal.show(await openConversation(terminal.core, { resume }));
    },
  },
  {
    name: "fork",
    description: "Go on in a copy of this conversation, from one of your messages",
    async run(terminal) {
      const { id, items } = terminal.conversation;
      const messages = items.filter((item) => item.kind === "user").reverse();
      const from = await terminal.pick("Fork from which message?", messages, ({ message }) =>
        message.text.replace(/\s+/g, " "),
      );
      if (!from) return;
      await terminal.show(await (await terminal.core.conversations()).fork(id, from.id));
      terminal.setDraft(from.message.text);
    },
  },
  {
    name: "plan",
    description: "Research and plan before changing anything",
    run({ conversation }, rest) {
      conversation.setPlanMode(rest !== "" || !conversation.state.planMode);
      if (rest) void conversation.send({ text: rest });
    },
  },
  {
    name: "mode",
    description: "Choose what asks first: ask, auto or full",
    async run(terminal, rest) {
      const mode = rest
        ? oneOf(approvalModes)(rest)
        : await terminal.pick("Which approval mode?", [...approvalModes], String);
      terminal.core.gate.choose({ mode });
    },
  },
  {
    name: "model",
    description: "Choose the model",
    async run(terminal, rest) {
      const { models } = terminal.core;
      const { current, providers } = await models.status();
      const ready = providers.filter(({ id, ready }) => ready || id === current?.provider);
      if (!ready.length)
        throw new ToolError(
          "No provider is ready. Set a key such as ANTHROPIC_API_KEY, or start with --provider local.",
        );
      const provider =
        rest || ready.length === 1
          ? (current?.provider ?? ready[0]?.id)
          : (await terminal.pick("Which provider?", ready, ({ label }) => label))?.id;
      const model = provider && (rest || (await terminal.pick("Which model?", await models.list(provider), String)));
      if (provider && model) await models.select({ provider, model });
    },
  },
  {
    name: "retry",
    description: "Go on from where the last turn failed",
    run: ({ conversation }) => void conversation.retry(),
  },
  {
    name: "stop",
    description: "Stop the turn, and all subagents in the background",
    run: ({ conversation }) => conversation.stop("all"),
  },
  ...commonCommands,
  {
    name: "help",
    description: "List the commands and keys",
    run: () =>
      [
        ...terminalCommands.map(({ name, description }) => `/${name.padEnd(8)} ${description}`),
        "Enter sends, also to steer a running turn. Ctrl+J starts a new line, Escape stops, and Ctrl+D leaves.",
      ].join("\n"),
  },
  { name: "exit", description: "Leave", run: (terminal) => terminal.quit() },
];
