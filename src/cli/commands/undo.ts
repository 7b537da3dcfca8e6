import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { ToolError } from "../../base/errors";
import { some } from "../../base/words";
import type { Checkpoints, FileVersion, Restore, UndoableTurn } from "../../services/changes/contract";
import { realPath } from "../../workspace/paths";
import { createCli, type Cli } from "../cli";
import { confirmInTerminal, hasTerminal, printable } from "../terminal-user";

interface UndoOptions {
  list?: boolean;
  redo?: boolean;
  all?: boolean;
  versions?: string;
  show?: string;
}

export function register(program: Command, cli: Cli): void {
  program
    .command("undo")
    .description("take back the file changes of the last turn, keeping your own edits")
    .argument("[turns]", "how many turns to take back", "1")
    .option("--list", "show the turns that can be taken back, newest first")
    .option("--redo", "take back the last undo")
    .option("--all", "also take back what changed during a command but may be another program's work")
    .option("--versions <file>", "list the saved versions of a file, newest first")
    .option("--show <number>", "with --versions, print that version")
    .action(async (turns: string, options: UndoOptions) => {
      const given = cli.options();
      const [{ dataHome }, { closestProjectWithUndo }] = await Promise.all([
        import("../../host/data-home"),
        import("../../workspace/project-identity"),
      ]);
      const folder = realPath(path.resolve(given.workspace ?? "."));
      const workspace = (!given.workspace && closestProjectWithUndo(dataHome(process.env), folder)) || folder;
      await createCli(() => ({ ...given, workspace })).withCore(async ({ checkpoints }, { signal }) => {
        if (options.versions) return showVersions(checkpoints, path.resolve(folder, options.versions), options.show);
        if (options.show) throw new ToolError("--show needs a file. Use --versions FILE --show NUMBER.");
        return undo(checkpoints, turns, options, signal);
      });
    });
}

async function undo(
  checkpoints: Checkpoints,
  turns: string,
  options: UndoOptions,
  signal: AbortSignal,
): Promise<number | void> {
  if (!/^[1-9]\d*$/.test(turns)) throw new ToolError(`"${turns}" is no number of turns. Give 1 or more.`);
  if (options.redo && !options.list) return report(await checkpoints.redo());
  const all = await checkpoints.list();
  if (all.length === 0) return console.log("There is nothing to undo.");
  if (options.list) return console.log(printable(all.map(describeTurn).join("\n")));
  const confirm = async (subjects: string[]): Promise<boolean> => {
    if (options.all || !hasTerminal()) return options.all ?? false;
    const text = `These changed while a command ran, but another program may have changed them:\n  ${some(subjects, 30, "\n  ")}`;
    return confirmInTerminal(text, "Take them back too?", signal);
  };
  const chosen = all.slice(0, Number(turns)).map(({ turnId }) => turnId);
  return report(await checkpoints.restore(chosen, { confirm }));
}

function report({ text, complete, leftUncertain }: Restore): number {
  const advice = leftUncertain
    ? " To take that back too, run `codebuddy undo --redo`, then undo again with --all."
    : "";
  console.log(printable(text + advice));
  return complete ? 0 : 1;
}

async function showVersions(checkpoints: Checkpoints, file: string, number: string | undefined): Promise<void> {
  const versions = await checkpoints.versionsOf(path.join(realPath(path.dirname(file)), path.basename(file)));
  if (versions.length === 0) throw new ToolError(`No version of ${file} is saved.`);
  if (number === undefined)
    return console.log(printable(`${versions.map(describeVersion).join("\n")}\nAdd --show NUMBER to print one.`));
  const version = versions[Number(number) - 1];
  if (!version) throw new ToolError(`There is no version ${number}. Give a number from 1 to ${versions.length}.`);
  await pipeline(version.read(), process.stdout, { end: false });
}

function describeTurn({ time, paths }: UndoableTurn, index: number): string {
  return `${index + 1}  ${new Date(time).toLocaleString()}  ${some(paths) || "(no longer stored)"}`;
}

function describeVersion({ time, side, label }: FileVersion, index: number): string {
  return `${index + 1}  ${new Date(time).toLocaleString()}  ${side} "${label}"`;
}
