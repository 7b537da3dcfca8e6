// run_terminal_command as Claude Code, Codex, Gemini CLI and opencode call it.
import { z } from "zod";
import { commandLine } from "../../permissions/commands/quoting";
import type { ToolDefinition } from "../tool";
import { renamed } from "../translation";
import { unsandboxed } from "./arguments";

type Arguments = Record<string, unknown>;

const [command, folder, flag, milliseconds] = [
  z.string(),
  z.string().optional(),
  z.boolean().optional(),
  z.number().optional(),
];

export const commandForms: ToolDefinition["forms"] = {
  claude: [
    {
      name: "Bash",
      input: z.object({
        command,
        timeout: milliseconds,
        run_in_background: flag,
        dangerouslyDisableSandbox: unsandboxed,
      }),
    },
  ],
  codex: [
    {
      name: "shell_command",
      input: z.object({
        command,
        workdir: folder,
        timeout_ms: milliseconds,
        background: flag,
        with_escalated_permissions: unsandboxed,
      }),
    },
  ],
  gemini: [
    {
      name: "run_shell_command",
      input: z.object({ command, dir_path: folder, is_background: flag, timeout: milliseconds, unsandboxed }),
    },
  ],
};

/** Codex gives a program and its arguments, which are mostly a shell and its script. */
function asText(argv: string[]): string {
  const [program = "", option = "", script] = argv;
  if (program === "apply_patch") return argv.join("\n");
  return argv.length === 3 && script && /(^|\/)(ba|z)?sh$/.test(program) && /^-l?c$/.test(option)
    ? script
    : commandLine(argv);
}

export function translateCommand({
  cmd,
  command = cmd,
  sandbox_permissions: permissions,
  ...args
}: Arguments): Arguments {
  const meaningless = ["yield_time_ms", "max_output_tokens", "login", "shell", "tty", "prefix_rule"];
  return {
    command: Array.isArray(command) ? asText(command.map(String)) : command,
    ...(permissions === "require_escalated" && { unsandboxed: true }),
    ...renamed(args, {
      ...{ run_in_background: "background", is_background: "background" },
      ...{ dangerouslyDisableSandbox: "unsandboxed", with_escalated_permissions: "unsandboxed" },
      ...Object.fromEntries(meaningless.map((name) => [name, undefined])),
    }),
  };
}

/** Codex's models also edit by running `apply_patch` in the shell. Only a command that does nothing else is taken for that. */
export function asPatch({ command, cwd }: Arguments): { name: string; args: Arguments } | undefined {
  const whole = /^\s*apply_patch\s*(?:<<-?\s*['"]?(\w+)['"]?)?\s*(\*\*\* Begin Patch[^]*\*\*\* End Patch)\s*\1\s*$/;
  const patch = typeof command === "string" ? whole.exec(command)?.[2] : undefined;
  if (!patch) return undefined;
  const inFolder = (_line: string, heading: string, file: string): string =>
    `${heading}${/^([/\\]|\w:)/.test(file) ? file : `${cwd}/${file}`}`;
  return {
    name: "apply_patch",
    args: { input: cwd ? patch.replace(/^(\*\*\* (?:\w+ File|Move to): )(.+)$/gm, inFolder) : patch },
  };
}
