import type { Command } from "commander";
import type { Cli } from "../cli";
import { withAgentOptions, type AgentOptions } from "../conversation-options";

export function register(program: Command, cli: Cli): void {
  withAgentOptions(program.command("acp"))
    .description("serve the agent over the Agent Client Protocol on stdio, for Zed, JetBrains and Neovim")
    .action(async (options: AgentOptions) => (await import("../acp/server")).serve({ ...cli.options(), ...options }));
}
