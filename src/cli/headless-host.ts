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
export function createHeadlessHost({ workspace, trustWorkspace, env, isIndexProcess }: HeadlessOptions): Host {
  const root = path.resolve(workspace);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ToolError(`${root} is not a folder. Give --workspace a folder that exists.`);
  }
  const home = dataHome(env);
  const said = new Set<string>();
  const sayOnce = (message: string): void => {
    if (!said.has(message)) process.stderr.write(`${message}\n`);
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
    log: (level, message) => void (env.CODEBUDDY_DEBUG && process.stderr.write(`[${level}] ${message}\n`)),
    notify: (level, message) =>
      sayOnce(level === "info" ? message : `${level === "warn" ? "Warning" : "Error"}: ${message}`),
    progress: (title, work) => {
      let shown = Date.now();
      return work((message, fraction) => {
        if (Date.now() - shown < progressIntervalMs) return;
        shown = Date.now();
        process.stderr.write(
          `${title}: ${message}${fraction === undefined ? "" : ` (${Math.round(fraction * 100)}%)`}\n`,
        );
      });
    },
    confirm: async (question) => {
      if (!trustWorkspace) sayOnce(`Not confirmed: ${question} Pass --trust-workspace to say yes.`);
      return trustWorkspace;
    },
    prompt: async () => undefined,
  };
}
