// How each harness spells the things that every agent does.
export interface Call {
  name: string;
  args: object;
}

export interface Item {
  text: string;
  status: "pending" | "in_progress" | "completed";
}

export interface Harness {
  name: string;
  read(file: string, from?: number, lines?: number): Call;
  search(pattern: string, folder: string): Call;
  list(folder: string): Call;
  edit(file: string, old: string, now: string): Call;
  write(file: string, content: string): Call;
  run(command: string, inBackground?: boolean): Call;
  plan(items: Item[], isFirst: boolean): Call;
  delegate(role: string, prompt: string): Call;
}

const call = (name: string, args: object): Call => ({ name, args });
const marked = (mark: string, text: string) => text.replace(/\n$/, "").replace(/^/gm, mark);
const patch = (body: string) => call("apply_patch", { input: `*** Begin Patch\n${body}\n*** End Patch` });
const todos = (items: Item[]) => items.map(({ text, status }) => ({ content: text, status, activeForm: text }));

export const claudeCode: Harness = {
  name: "Claude Code",
  read: (file_path, offset, limit) => call("Read", { file_path, offset, limit }),
  search: (pattern, path) => call("Grep", { pattern, path, output_mode: "content", "-n": true }),
  list: (path) => call("Glob", { pattern: "*", path }),
  edit: (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string }),
  write: (file_path, content) => call("Write", { file_path, content }),
  run: (command, run_in_background) =>
    call("Bash", { command, description: "Run it", timeout: 300_000, run_in_background }),
  plan: (items) => call("TodoWrite", { todos: todos(items) }),
  delegate: (subagent_type, prompt) => call("Task", { subagent_type, description: "Second look", prompt }),
};

const shell = (command: string) => call("shell_command", { command, workdir: ".", timeout_ms: 300_000 });

export const codex: Harness = {
  ...claudeCode,
  name: "Codex",
  read: (file, from = 1, lines = 250) => shell(`sed -n '${from},${from + lines - 1}p' ${file}`),
  search: (pattern, path) => call("grep_files", { pattern, path }),
  list: (dir_path) => call("list_dir", { dir_path, depth: 1 }),
  edit: (file, old, now) => patch(`*** Update File: ${file}\n@@\n${marked("-", old)}\n${marked("+", now)}`),
  write: (file, content) => patch(`*** Add File: ${file}\n${marked("+", content)}`),
  run: shell,
  plan: (items) => call("update_plan", { plan: items.map(({ text, status }) => ({ step: text, status })) }),
};

export const geminiCli: Harness = {
  ...claudeCode,
  name: "Gemini CLI",
  read: (file_path, start_line, lines) =>
    call("read_file", { file_path, start_line, end_line: start_line && lines && start_line + lines - 1 }),
  search: (pattern, dir_path) => call("grep_search", { pattern, dir_path }),
  list: (dir_path) => call("list_directory", { dir_path }),
  edit: (file_path, old_string, new_string) =>
    call("replace", { file_path, instruction: "Make the change", old_string, new_string }),
  write: (file_path, content) => call("write_file", { file_path, content }),
  run: (command, is_background) => call("run_shell_command", { command, description: "Run it", is_background }),
  plan: (items) => call("write_todos", { todos: items.map(({ text, status }) => ({ description: text, status })) }),
};

export const opencode: Harness = {
  name: "opencode",
  read: (filePath, offset, limit) => call("read", { filePath, offset, limit }),
  search: (pattern, path) => call("grep", { pattern, path }),
  list: (path) => call("list", { path }),
  edit: (filePath, oldString, newString) => call("edit", { filePath, oldString, newString }),
  write: (filePath, content) => call("write", { filePath, content }),
  run: (command) => call("bash", { command, description: "Run it", timeout: 300_000 }),
  plan: (items) =>
    call("todowrite", { todos: items.map(({ text, status }) => ({ content: text, status, priority: "high" })) }),
  delegate: (subagent_type, prompt) => call("task", { subagent_type, description: "Second look", prompt }),
};

/** CodeBuddy's own names, which are all that the release takes. */
export const codeBuddy: Harness = {
  name: "CodeBuddy",
  read: (filePath, startLine, lines) =>
    call("analyze_files_for_question", { filePath, startLine, endLine: startLine && lines && startLine + lines - 1 }),
  search: (pattern, dirPath) => call("ripgrep_search", { pattern, dirPath }),
  list: (dirPath) => call("list_files", { dirPath }),
  edit: (filePath, search, replace) => call("edit_file", { filePath, mode: "replace", search, replace }),
  write: (filePath, content) => call("edit_file", { filePath, mode: "overwrite", content }),
  run: (command, background) => call("run_terminal_command", { command, background }),
  plan: (items, isFirst) =>
    call("manage_tasks", {
      action: isFirst ? "add" : "update",
      tasks: items.map(({ text, status }, at) => (isFirst ? { content: text, status } : { id: `${at + 1}`, status })),
    }),
  delegate: (subagent_type, description) => call("task", { subagent_type, description }),
};
