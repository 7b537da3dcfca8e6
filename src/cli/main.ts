import { Command } from "commander";
import { productVersion } from "../base/assets";
import { codeOf, messageOf, ToolError } from "../base/errors";
import { createCli, exit, type GlobalOptions } from "./cli";
import * as call from "./commands/call";
import * as doctor from "./commands/doctor";
import * as indexing from "./commands/indexing";
import * as mcp from "./commands/mcp";
import * as projects from "./commands/projects";
import * as run from "./commands/run";
import * as undo from "./commands/undo";

export async function main(argv: string[]): Promise<never> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
  const program = new Command("codebuddy")
    .description("A coding agent that knows your code, checks its work and cannot lose yours.")
    .version(productVersion())
    .option("--workspace <dir>", "the folder to work in (default: the current one)")
    .option("--trust-workspace", "confirm the workspace's files that loosen rules or start programs")
    .configureHelp({ showGlobalOptions: true });
  const cli = createCli(() => program.opts<GlobalOptions>());
  for (const command of [run, call, indexing, projects, mcp, undo, doctor]) command.register(program, cli);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(error instanceof ToolError || !process.env.CODEBUDDY_DEBUG ? messageOf(error) : error);
    process.exitCode = 1;
  }
  return exit();
}
