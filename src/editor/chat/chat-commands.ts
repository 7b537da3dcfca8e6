import type { Conversation } from "../../agent/chat";
import { ToolError } from "../../base/errors";
import type { Screen } from "../../protocol/chat";
import { pickModel } from "../screens/model-choice";
import type { Chat } from "./chat";

/** Something to do from the palette, as `codebuddy.ID`, or from the chat, as `/SLASH`. */
export interface ChatCommand {
  id: string;
  slash: string;
  description: string;
  icon: string;
  /** `/plan fix the build` runs the command, then sends the rest as a message. */
  takesMessage?: boolean;
  run(chat: Chat, given: { withMessage: boolean; fromPage?: boolean }): Promise<unknown>;
}

function screen(name: Screen): ChatCommand["run"] {
  return (chat) => chat.view.reveal(name, { focus: true });
}

/** What these commands do is shown in the chat, so they bring it into view first. */
function inChat(work: (conversation: Conversation, chat: Chat, withMessage: boolean) => unknown): ChatCommand["run"] {
  return async (chat, { withMessage }) => {
    await chat.view.reveal("chat", { focus: false });
    await work(await chat.conversations.current(), chat, withMessage);
  };
}

export const chatCommands: ChatCommand[] = [
  {
    id: "newChat",
    slash: "new",
    description: "Start a new conversation",
    icon: "add",
    takesMessage: true,
    run: (chat) => chat.conversations.start().then(() => chat.view.compose()),
  },
  {
    id: "togglePlanMode",
    slash: "plan",
    description: "Research and plan before changing anything",
    icon: "checklist",
    takesMessage: true,
    run: inChat((conversation, _, withMessage) =>
      conversation.setPlanMode(withMessage || !conversation.state.planMode),
    ),
  },
  {
    id: "newWorktreeChat",
    slash: "worktree",
    description: "Start a conversation in its own git worktree",
    icon: "git-branch",
    takesMessage: true,
    run: (chat) => chat.conversations.start({ worktree: true }).then(() => chat.view.compose()),
  },
  {
    id: "bringBack",
    slash: "bring-back",
    description: "Review this worktree's changes in the main checkout",
    icon: "git-merge",
    run: inChat((conversation) => conversation.bringBack()),
  },
  {
    id: "showChanges",
    slash: "diff",
    description: "Show what this conversation changed",
    icon: "diff",
    run: screen("changes"),
  },
  {
    id: "undoTurn",
    slash: "undo",
    description: "Take back the last turn and its changes",
    icon: "discard",
    run: inChat(async (conversation, chat) => {
      // In a worktree conversation, the only reviews are those of Bring back.
      const last = conversation.items.findLast(
        ({ kind }) => kind === "user" || (kind === "review" && conversation.state.worktree),
      );
      if (!last) throw new ToolError("This conversation has no turn to undo.");
      await chat.restore(conversation, last.turnId, "both");
    }),
  },
  {
    id: "redoTurn",
    slash: "redo",
    description: "Take back the last undo or restore",
    icon: "redo",
    run: inChat((conversation, chat) => chat.redo(conversation)),
  },
  {
    id: "compact",
    slash: "compact",
    description: "Summarize the conversation to free context",
    icon: "fold",
    run: inChat((conversation) => conversation.compact()),
  },
  {
    id: "stop",
    slash: "stop",
    description: "Stop the running turn",
    icon: "debug-stop",
    async run(chat) {
      const conversation = await chat.conversations.current();
      const { activity, background } = conversation.state;
      if (activity === "idle" && !background.length)
        throw new ToolError("There is nothing to stop: this window runs no turn in this conversation.");
      await conversation.stop();
    },
  },
  {
    id: "pickModel",
    slash: "model",
    description: "Choose the model",
    icon: "sparkle",
    run: (chat, { fromPage }) => (fromPage ? chat.view.keepingFocus(() => pickModel(chat)) : pickModel(chat)),
  },
  {
    id: "setUpModel",
    slash: "providers",
    description: "Add a key, an address or a local model",
    icon: "key",
    run: screen("models"),
  },
  {
    id: "showPermissions",
    slash: "permissions",
    description: "See and change what is allowed",
    icon: "shield",
    run: screen("permissions"),
  },
  {
    id: "toggleYolo",
    slash: "yolo",
    description: "Stop asking for approval, or start again",
    icon: "zap",
    takesMessage: true,
    async run({ core: { gate } }, { withMessage }) {
      if (gate.state.profile === "restricted") {
        throw new ToolError("The restricted profile only reads, so there is nothing to approve. See /permissions.");
      }
      gate.choose({ mode: withMessage || gate.state.mode !== "full" ? "full" : "ask" });
    },
  },
  {
    id: "showHistory",
    slash: "history",
    description: "Find a past conversation",
    icon: "history",
    run: screen("history"),
  },
  {
    id: "exportChat",
    slash: "export",
    description: "Save this conversation as Markdown or JSON",
    icon: "export",
    run: async (chat) => chat.export((await chat.conversations.current()).id),
  },
  {
    id: "showMemory",
    slash: "memory",
    description: "Read and edit what is remembered",
    icon: "book",
    run: screen("memory"),
  },
  {
    id: "showMcpServers",
    slash: "mcp",
    description: "See MCP servers and their tools",
    icon: "plug",
    run: screen("mcp"),
  },
  {
    id: "showRules",
    slash: "rules",
    description: "See the instructions, hooks and commands that are in force",
    icon: "law",
    run: screen("rules"),
  },
  { id: "showAuditLog", slash: "audit", description: "See every tool call", icon: "output", run: screen("audit") },
];

export function findSlashCommand(name: string): ChatCommand | undefined {
  return chatCommands.find(({ slash }) => slash === name.toLowerCase());
}
