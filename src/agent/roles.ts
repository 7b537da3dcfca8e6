import type { Role } from "../services/knowledge/custom-roles";
import { matchesFilter, type ToolFilter } from "../pipeline/role-filter";

const everySubagent = [
  "files",
  "find_symbol",
  "trace_path",
  "search_vector_db",
  "think",
  "load_tools",
  "call_tool",
  "read_result",
];
const withGraph = ["index_status", "check_index_coverage"];
const commands = ["run_terminal_command", "run_tests", "job_output", "job_kill"];
const edits = ["edit_file", "patch", "get_diagnostics"];

const builtInRoles: Role[] = [
  {
    name: "code-analyzer",
    description: "explains code, finds defects",
    tools: [...commands, "impact", "analyze_code", "find_patterns", "scan_security", "get_diagnostics", "git_read"],
    prompt:
      "You explain how code works and find its defects. Follow real call paths, and rank findings by what they would cost a user.",
  },
  {
    name: "doc-writer",
    description: "writes docs",
    tools: ["edit_file", "patch", "generate_docs", "git_read", "web_search", "web_fetch"],
    prompt:
      "You write documentation in the project's own style. State only what the code shows, and rewrite what is out of date rather than adding to it.",
  },
  {
    name: "debugger",
    description: "runs a bug to its cause",
    tools: [...commands, ...edits, "debug", "git_read", "browser"],
    prompt:
      "You find the cause of a bug. Reproduce it, stop in the debugger and read real values before you form a theory. Fix the cause, then run the failing case again.",
  },
  {
    name: "file-organizer",
    description: "moves and renames",
    tools: [...commands, ...edits, "compose_files", "rename", "impact", "git_ops"],
    prompt:
      "You move and rename files and symbols. Find every importer first, and change a file and its importers in one compose_files call.",
  },
  {
    name: "architect",
    description: "designs changes",
    tools: ["get_architecture_knowledge", "impact", "find_cycles", "manage_adr", "git_read", "web_search", "web_fetch"],
    prompt:
      "You design changes. Learn the present structure and its recorded decisions, weigh the real options, and recommend one with its steps and risks.",
  },
  {
    name: "reviewer",
    description: "reviews changes",
    tools: ["git_read", "review_changes", "detect_changes", "impact", "get_diagnostics", "run_tests", "job_output"],
    prompt:
      "You review code. Look for wrong behaviour, callers that were left behind and missing tests before style. Give each finding its path:line, the case that fails and a fix. If nothing is wrong, say so.",
  },
  {
    name: "tester",
    description: "writes and runs tests, drives a browser",
    tools: [...commands, ...edits, "analyze_code", "browser"],
    prompt:
      "You write and run tests in the project's own framework and style. A test must fail when the behaviour is wrong. Never weaken one to make it pass, and stop the jobs that you start.",
  },
  {
    name: "architecture-expert",
    description: "explains the system",
    tools: [
      "get_architecture_knowledge",
      "search_graph",
      "query_graph",
      "get_graph_schema",
      "cross_language",
      "check_index_coverage",
    ],
    prompt:
      "You answer questions about how the system is built: its parts, boundaries and flows, each shown by the code that proves it.",
  },
  {
    name: "general-purpose",
    description: "any task",
    prompt: "You carry out the assignment with whatever tools it takes.",
  },
];

/** A user's role replaces a built-in one of the same name. */
export function allRoles(custom: Role[]): Role[] {
  return [...new Map([...builtInRoles, ...custom].map((role) => [role.name, role])).values()];
}

export function toolsOf({ tools, disallowedTools = [] }: Role): ToolFilter {
  // To forbid one way of editing or of running a command is to forbid them all.
  const forbidden = disallowedTools.map(
    (name) => `!${/^(edit|write)$/i.test(name) ? "edit" : /^bash$/i.test(name) ? "terminal" : name}`,
  );
  if (!tools) return forbidden.length ? ["*", ...forbidden] : undefined;
  return [
    ...everySubagent,
    ...tools,
    ...forbidden,
    ...(matchesFilter({ name: "", group: "graph" }, tools) ? withGraph : []),
  ];
}
