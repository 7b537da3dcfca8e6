// Hooks as Claude Code writes them: by event, a list of matchers, each with its commands.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { messageOf } from "../../base/errors";
import { sha256 } from "../../base/hash";
import { describeIssues, parseJsonc } from "../../base/jsonc";
import { didYouMean, similarNames } from "../../base/similar";
import { decodeText } from "../../base/text";
import type { Workspace } from "../../workspace/workspace";

export const hookEvents = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "UserPromptSubmit",
  "SessionStart",
  "Stop",
  "SubagentStop",
] as const;
export type HookEvent = (typeof hookEvents)[number];

export const hookFiles = [".codebuddy/hooks.json", ".claude/settings.json", ".claude/settings.local.json"];

const defaultSeconds = 60;
const maxSeconds = 600;
const maxFileBytes = 1024 * 1024;

const handler = z.object({
  type: z.string().default("command"),
  command: z.string().optional(),
  /** With these, `command` is a program and no shell is used. */
  args: z.array(z.string()).optional(),
  timeout: z.number().positive().default(defaultSeconds),
  /** A permission rule such as `Bash(git push *)`, which the call must fit as well. */
  if: z.string().optional(),
  async: z.boolean().optional(),
});
const settings = z.object({
  disableAllHooks: z.boolean().optional(),
  hooks: z
    .record(z.string(), z.array(z.object({ matcher: z.string().default(""), hooks: z.array(handler) })))
    .default({}),
});

export interface Hook extends Pick<z.infer<typeof handler>, "args" | "if" | "async"> {
  event: HookEvent;
  matcher: string;
  command: string;
  timeoutMs: number;
  /** Its file, from the workspace's root. */
  source: string;
}

export interface HookConfig {
  hooks: Hook[];
  problems: string[];
}

/** Plain names, parted by `|` or commas, are matched whole. Anything else is a regular expression. */
export function matcherFits(matcher: string, name: string): boolean {
  if (matcher === "" || matcher === "*") return true;
  if (/^[\w\s|,-]+$/.test(matcher)) return matcher.split(/[|,]/).some((part) => part.trim() === name);
  return new RegExp(matcher).test(name);
}

function readSettings(file: string): z.infer<typeof settings> {
  if (statSync(file).size > maxFileBytes) throw new Error("it is larger than 1 MB");
  const read = parseJsonc(decodeText(readFileSync(file)).text);
  if (read.kind === "invalid") throw new Error(`line ${read.line}: ${read.problem}`);
  const json = read.value;
  const misplaced = hookEvents.find((event) => Object.hasOwn(json ?? {}, event));
  if (misplaced) throw new Error(`${misplaced} must be inside "hooks"`);
  const { data, error } = settings.safeParse(json ?? {});
  if (error) throw new Error(describeIssues(error));
  return data;
}

function hooksIn({ hooks }: z.infer<typeof settings>, source: string, problems: string[]): Hook[] {
  return Object.entries(hooks).flatMap(([name, groups]) => {
    const event = hookEvents.find((known) => known === name);
    if (!event) {
      problems.push(
        `${source}: CodeBuddy has no ${name} event, so its hooks do not run.${didYouMean(similarNames(name, hookEvents, 1))}`,
      );
      return [];
    }
    return groups.flatMap(({ matcher, hooks: handlers }) =>
      handlers.flatMap(({ type, command, timeout, ...rest }) => {
        try {
          matcherFits(matcher, "");
          if (type !== "command" || !command) throw new Error('only the type "command", with a command, is run');
          return [{ ...rest, event, matcher, command, source, timeoutMs: Math.min(timeout, maxSeconds) * 1000 }];
        } catch (error) {
          problems.push(`${source}: a ${event} hook is passed over: ${messageOf(error)}.`);
          return [];
        }
      }),
    );
  });
}

export function readHooks(root: string): HookConfig {
  const config: HookConfig = { hooks: [], problems: [] };
  let isClaudeOff = false;
  for (const source of hookFiles) {
    const file = path.join(root, source);
    try {
      if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
      const found = readSettings(file);
      if (source.startsWith(".claude")) isClaudeOff = found.disableAllHooks ?? isClaudeOff;
      if (!found.disableAllHooks) config.hooks.push(...hooksIn(found, source, config.problems));
    } catch (error) {
      config.problems.push(`The hooks in ${source} do not run: ${messageOf(error)}.`);
    }
  }
  if (isClaudeOff) config.hooks = config.hooks.filter(({ source }) => !source.startsWith(".claude"));
  return config;
}

export const commandLine = ({ command, args = [] }: Hook): string => [command, ...args].join(" ");

/** What the user confirms: the commands, and the content of the workspace's scripts that they name. */
export function describeForConsent(hooks: Hook[], workspace: Workspace): string {
  const lines = hooks.map(
    (hook) => `${[hook.event, hook.matcher, hook.if].filter(Boolean).join(" ")}: ${commandLine(hook)}`,
  );
  const words = hooks.flatMap((hook) =>
    commandLine(hook)
      .replace(/["']?\$\{?(CLAUDE|CODEBUDDY)_PROJECT_DIR\}?["']?/g, ".")
      .split(/[\s"';&|]+/),
  );
  const scripts = [...new Set(words)]
    .filter((word) => /\.(\w*sh|[cm]?[jt]s|py|rb|pl|ps1|cmd|bat)$|hooks\//.test(word))
    .flatMap((word) => {
      const file = path.resolve(workspace.root, word);
      const stats = workspace.locate(file) && statSync(file, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= maxFileBytes
        ? [`${workspace.display(file)} as of ${sha256(readFileSync(file)).slice(0, 16)}`]
        : [];
    });
  return [...lines, ...scripts].join("\n");
}
