// A call as a hook sees it: under the name and with the input that Claude Code has for the same job.
import { existsSync } from "node:fs";
import picomatch from "picomatch";
import type { Access } from "../../permissions/access";
import type { Workspace } from "../../workspace/workspace";
import type { Arguments } from "../arguments";
import type { BoundTool } from "../bound-tool";

export interface ToolUse {
  /** The first is given as `tool_name`. A matcher may name any. */
  names: string[];
  input: Record<string, unknown>;
  /** It stands for the whole call, so a hook may change its input. */
  isWhole?: boolean;
}

type Spelling = (args: Arguments, absolute: (given: unknown) => string) => [names: string[], input: ToolUse["input"]];

const spellings: Record<string, Spelling> = {
  analyze_files_for_question: ({ filePath, startLine }, absolute) => [
    ["Read"],
    { file_path: absolute(filePath), offset: startLine },
  ],
  ripgrep_search: ({ pattern, dirPath, glob }, absolute) => [["Grep"], { pattern, path: absolute(dirPath), glob }],
  find_files: ({ query, dirPath }, absolute) => [["Glob"], { pattern: query, path: absolute(dirPath) }],
  list_files: ({ dirPath }, absolute) => [["LS"], { path: absolute(dirPath) }],
  web_fetch: (args) => [["WebFetch"], args],
  web_search: (args) => [["WebSearch"], args],
  task: ({ subagent_type, description }) => [["Task", "Agent"], { subagent_type, description, prompt: description }],
  manage_tasks: ({ tasks, task }) => [["TodoWrite"], { todos: tasks ?? [task] }],
};

/** Any way of changing a file is an `Edit` or a `Write` of it, so that no guard can be walked around. */
export function fileUse({ name }: BoundTool, file: string, text?: { before: string; after: string }): ToolUse {
  const own = name === "notebook_edit" ? ["NotebookEdit", name] : [name];
  return existsSync(file)
    ? {
        names: ["Edit", "MultiEdit", ...own],
        input: { file_path: file, old_string: text?.before ?? "", new_string: text?.after ?? "" },
      }
    : { names: ["Write", ...own], input: { file_path: file, content: text?.after ?? "" } };
}

/** Likewise, every command is a `Bash`, whichever tool runs it. */
export function commandUses({ name }: BoundTool, accesses: Access[]): ToolUse[] {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return accesses.flatMap((access) => {
    const command =
      access.kind === "command" ? access.command : access.kind === "program" && access.argv.map(quoted).join(" ");
    return command ? [{ names: ["Bash", name], input: { command }, isWhole: name === "run_terminal_command" }] : [];
  });
}

/** What is known of a call before it runs. An edit tool's files are known once it has planned its change. */
export function usesOf(tool: BoundTool, args: Arguments, accesses: Access[], workspace: Workspace): ToolUse[] {
  const absolute = (given: unknown): string => workspace.absolute(typeof given === "string" ? given : ".");
  const { name, mcp } = tool;
  if (mcp) return [{ names: [`mcp__${mcp.server}__${mcp.tool}`, name], input: args, isWhole: true }];
  if (name === "edit_file" && !args.edits) {
    const { filePath, content, search: old_string, replace: new_string, replaceAll: replace_all } = args;
    const file_path = absolute(filePath);
    return content === undefined
      ? [
          {
            names: ["Edit", "MultiEdit", name],
            input: { file_path, old_string, new_string, replace_all },
            isWhole: true,
          },
        ]
      : [{ names: ["Write", name], input: { file_path, content }, isWhole: true }];
  }
  if (tool.effectOf(args) === "edit") return [];
  const commands = commandUses(tool, accesses);
  if (commands.length) return commands;
  const [names = [], input = args] = spellings[name]?.(args, absolute) ?? [];
  return [{ names: [...names, name], input, isWhole: true }];
}

/** Whether a use fits a rule such as `Bash(git push *)` or `Edit(*.ts)`. */
export function ruleFits(rule: string, { names, input }: ToolUse, workspace: Workspace): boolean {
  const [, tool = "", pattern = "*"] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  // A rule for Edit covers every tool that edits.
  if (!names.includes(tool) && !(tool === "Edit" && names.includes("Write"))) return false;
  if (typeof input.file_path === "string") {
    const glob = pattern.replace(/^\.?\//, "");
    return picomatch.isMatch(workspace.display(input.file_path), glob, { dot: true, basename: !glob.includes("/") });
  }
  if (typeof input.command !== "string") return true;
  const source = pattern
    .replace(/[.+?^${}()|[\]\\]/g, "\\$&")
    .replace(/[ :]\*$/, "( *)?")
    .replaceAll("*", ".*");
  const parts = input.command.split(/&&|\|\||\$\(|[;|&\n`()]/).map((part) => part.trim().replace(/^(\w+=\S*\s+)+/, ""));
  return [input.command, ...parts].some((part) => new RegExp(`^${source}$`, "s").test(part));
}
