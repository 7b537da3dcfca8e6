import path from "node:path";
import { judgeCommand, type CommandRules } from "../../../src/permissions/commands/judge";
import { Workspace } from "../../../src/workspace/workspace";

/** The gate's decision on a command. Nothing is run, so any command is safe to ask about. */
export function decider(root: string, home: string) {
  const workspace = new Workspace([{ name: "project", path: root }], path.join(home, "data"));
  return (command: string, rules: Partial<CommandRules> & { allowed?: string[] } = {}) =>
    judgeCommand(
      { kind: "command", command },
      {
        ...{
          mode: "auto",
          workspace,
          userHome: home,
          dataHome: path.join(home, "data"),
          posix: true,
          denyPatterns: [],
        },
        allowedPrefixes: () => rules.allowed ?? [],
        sandboxProblem: async () => undefined,
        guardsWrites: async () => true,
        undoRoom: () => ({ bytes: 1024 ** 3 }),
        ...rules,
      },
    );
}

export const noSandbox = { sandboxProblem: async () => "There is no sandbox." };
export const declines = { approve: async () => ({ choice: "deny" as const }) };
export const rulesFile = ".codebuddy/permissions.json";
