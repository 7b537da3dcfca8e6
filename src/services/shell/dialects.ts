import path from "node:path";
import { ToolError } from "../../base/errors";
import type { Host } from "../../host/host";
import { quoteWord } from "../../permissions/commands/quoting";
import { findProgram } from "../../workspace/programs";
import { shellPath } from "./settings";

/** How to talk to one shell. */
export interface Dialect {
  path: string;
  /** What the model is told. */
  description: string;
  /** Whether the gate's grammar fits it. */
  posix: boolean;
  /** Its arguments must reach it without the quoting that Node adds on Windows. */
  verbatim?: boolean;
  commandArguments(command: string): string[];
  quote(word: string): string;
  /** The arguments that make it read commands from its input. */
  sessionArguments: string[];
  /** A line that runs `command`, then prints `mark`, the exit code, a space, the current folder and a line break. */
  sessionLine(command: string, mark: string): string;
}

export function userShell({ settings, env }: Pick<Host, "settings" | "env">): Dialect {
  const named = settings.get(shellPath);
  const usable = env.SHELL && !/(nologin|false)$/.test(env.SHELL) ? [env.SHELL] : [];
  const usual =
    process.platform === "win32" ? ["pwsh", "powershell", env.ComSpec ?? "cmd"] : ["bash", "/bin/bash", "/bin/sh"];
  for (const name of named ? [named] : [...usable, ...usual]) {
    const found = findProgram(name, env);
    if (found) return dialectOf(found, process.platform);
  }
  throw new ToolError(
    `The shell ${named || "of this system"} was not found. Set codebuddy.terminal.shell to its path.`,
  );
}

export function dialectOf(file: string, platform: NodeJS.Platform): Dialect {
  const name = path.win32
    .basename(file)
    .replace(/\.exe$/i, "")
    .toLowerCase();
  if (name === "pwsh" || name === "powershell") return powerShell(file, name === "powershell");
  if (name === "cmd") return commandPrompt(file);
  if (name === "fish") return fish(file);
  return posixShell(file, name, platform === "win32");
}

function posixShell(file: string, name: string, onWindows: boolean): Dialect {
  // Git Bash takes `>nul` for a file, which Windows can then hardly delete.
  const fit = (command: string): string =>
    onWindows ? command.replace(/(>\s*)nul(?=$|[\s;&|)])/gi, "$1/dev/null") : command;
  // Without `command`, a syntax error in `eval` ends a strict POSIX shell. Zsh has no such form.
  const evaluate = name === "zsh" ? "eval" : "command eval";
  const folder = onWindows ? '"$(pwd -W)"' : '"$PWD"';
  // Node's pipes are sockets. Bash takes a socket on its input for a remote login, and would run ~/.bashrc.
  const options = name === "bash" ? ["--norc"] : [];
  return {
    path: file,
    description: onWindows ? `Git Bash (${name}) on Windows` : name,
    posix: /^(ba|da|z|k|mk|a)?sh$/.test(name),
    commandArguments: (command) => [...options, "-c", fit(command.replace(/^-/, " -"))],
    quote: quoteWord,
    sessionArguments: ["-s"],
    sessionLine: (command, mark) =>
      `${evaluate} ${quoteWord(fit(command))} </dev/null; command printf '%s%s %s\\n' ${mark} "$?" ${folder}\n`,
  };
}

function fish(file: string): Dialect {
  const quote = (word: string): string => `'${word.replace(/['\\]/g, "\\$&")}'`;
  // Fish runs its input only once that has ended, so a session reads it record by record.
  const loop = "while read --null --local line; eval $line; end";
  return {
    path: file,
    description: "fish",
    posix: false,
    commandArguments: (command) => ["-c", command],
    quote,
    sessionArguments: ["-c", loop],
    sessionLine: (command, mark) => `eval ${quote(command)} </dev/null; printf '%s%s %s\\n' ${mark} $status $PWD\0`,
  };
}

function powerShell(file: string, builtIn: boolean): Dialect {
  const options = ["-NoLogo", "-NoProfile", "-NonInteractive"];
  const setUp =
    "$ProgressPreference='SilentlyContinue'; [Console]::OutputEncoding=$OutputEncoding=[Text.UTF8Encoding]::new($false)";
  // Base64 takes the text past Windows' quoting and the console's code page.
  const run = (command: string): string => {
    const script = Buffer.from(`${command}\n$global:codebuddyOk=$?`).toString("base64");
    return (
      `${setUp}; $global:LASTEXITCODE=0; $global:codebuddyOk=$false; ` +
      // A table is printed only when its pipeline ends, which `exit` would skip.
      "$codebuddyOut={ Out-Default }.GetSteppablePipeline(); $codebuddyOut.Begin($true); " +
      `try { Invoke-Expression ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${script}'))) | & { process { $codebuddyOut.Process($_) } } } ` +
      "catch { [Console]::Error.WriteLine($_) } finally { $codebuddyOut.End() }; " +
      "$codebuddyCode=if ($codebuddyOk) { 0 } elseif ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }"
    );
  };
  return {
    path: file,
    description: builtIn ? "Windows PowerShell 5.1 (it has no && or ||)" : "PowerShell 7",
    posix: false,
    commandArguments: (command) => [...options, "-Command", `${run(command)}; exit $codebuddyCode`],
    quote: (word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`,
    sessionArguments: [...options, "-Command", "-"],
    sessionLine: (command, mark) =>
      `${run(command)}; [Console]::Out.WriteLine('${mark}' + $codebuddyCode + ' ' + $PWD.Path)\n`,
  };
}

function commandPrompt(file: string): Dialect {
  return {
    path: file,
    description: "Windows cmd.exe",
    posix: false,
    verbatim: true,
    commandArguments: (command) => ["/d", "/s", "/c", `"chcp 65001>nul & ${command}"`],
    quote: (word) => `"${word.replaceAll('"', '""')}"`,
    sessionArguments: ["/d", "/q", "/k", '"chcp 65001>nul & prompt $S"'],
    sessionLine: (command, mark) => `(${command}) <nul\r\necho ${mark}%errorlevel% "%cd%"\r\n`,
  };
}
