import type { Command } from "commander";
import type { Core } from "../../app/core";
import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import { asCallResult } from "../call-result";
import type { Cli } from "../cli";
import { argumentOrStdin } from "../stdin";

const unknownToolExitCode = 2;

/** The arguments, or the text as it was given together with what is wrong with it. */
async function readArguments(given: string, signal: AbortSignal): Promise<{ args: unknown; refusal?: string }> {
  const text = await argumentOrStdin(given, signal);
  try {
    return { args: JSON.parse(text.trim() || "{}") };
  } catch (error) {
    return {
      args: text,
      refusal: `The arguments are not JSON (${messageOf(error)}). Give one object, or - to read it from stdin.`,
    };
  }
}

async function list(core: Core, json: boolean, signal: AbortSignal): Promise<void> {
  await abortable(core.mcp.startAll(), signal);
  const tools = core.tools.permitted();
  if (json) {
    const described = tools.map((tool) => {
      const { name, group, effect, description } = tool;
      return { name, group, effect, description, inputSchema: tool.schema() };
    });
    return console.log(JSON.stringify(described));
  }
  for (const [group, members] of Map.groupBy(tools, (tool) => tool.group)) {
    console.log(group);
    for (const tool of members) {
      const { properties = {}, required = [] } = tool.schema() as { properties?: object; required?: string[] };
      const args = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
      console.log(`  ${tool.name}(${args.join(", ")})\n      ${tool.description.split("\n")[0]}`);
    }
  }
}

export function register(program: Command, cli: Cli): void {
  program
    .command("call")
    .description("run one tool; typing it is the approval")
    .argument("[tool]")
    .argument("[arguments]", "a JSON object, or - to read it from stdin", "{}")
    .option("--list", "list the tools")
    .option("--json", "print {content, structuredContent, isError}")
    .action((tool: string | undefined, given: string, options: { list?: boolean; json?: boolean }) =>
      cli.withCore(async (core, caller) => {
        if (options.list) return list(core, options.json ?? false, caller.signal);
        if (tool === undefined) throw new ToolError("Name a tool. `codebuddy call --list` shows them.");
        const { args, refusal } = await readArguments(given, caller.signal);
        const result = await core.tools.call(tool, args, caller, { refusal, alone: true });
        const { text, isError } = result;
        if (options.json) console.log(JSON.stringify(asCallResult(result)));
        // A tool that ran and reports a failure, such as a failing test, has still given an answer.
        else (isError && !result.data ? console.error : console.log)(text);
        return result.unknownTool ? unknownToolExitCode : isError ? 1 : 0;
      }),
    );
}
