import type { Command } from "commander";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import type { Caller } from "../../host/caller";
import { createCli, type Cli } from "../cli";
import {
  applyAgentOptions,
  openConversation,
  withAgentOptions,
  withResumeOptions,
  type AgentOptions,
  type ResumeOptions,
} from "../conversation-options";
import { argumentOrStdin } from "../stdin";
import { hasTerminal, terminalUser } from "../terminal-user";
import { jsonPrinter, plainPrinter } from "../turn-printer";
import { unattendedUser } from "../unattended";

interface RunOptions extends AgentOptions, ResumeOptions {
  json?: boolean;
}

async function runTurn(core: Core, { signal }: Caller, prompt: string, options: RunOptions): Promise<number> {
  const text = await argumentOrStdin(prompt, signal);
  if (!text.trim()) throw new ToolError("The prompt is empty. Say what the agent should do.");
  applyAgentOptions(core, options);
  const conversation = await openConversation(core, options);
  const damage = conversation.items.find(({ id }) => id === "damage");
  if (damage?.kind === "notice") core.host.notify("warn", damage.text);
  conversation.answerThrough(hasTerminal() ? terminalUser() : unattendedUser(core.gate));
  conversation.onEvent(options.json ? jsonPrinter() : plainPrinter());
  signal.throwIfAborted();
  signal.addEventListener("abort", () => void conversation.stop("all"));
  const before = conversation.items.length;
  await conversation.send({ text });
  const end = await conversation.settled();
  if (options.json) {
    const answer = conversation.items.slice(before).findLast((item) => item.kind === "assistant" && !item.parentId);
    const checked = conversation.items.slice(before).findLast((item) => item.kind === "receipt")?.receipt;
    const receipt = checked && { ...checked, stale: await core.verifier.isStale(checked) };
    const { id: conversationId, state } = conversation;
    console.log(
      JSON.stringify({
        type: "end",
        end,
        conversationId,
        text: answer?.kind === "assistant" ? answer.text : "",
        usage: state.usage,
        receipt,
      }),
    );
  }
  return end === "done" ? 0 : 1;
}

export function register(program: Command, cli: Cli): void {
  withResumeOptions(withAgentOptions(program.command("run")))
    .description("run one turn of the agent")
    .argument("<prompt>", "the task, or - to read it from stdin")
    .option("--json", "stream events as JSON Lines")
    .action((prompt: string, options: RunOptions) =>
      createCli(() => ({ ...cli.options(), askInTerminal: hasTerminal() && prompt !== "-" })).withCore((core, caller) =>
        runTurn(core, caller, prompt, options),
      ),
    );
}
