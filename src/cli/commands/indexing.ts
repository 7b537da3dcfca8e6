import { once } from "node:events";
import { statSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import type { IndexCore } from "../../app/core";
import { ToolError } from "../../base/errors";
import type { TargetProject } from "../../index/process/contract";
import { describeIndexRun } from "../../tools/index/report";
import { realPath } from "../../workspace/paths";
import type { Cli } from "../cli";
import { printTool } from "../print-tool";

interface IndexOptions {
  changed?: boolean;
  force?: boolean;
  embeddings: boolean;
  json?: boolean;
}

export function register(program: Command, cli: Cli): void {
  const index = program
    .command("index")
    .description("build or update the index")
    .argument("[path]", "a project's folder, or a folder or file in the workspace")
    .option("--changed", "parse only what changed (the default)")
    .option("--force", "parse every file again")
    .option("--no-embeddings", "build only the graph; what search needs is derived on first use")
    .option("--json", "print the result as JSON")
    .action((given: string | undefined, options: IndexOptions) =>
      cli.withIndex((core, { signal }) => build(core, given, options, signal)),
    );
  index
    .command("status")
    .description("show the index's state and freshness")
    .option("--json", "print it as JSON")
    .action((_options, command: Command) =>
      printTool(cli, "index_status", { freshness: "complete" }, command.optsWithGlobals<IndexOptions>().json),
    );
  program
    .command("export")
    .description("print data from the index")
    .command("calls")
    .description("a JSON line for each resolved call")
    .action(() => cli.withIndex((core, { signal }) => exportCalls(core, signal)));
}

async function build(
  core: IndexCore,
  given: string | undefined,
  options: IndexOptions,
  signal: AbortSignal,
): Promise<void> {
  const { force, embeddings } = options;
  if (force && options.changed) throw new ToolError("--changed and --force contradict each other. Give one.");
  const { root, within } = await placeOf(core, given);
  const waitFor = embeddings ? "embeddings" : "graph";
  const progress = progressLine();
  const { result, notes } = await core.index
    .call(
      "reindex",
      { force, within, embeddings, waitFor, inForeground: true },
      { target: { root }, signal, onProgress: progress.show },
    )
    .finally(progress.end);
  console.log(
    options.json ? JSON.stringify({ root, ...result, notes }) : [describeIndexRun(result), ...notes].join("\n"),
  );
}

/** A path that the user typed may lie outside the workspace, and is then a project of its own. */
async function placeOf(
  { index, workspace }: IndexCore,
  given: string | undefined,
): Promise<Pick<TargetProject, "root" | "within">> {
  if (given === undefined) return { root: workspace.root };
  const named = [path.resolve(given), workspace.absolute(given)].find((it) => statSync(it, { throwIfNoEntry: false }));
  if (!named) throw new ToolError(`${given} does not exist. Give a project's folder.`);
  const absolute = realPath(named);
  const isFolder = statSync(absolute).isDirectory();
  const isProject =
    isFolder && (!workspace.locate(absolute) || statSync(path.join(absolute, ".git"), { throwIfNoEntry: false }));
  return isProject ? { root: absolute } : (await index.places({ path: absolute }))[0]!;
}

/** On a terminal one line that is written over; in a log, a line for each step and then one every few seconds. */
function progressLine(): { show(message: string): void; end(): void } {
  const { stderr } = process;
  let last = { step: "", time: 0 };
  return {
    show(message) {
      if (stderr.isTTY) return void stderr.write(`\r\x1b[K${message.slice(0, (stderr.columns || 80) - 1)}`);
      const now = { step: message.replace(/[\d,.]+/g, ""), time: performance.now() };
      if (now.step === last.step && now.time - last.time < 5000) return;
      last = now;
      stderr.write(`${message}\n`);
    },
    end: () => void (stderr.isTTY && stderr.write("\r\x1b[K")),
  };
}

async function exportCalls({ index }: IndexCore, signal: AbortSignal): Promise<void> {
  const { result, notes } = await index.call("exportCalls", {}, { signal });
  for (const note of notes) console.error(note);
  for (let start = 0; start < result.length; start += 1000) {
    const batch = result.slice(start, start + 1000).map((call) => `${JSON.stringify(call)}\n`);
    if (!process.stdout.write(batch.join(""))) await once(process.stdout, "drain", { signal });
  }
}
