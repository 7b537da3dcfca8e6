import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { ToolError } from "../base/errors";
import type { DebugConfiguration } from "../host/debug";
import type { Host } from "../host/host";
import type { Access } from "../permissions/access";
import { commandEnvironment } from "../shell/environment";
import { planTests } from "../testing/detect";
import type { Workspace, WorkspacePath } from "../workspace/workspace";
import { readLaunchEntry } from "./launch-file";
import { findPython } from "./python";
import { debugPython } from "./settings";

export interface DebugTarget {
  program?: string;
  args?: string[];
  test?: string;
  configuration?: string;
}

interface LaunchEntry {
  folder: string;
  configuration: DebugConfiguration;
}

export interface LaunchPlan extends LaunchEntry {
  /** The adapter to start ourselves. Absent when the editor has one. */
  adapter?: { argv: string[]; isMissing: RegExp; howToInstall: string };
  /** What will run, for the gate. */
  accesses: Access[];
}

const pythonTypes = ["debugpy", "python"];
const nodeTypes = ["node", "pwa-node"];

function existingFile(given: string, workspace: Workspace): WorkspacePath {
  const file = workspace.resolve(given, "read");
  if (!existsSync(file.absolute)) throw new ToolError(`${file.display} does not exist. Find it with find_files.`);
  if (!statSync(file.absolute).isFile()) throw new ToolError(`${file.display} is a folder. Name one file.`);
  return file;
}

function programEntry({ absolute, display, root }: WorkspacePath, args: string[]): LaunchEntry {
  const type = /\.pyw?$/i.test(absolute) ? "debugpy" : /\.[cm]?[jt]s$/i.test(absolute) ? "node" : undefined;
  if (!type)
    throw new ToolError(
      `Only Node and Python programs start by their path. For ${display}, pass the name of a launch.json entry as configuration.`,
    );
  return {
    folder: root.path,
    configuration: { type, request: "launch", name: display, program: absolute, args, cwd: root.path },
  };
}

async function testEntry(test: string, host: Host, workspace: Workspace): Promise<LaunchEntry> {
  const { debug, framework, cwd } = await planTests(workspace, { testPath: test }, host.env);
  if (!debug)
    throw new ToolError(
      `Tests of ${framework} start in the debugger through a launch.json entry. Pass its name as configuration.`,
    );
  const { runtime, ...command } = debug;
  const chosen = runtime === "python" && host.settings.get(debugPython);
  const type = runtime === "python" ? "debugpy" : "node";
  return {
    folder: cwd,
    configuration: { type, request: "launch", name: test, cwd, ...command, ...(chosen && { python: chosen }) },
  };
}

async function entryOf(
  { program, args, test, configuration }: DebugTarget,
  host: Host,
  workspace: Workspace,
): Promise<LaunchEntry> {
  if ([program, test, configuration].filter(Boolean).length !== 1)
    throw new ToolError("Give exactly one of program, test and configuration.");
  if (program) return programEntry(existingFile(program, workspace), args ?? []);
  if (args) throw new ToolError("args goes only with program.");
  if (configuration) return readLaunchEntry(configuration, host, workspace);
  return testEntry(test!, host, workspace);
}

function words(value: unknown): string[] {
  return [value ?? []].flat().map(String);
}

/** The debugger runs outside the sandbox, and what it starts crosses the same rules as any command. */
function accessesOf({ folder, configuration: entry }: LaunchEntry): Access[] {
  const place = { cwd: typeof entry.cwd === "string" ? path.resolve(folder, entry.cwd) : folder, unsandboxed: true };
  const runtime = entry.runtimeExecutable ?? entry.python ?? (nodeTypes.includes(entry.type) ? "node" : undefined);
  const argv = [
    runtime,
    entry.runtimeArgs ?? entry.pythonArgs,
    entry.module ? ["-m", entry.module] : entry.program,
    entry.args,
  ].flatMap(words);
  const accesses: Access[] = [];
  if (typeof entry.command === "string") accesses.push({ kind: "command", command: entry.command, ...place });
  if (entry.request === "launch" && argv.length) accesses.push({ kind: "program", argv, ...place });
  // Other keys may run more than the command line shows: tasks, variables that load code, a debugger's own commands.
  const plainKeys =
    /^(type|name|request|cwd|program|module|args|python|pythonArgs|runtimeExecutable|runtimeArgs|console|skipFiles|outFiles|sourceMaps|justMyCode|stopOnEntry|smartStep|autoAttachChildProcesses)$/;
  if (
    !accesses.length ||
    !Object.keys(entry).every((key) => plainKeys.test(key)) ||
    argv.some((word) => word.includes("${"))
  ) {
    accesses.push({
      kind: "confirm",
      title: `Start the debug configuration "${entry.name}"?`,
      subject: JSON.stringify(entry, null, 2),
    });
  }
  return accesses;
}

/** A variable set to null is taken out of the program's environment. */
function withoutKeys(host: Host, own: unknown): object {
  const allowed = commandEnvironment(host.env);
  return {
    ...Object.fromEntries(Object.keys(host.env).flatMap((name) => (name in allowed ? [] : [[name, null]]))),
    ...(own as object),
  };
}

function planPython({ folder, configuration: given }: LaunchEntry, host: Host): LaunchPlan {
  const python = words(given.python)[0] ?? findPython(host, folder);
  const named = given.request === "launch" ? { cwd: folder, python, ...given } : given;
  const accesses = accessesOf({ folder, configuration: named });
  const variablePresentation = { special: "hide", function: "hide", class: "hide", protected: "inline" };
  const configuration = { variablePresentation, ...named, console: "internalConsole", redirectOutput: true };
  if (host.editor?.debug.supports("debugpy")) {
    return {
      folder,
      accesses,
      configuration: { ...configuration, type: "debugpy", env: withoutKeys(host, given.env) },
    };
  }
  const unknown =
    /\$\{[^}]+\}/.exec(JSON.stringify(given))?.[0] ??
    ["preLaunchTask", "envFile", "connect"].find((key) => key in given);
  if (unknown)
    throw new ToolError(
      `"${given.name}" uses ${unknown}, which needs the editor's Python Debugger extension. Pass program or test instead.`,
    );
  return {
    folder,
    accesses,
    // A child process would wait for a session of its own, which only the extension starts.
    configuration: { ...configuration, subProcess: false },
    adapter: {
      argv: [python, "-m", "debugpy.adapter"],
      isMissing: /No module named '?debugpy/,
      howToInstall: `debugpy is not installed for ${python}. Install it with: ${python} -m pip install debugpy`,
    },
  };
}

/** Works out what to start. Nothing runs yet. */
export async function planLaunch(target: DebugTarget, host: Host, workspace: Workspace): Promise<LaunchPlan> {
  const entry = await entryOf(target, host, workspace);
  const { folder, configuration } = entry;
  const { type } = configuration;
  if (pythonTypes.includes(type)) return planPython(entry, host);
  if (!host.editor)
    throw new ToolError(
      `Debugging ${type} programs needs the editor. On the command line only Python can be debugged.`,
    );
  if (!host.editor.debug.supports(type))
    throw new ToolError(`No installed extension supplies the "${type}" debugger. Ask the user to install one.`);
  const accesses = accessesOf(entry);
  if (!nodeTypes.includes(type) || configuration.request !== "launch") return { folder, configuration, accesses };
  // In a terminal the output would be lost to the agent.
  const capture = { console: "internalConsole", outputCapture: "std", env: withoutKeys(host, configuration.env) };
  return { folder, accesses, configuration: { skipFiles: ["<node_internals>/**"], ...configuration, ...capture } };
}
