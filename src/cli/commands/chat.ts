import type { Command } from "commander";
import { ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import type { Cli } from "../cli";
import { withAgentOptions, withResumeOptions, type AgentOptions, type ResumeOptions } from "../conversation-options";
import { hasTerminal } from "../terminal-user";

export function register(program: Command, cli: Cli): void {
  withResumeOptions(withAgentOptions(program.command("chat", { isDefault: true })))
    .description("talk with the agent in this terminal; this is what `codebuddy` alone does")
    .allowExcessArguments()
    .action(async (options: AgentOptions & ResumeOptions, { args: [word] }: Command) => {
      const names = program.commands.map((command) => command.name());
      if (word !== undefined)
        throw new ToolError(
          `There is no command "${word}".${didYouMean(similarNames(word, names, 1)) || " See `codebuddy --help`."}`,
        );
      if (!hasTerminal() || !process.stdout.isTTY) program.help({ error: true });
      await (await import("../interactive/chat")).chat({ ...cli.options(), ...options });
    });
}
