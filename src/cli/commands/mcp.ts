import { Option, type Command } from "commander";
import { mcpClients, writeMcpSetup, type McpClient } from "../../app/mcp-setup";
import type { Cli } from "../cli";
import { keepServing } from "../mcp/keeper";

export function register(program: Command, cli: Cli): void {
  program
    .command("mcp")
    .description("serve the graph, search, analysis and index tools to other agents, on stdio")
    .option("--allow-edits", "serve the edit tools too; `codebuddy undo` takes their changes back")
    .addOption(
      new Option("--setup <client>", "do not serve, but write the set-up for a client").choices(
        Object.keys(mcpClients),
      ),
    )
    .action(async ({ allowEdits = false, setup }: { allowEdits?: boolean; setup?: McpClient }) => {
      if (!setup) return void (process.exitCode = await keepServing({ ...cli.options(), allowEdits }));
      await cli.withCore(async (core) => {
        const file = await writeMcpSetup(core, setup, allowEdits);
        console.log(`CodeBuddy is set up in ${file}. It names paths on this machine.`);
      });
    });
}
