import fuzzysort from "fuzzysort";
import { ToolError } from "../../base/errors";
import type { Draft, Suggestion } from "../../protocol/chat";
import type { Chat } from "./chat";
import { chatCommands, findSlashCommand } from "./chat-commands";

/** Runs the chat's own command that a message begins with. All else goes to the agent, skills too. */
export async function submit(chat: Chat, { text, images }: Draft, whileBusy: "queue" | "steer"): Promise<void> {
  const [, name = "", rest = ""] = /^\/([\w-]+)(?:\s+([^]*))?$/.exec(text.trim()) ?? [];
  const command = findSlashCommand(name);
  if (!command) return chat.send({ text, images }, whileBusy);
  const withMessage = rest !== "" || images.length > 0;
  if (withMessage && !command.takesMessage) throw new ToolError(`/${command.slash} takes nothing after it.`);
  await command.run(chat, { withMessage, fromPage: true });
  if (withMessage) await chat.send({ text: rest, images }, whileBusy);
}

export async function suggestSlashCommands(chat: Chat, query: string): Promise<Suggestion[]> {
  const [skills, prompts] = await Promise.all([chat.core.skills.list(), chat.core.mcp.library.prompts()]);
  const all: Suggestion[] = [
    ...chatCommands.map(({ slash, description, icon, takesMessage }) => ({
      name: slash,
      detail: description,
      icon,
      runs: !takesMessage,
    })),
    ...skills
      .filter(({ name }) => !findSlashCommand(name))
      .map(({ name, description }) => ({ name, detail: description, icon: "lightbulb" })),
    ...prompts.map(({ reference, description }) => ({ name: reference, detail: description, icon: "plug" })),
  ].map(({ name, ...rest }) => ({ insert: `/${name}`, label: `/${name}`, ...rest }));
  return query ? fuzzysort.go(query, all, { key: "label", limit: 20, threshold: 0.3 }).map(({ obj }) => obj) : all;
}
