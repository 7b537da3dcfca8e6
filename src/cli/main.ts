import { Command } from "commander";
import { productVersion } from "../base/assets";
import { codeOf, messageOf, ToolError } from "../base/errors";
import { configureFetch } from "../base/network";
import { createCli, exit, type GlobalOptions } from "./cli";
import * as acp from "./commands/acp";
import * as call from "./commands/call";
import * as chat from "./commands/chat";
import * as doctor from "./commands/doctor";
import * as embed from "./commands/embed";
import * as indexing from "./commands/indexing";
import * as mcp from "./commands/mcp";
import * as projects from "./commands/projects";
import * as run from "./commands/run";
import * as undo from "./commands/undo";
import * as verify from "./commands/verify";

export async function main(argv: string[]): Promise<never> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
  configureFetch(process.env);
  const program = new Command("codebuddy")
    .description("A coding agent that knows your code, checks its work and cannot lose yours.")
    .version(productVersion())
    .option("--workspace <dir>", "the folder to work in (default: the current one)")
    .option("--trust-workspace", "confirm the workspace's files that loosen rules or start programs")
    .configureHelp({ showGlobalOptions: true });
  const cli = createCli(() => program.opts<GlobalOptions>());
  for (const command of [chat, run, verify, call, indexing, embed, projects, mcp, acp, undo, doctor])
    command.register(program, cli);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(error instanceof ToolError || !process.env.CODEBUDDY_DEBUG ? messageOf(error) : error);
    process.exitCode = 1;
  }
  return exit();
}
