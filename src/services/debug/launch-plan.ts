import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { entryScript } from "../../base/assets";
import { ArgumentError, ToolError, userMust } from "../../base/errors";
import type { DebugConfiguration } from "../../host/debug";
import type { Host } from "../../host/host";
import type { Access } from "../../permissions/access";
import { commandEnvironment } from "../shell/environment";
import { planTests } from "../testing/detect";
import type { Workspace, WorkspacePath } from "../../workspace/workspace";
import { readLaunchEntry } from "./launch-file";
import { delve } from "./plan-go";
import { findPython } from "./python";
import { debugPython } from "./settings";

export interface DebugTarget {
  program?: string;
  args?: string[];
  test?: string;
  configuration?: string;
  breakpoints?: unknown[];
}

export interface LaunchEntry {
  folder: string;
  configuration: DebugConfiguration;
  /** It runs tests, and so stops where one fails. */
  isTest?: boolean;
  /** What the project's test script sets. */
  env?: NodeJS.ProcessEnv;
}

export interface Adapter {
  argv: string[];
  env?: NodeJS.ProcessEnv;
  /** Captures the port of an adapter that does not speak on stdio. */
  listens?: RegExp;
  exceptionFilters?: string[];
  /** Functions that are called when a test fails. */
  failureFunctions?: { name: string; condition?: string }[];
  /** What it says when it is not installed, and what to tell the user then. */
  missing?: { says: RegExp; advice: string };
}

export interface LaunchPlan extends LaunchEntry {
  /** The adapter to start ourselves. Absent when the editor has one. */
  adapter?: Adapter;
  /** A Node program to start ourselves, for the editor's debugger to attach to. */
  inspect?: { argv: string[]; cwd: string; env?: NodeJS.ProcessEnv };
  /** How it starts if the gate puts it in the sandbox. Absent where only the editor can start it. */
  inSandbox?: Omit<LaunchPlan, "accesses" | "inSandbox">;
  /** What will run, for the gate. */
  accesses: Access[];
}

const pythonTypes = ["debugpy", "python"];
const nodeTypes = ["node", "pwa-node"];

function existingFile(given: string, workspace: Workspace): WorkspacePath {
  const file = workspace.resolve(given, "read");
  if (!existsSync(file.absolute))
    throw new ToolError(`${file.display} does not exist.`, { advice: { model: "Find it with find_files." } });
  if (!statSync(file.absolute).isFile()) throw new ToolError(`${file.display} is a folder. Name one file.`);
  return file;
}

function programEntry({ absolute, display, root }: WorkspacePath, args: string[]): LaunchEntry {
  const type = /\.pyw?$/i.test(absolute)
    ? "debugpy"
    : /\.[cm]?[jt]s$/i.test(absolute)
      ? "node"
      : /\.go$/.test(absolute)
        ? "go"
        : undefined;
  if (!type)
    throw new ToolError(
      `Only Node, Python and Go programs start by their path. For ${display}, pass the name of a launch.json entry as configuration.`,
    );
  return {
    folder: root.path,
    configuration: {
      type,
      request: "launch",
      name: display,
      program: type === "go" ? path.dirname(absolute) : absolute,
      args,
      cwd: root.path,
    },
  };
}

async function testEntry(test: string, host: Host, workspace: Workspace): Promise<LaunchEntry> {
  const { debug, framework, cwd, env } = await planTests(workspace, { testPath: test }, host.env);
  if (!debug)
    throw new ToolError(`Tests of ${framework} start in the debugger through a launch.json entry.`, {
      advice: { model: "Pass its name as configuration." },
    });
  const { runtime, ...command } = debug;
  const chosen = runtime === "python" && host.settings.get(debugPython);
  const type = runtime === "python" ? "debugpy" : runtime;
  return {
    folder: cwd,
    isTest: true,
    env,
    configuration: { type, request: "launch", name: test, cwd, ...command, ...(chosen && { python: chosen }) },
  };
}

async function entryOf(
  { program, args, test, configuration }: DebugTarget,
  host: Host,
  workspace: Workspace,
): Promise<LaunchEntry> {
  if ([program, test, configuration].filter(Boolean).length !== 1)
    throw new ArgumentError("Give exactly one of program, test and configuration.");
  if (program) return programEntry(existingFile(program, workspace), args ?? []);
  if (args) throw new ToolError("args goes only with program.");
  if (configuration) return readLaunchEntry(configuration, host, workspace);
  return testEntry(test!, host, workspace);
}

function words(value: unknown): string[] {
  return [value ?? []].flat().map(String);
}

/** What the debugger starts crosses the same rules as any command. */
function accessesOf({ folder, configuration: entry }: LaunchEntry, fitsSandbox = false): Access[] {
  const cwd = typeof entry.cwd === "string" ? path.resolve(folder, entry.cwd) : folder;
  const place = {
    cwd,
    unsandboxed: !fitsSandbox,
    covers: "A yes also covers stepping through it and evaluating expressions in it.",
  };
  const runtime =
    entry.runtimeExecutable ??
    entry.python ??
    (nodeTypes.includes(entry.type)
      ? "node"
      : entry.type === "go"
        ? ["go", entry.mode === "test" ? "test" : "run"]
        : undefined);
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
    /^(type|name|request|mode|cwd|program|module|args|python|pythonArgs|runtimeExecutable|runtimeArgs|console|skipFiles|outFiles|sourceMaps|justMyCode|stopOnEntry|smartStep|autoAttachChildProcesses)$/;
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

/** What an entry uses that only the editor can supply. */
function needOfEditor(given: DebugConfiguration): string | undefined {
  return (
    /\$\{[^}]+\}/.exec(JSON.stringify(given))?.[0] ??
    ["preLaunchTask", "envFile", "connect"].find((key) => key in given)
  );
}

function planPython({ folder, configuration: given, isTest }: LaunchEntry, host: Host, wantsOwn: boolean): LaunchPlan {
  const python = words(given.python)[0] ?? findPython(host, folder, words(given.program)[0]);
  const named = given.request === "launch" ? { cwd: folder, python, ...given } : given;
  const variablePresentation = { special: "hide", function: "hide", class: "hide", protected: "inline" };
  const configuration = { variablePresentation, ...named, console: "internalConsole", redirectOutput: true };
  const unknown = needOfEditor(given);
  const bundled = host.editor?.debug?.bundledDebugpyAdapter();
  const own = {
    folder,
    // A child process would wait for a session of its own, which only the extension starts.
    configuration: { ...configuration, subProcess: false },
    adapter: {
      argv: bundled ? [python, bundled] : [python, "-m", "debugpy.adapter"],
      // pytest catches what fails a test, so in a test an error counts once it leaves the project's code.
      exceptionFilters: isTest ? ["uncaught", "userUnhandled"] : ["uncaught"],
      missing: {
        says: /No module named '?debugpy/,
        advice: `debugpy is not installed for ${python}. Install it with: ${python} -m pip install debugpy`,
      },
    },
  };
  const hasExtension = host.editor?.debug?.supports("debugpy");
  const inSandbox = !unknown && given.request === "launch" && (bundled || !hasExtension) ? own : undefined;
  const accesses = accessesOf({ folder, configuration: named }, !!inSandbox);
  if (hasExtension && !(wantsOwn && inSandbox)) {
    const env = withoutKeys(host, given.env);
    return { folder, accesses, inSandbox, configuration: { ...configuration, type: "debugpy", env } };
  }
  if (unknown)
    throw new ToolError(`"${given.name}" uses ${unknown}, which needs the editor's Python Debugger extension.`, {
      advice: { model: "Pass program or test instead." },
    });
  return { ...own, accesses, inSandbox };
}

function planNode(entry: LaunchEntry, host: Host): LaunchPlan {
  const { folder } = entry;
  // In a terminal the output would be lost to the agent.
  const capture = {
    console: "internalConsole",
    outputCapture: "std",
    env: withoutKeys(host, entry.configuration.env ?? entry.env),
  };
  const configuration = { skipFiles: ["<node_internals>/**"], ...entry.configuration, ...capture };
  const [program, ...others] = accessesOf(entry, true);
  // The debugger reaches a program's children through a Unix socket, which only the Linux sandbox lets them open.
  const fits =
    process.platform === "linux" && program?.kind === "program" && program.argv[0] === "node" && !others.length;
  if (!fits) return { folder, configuration, accesses: accessesOf(entry) };
  const inspect = { argv: program.argv, cwd: program.cwd!, env: entry.env };
  return { folder, configuration, accesses: [program], inSandbox: { folder, configuration, inspect } };
}

function ownNodeAdapter({ folder, configuration, isTest, env }: LaunchEntry): LaunchEntry & { adapter: Adapter } {
  const argv = [process.execPath, entryScript("node-debug-adapter")];
  return {
    folder,
    configuration: { cwd: folder, ...configuration, isTest },
    adapter: { argv, env: { ...env, ELECTRON_RUN_AS_NODE: "1" } },
  };
}

/** Works out what to start. Nothing runs yet. */
export async function planLaunch(target: DebugTarget, host: Host, workspace: Workspace): Promise<LaunchPlan> {
  const entry = await entryOf(target, host, workspace);
  const { folder, configuration } = entry;
  const { type } = configuration;
  // The editor's debuggers do not know a failed test from any other caught error.
  const stopsAtFailure = Boolean(entry.isTest && !target.breakpoints?.length);
  if (pythonTypes.includes(type)) return planPython(entry, host, stopsAtFailure);
  const hasOwn =
    (type === "go" || nodeTypes.includes(type)) && configuration.request === "launch" && !needOfEditor(configuration);
  if (hasOwn && (stopsAtFailure || !host.editor?.debug?.supports(type) || (type === "go" && !target.configuration))) {
    const own = type === "go" ? delve(entry, host) : ownNodeAdapter(entry);
    return { ...own, inSandbox: own, accesses: accessesOf(entry, true) };
  }
  if (!host.editor?.debug)
    throw new ToolError(
      `"${configuration.name}" needs the editor. On the command line, pass a Node, Python or Go program or test.`,
    );
  if (!host.editor.debug.supports(type))
    throw new ToolError(`No installed extension supplies the "${type}" debugger.`, {
      advice: userMust("install one."),
    });
  if (nodeTypes.includes(type) && configuration.request === "launch") return planNode(entry, host);
  return { folder, configuration, accesses: accessesOf(entry) };
}
