import { InvalidArgumentError, type Command } from "commander";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import type { Caller } from "../../host/caller";
import { nobodyToAsk } from "../../host/standing-answers";
import { approvalModes, profiles, type ApprovalMode, type Profile } from "../../protocol/permissions";
import type { Cli } from "../cli";
import { argumentOrStdin } from "../stdin";
import { terminalUser } from "../terminal-user";
import { jsonPrinter, plainPrinter } from "../turn-printer";

interface RunOptions {
  provider?: string;
  model?: string;
  baseUrl?: string;
  approval?: ApprovalMode;
  yolo?: boolean;
  profile?: Profile;
  json?: boolean;
  continue?: boolean;
}

const noTerminal =
  "This needs approval, and there is no terminal to ask in. The user can run again with --approval auto or --yolo.";

function oneOf<Choice extends string>(
  choices: readonly Choice[],
  spellings: Record<string, Choice> = {},
): (given: string) => Choice {
  return (given) => {
    const choice = choices.find((candidate) => candidate === given.toLowerCase()) ?? spellings[given.toLowerCase()];
    if (!choice) throw new InvalidArgumentError(`Use one of: ${choices.join(", ")}.`);
    return choice;
  };
}

async function runTurn(core: Core, { signal }: Caller, prompt: string, options: RunOptions): Promise<number> {
  const text = await argumentOrStdin(prompt, signal);
  if (!text.trim()) throw new ToolError("The prompt is empty. Say what the agent should do.");
  if (options.yolo && options.approval && options.approval !== "full")
    throw new ToolError("Give either --yolo or --approval, not both.");
  core.models.override(options);
  core.gate.choose({ profile: options.profile, mode: options.yolo ? "full" : options.approval });

  const conversations = await core.conversations();
  const [latest] = options.continue ? await conversations.list() : [];
  if (options.continue && !latest)
    core.host.notify("info", "There is no earlier conversation here, so this starts a new one.");
  const conversation = await (latest ? conversations.open(latest.id) : conversations.create());
  conversation.answerThrough(process.stdin.isTTY && process.stderr.isTTY ? terminalUser() : nobodyToAsk(noTerminal));
  conversation.onEvent(options.json ? jsonPrinter() : plainPrinter());
  signal.throwIfAborted();
  signal.addEventListener("abort", () => void conversation.stop());
  const before = conversation.items.length;
  const end = await conversation.send({ text });
  if (options.json) {
    const answer = conversation.items.slice(before).findLast((item) => item.kind === "assistant" && !item.parentId);
    const { id: conversationId, state } = conversation;
    console.log(
      JSON.stringify({
        type: "end",
        end,
        conversationId,
        text: answer?.kind === "assistant" ? answer.text : "",
        usage: state.usage,
      }),
    );
  }
  return end === "done" ? 0 : 1;
}

export function register(program: Command, cli: Cli): void {
  program
    .command("run")
    .description("run one turn of the agent")
    .argument("<prompt>", "the task, or - to read it from stdin")
    .option("--provider <name>", "anthropic, openai, google, ollama, openai-compatible, local, or a preset")
    .option("--model <name>")
    .option("--base-url <url>", "the provider's address")
    .option("--approval <mode>", "ask, auto or full", oneOf(approvalModes, { "read-only": "ask" }))
    .option("--yolo", "the same as --approval full")
    .option("--profile <name>", "restricted, standard or trusted", oneOf(profiles))
    .option("--json", "stream events as JSON Lines")
    .option("--continue", "go on with the latest conversation")
    .action((prompt: string, options: RunOptions) =>
      cli.withCore((core, caller) => runTurn(core, caller, prompt, options)),
    );
}
