import { Option, type Command } from "commander";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import type { Caller } from "../../host/caller";
import type { Culprit, Receipt } from "../../protocol/receipt";
import type { Cli } from "../cli";
import { printable } from "../terminal-user";

interface VerifyOptions {
  base?: string;
  turn?: string | true;
  all?: boolean;
  json?: boolean;
  markdown?: boolean;
  bisect?: string;
  undo?: boolean;
}

const exitCodes = { broke: 1, notChecked: 2 };

/** The turn that an id, or the start of one, names; without an id, the last. */
async function turnNamed({ checkpoints }: Core, given: string | true): Promise<string> {
  const turn = (await checkpoints.list()).find(({ turnId }) => given === true || turnId.startsWith(given));
  if (!turn)
    throw new ToolError("No such turn has changed a file here. `codebuddy undo --list` shows those that have.");
  return turn.turnId;
}

async function verify(core: Core, caller: Caller, { base, turn, all, json, markdown }: VerifyOptions): Promise<number> {
  // The index catches up while git is asked for the change. The check reports it if that fails.
  core.index.call("ready", {}, { signal: caller.signal }).catch(() => undefined);
  const args = { base, all, turn: turn && (await turnNamed(core, turn)) };
  const { text, data } = await core.tools.call("verify", args, caller);
  if (!data) throw new ToolError(text);
  const receipt = data as Receipt;
  const { receiptMarkdown } = await import("../../services/verify/receipt");
  console.log(json ? JSON.stringify(receipt) : printable(markdown ? receiptMarkdown(receipt) : text));
  return receipt.verdict === "broke" ? exitCodes.broke : receipt.verdict === "not checked" ? exitCodes.notChecked : 0;
}

async function bisect(core: Core, caller: Caller, { bisect: test, undo, json }: VerifyOptions): Promise<number> {
  const { text, data } = await core.tools.call("bisect_test", { test }, caller);
  if (!data) throw new ToolError(text);
  const { undo: diff } = data as Culprit;
  console.log(json ? JSON.stringify(data) : printable(text));
  if (!undo) {
    if (diff && !json) console.log("Add --undo to apply it.");
    return 0;
  }
  if (!diff) return exitCodes.notChecked;
  const patched = await core.tools.call("patch", { diff }, caller);
  if (patched.isError) throw new ToolError(patched.text);
  console.error(printable(patched.text));
  return 0;
}

export function register(program: Command, cli: Cli): void {
  program
    .command("verify")
    .description("check a change with the tests that reach it; exit code 1: something broke, 2: not checked")
    .option("--base <ref>", "check all since a branch or commit (default: the uncommitted change)")
    .addOption(new Option("--turn [id]", "check one turn's change (default: the last turn)").conflicts("base"))
    .option("--all", "run and measure every test")
    .option("--json", "print the receipt as one object")
    .addOption(new Option("--markdown", "print the receipt for a pull request").conflicts("json"))
    .addOption(new Option("--bisect <test>", "find the hunk that broke FILE::NAME").conflicts(["base", "turn", "all"]))
    .option("--undo", "with --bisect, undo that hunk")
    .action((options: VerifyOptions) =>
      cli.withCore(async (core, caller) => {
        try {
          if (options.undo && !options.bisect) throw new ToolError("--undo belongs to --bisect.");
          return await (options.bisect ? bisect : verify)(core, caller, options);
        } catch (error) {
          // Exit code 1 would say that a test broke.
          if (!(error instanceof ToolError)) throw error;
          console.error(error.message);
          return exitCodes.notChecked;
        }
      }),
    );
}
