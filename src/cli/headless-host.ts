import { statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { ToolError } from "../base/errors";
import { dataHome } from "../host/data-home";
import type { Host, Secrets } from "../host/host";
import { FileSettings } from "./file-settings";

export interface HeadlessOptions {
  workspace: string;
  /** `--trust-workspace`: the answer to every question about what the workspace supplies. */
  trustWorkspace: boolean;
  env: NodeJS.ProcessEnv;
  isIndexProcess?: boolean;
  /** Without `trustWorkspace`, those questions are put to the terminal. */
  askInTerminal?: boolean;
  /** Shows a line that is no part of the answer. */
  write?(line: string): void;
}

const progressIntervalMs = 2000;

/** The command line keeps no secrets: keys come from the environment. */
function passingSecrets(): Secrets {
  const values = new Map<string, string>();
  return {
    get: async (key) => values.get(key),
    set: async (key, value) => void values.set(key, value),
    delete: async (key) => void values.delete(key),
  };
}

/** Everything that is not a command's answer goes to stderr. */
export function createHeadlessHost({
  workspace,
  trustWorkspace,
  env,
  isIndexProcess,
  askInTerminal,
  write = (line) => void process.stderr.write(`${line}\n`),
}: HeadlessOptions): Host & { settings: FileSettings } {
  const root = path.resolve(workspace);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ToolError(`${root} is not a folder. Give --workspace a folder that exists.`);
  }
  const home = dataHome(env);
  const said = new Set<string>();
  const sayOnce = (message: string): void => {
    if (!said.has(message)) write(message);
    said.add(message);
  };
  return {
    folders: [{ name: path.basename(root), path: root }],
    dataHome: home,
    userHome: os.homedir(),
    env,
    isIndexProcess,
    isTrusted: () => true,
    settings: new FileSettings(path.join(home, "settings.json"), path.join(root, ".vscode", "settings.json"), sayOnce),
    secrets: passingSecrets(),
    log: (level, message) => void (env.CODEBUDDY_DEBUG && write(`[${level}] ${message}`)),
    notify: (level, message) =>
      sayOnce(level === "info" ? message : `${level === "warn" ? "Warning" : "Error"}: ${message}`),
    progress: (title, work) => {
      let shown = Date.now();
      return work((message, fraction) => {
        if (Date.now() - shown < progressIntervalMs) return;
        shown = Date.now();
        write(`${title}: ${message}${fraction === undefined ? "" : ` (${Math.round(fraction * 100)}%)`}`);
      });
    },
    confirm: async (question, detail) => {
      if (!trustWorkspace && askInTerminal)
        return (await import("./terminal-user")).confirmInTerminal(detail, question, new AbortController().signal);
      if (!trustWorkspace) sayOnce(`Not confirmed: ${question} Pass --trust-workspace to say yes.`);
      return trustWorkspace;
    },
    prompt: async () => undefined,
  };
}
