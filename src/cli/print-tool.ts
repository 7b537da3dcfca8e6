import type { Cli } from "./cli";

/** Runs one tool and prints its text, or with `json` its data. */
export function printTool(cli: Cli, tool: string, args: object, json = false): Promise<void> {
  return cli.withCore(async (core, caller) => {
    const { text, data = {}, isError } = await core.tools.call(tool, args, caller);
    if (isError) console.error(text);
    else console.log(json ? JSON.stringify(data) : text);
    return isError ? 1 : 0;
  });
}
