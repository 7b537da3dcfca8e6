import { ToolError } from "../base/errors";
import type { UserChannel } from "../host/caller";
import { nobodyToAsk } from "../host/standing-answers";
import { commandLine } from "../permissions/commands/quoting";
import type { Gate } from "../permissions/gate";
import type { ToolProvider } from "../pipeline/tool-provider";
import type { AllowRule, ApprovalRequest } from "../protocol/permissions";

type Rule = Pick<AllowRule, "kind" | "value">;

/** Reads a value of `--allow`. Claude Code's `Bash(npm test:*)` is understood too. */
export function parseAllowRule(given: string, tools: ToolProvider): Rule {
  const [, kind, named] = /^(command|tool|mcp|host):(.*)$/s.exec(given.trim()) ?? [];
  const wrapped = /^bash\((.*?)[: ]?\*?\)$/is.exec(given.trim())?.[1];
  const value = (named ?? wrapped ?? given).trim();
  if (!value) throw new ToolError('--allow needs a rule, such as "npm publish", web_search or host:example.com.');
  if (kind === "host") return { kind, value: value.toLowerCase() };
  if (kind === "mcp" || (!kind && /^[\w-]+\/[\w-]+$/.test(value) && wrapped === undefined))
    return { kind: "mcp", value };
  const isTool =
    kind === "tool" || (!kind && wrapped === undefined && tools.builtIn.some(({ name }) => name === value));
  if (!isTool) return { kind: "command", value: value.replace(/\s+/g, " ") };
  if (!tools.builtIn.some(({ name }) => name === value))
    throw new ToolError(`--allow names ${value}, which is no tool. \`codebuddy call --list\` shows them.`);
  return { kind: "tool", value };
}

/** Refuses what needs approval, and says which flag would let it through. */
export function unattendedUser(gate: Gate): UserChannel {
  const refusing = (flags: string[]): UserChannel => {
    if (gate.state.mode === "full")
      return nobodyToAsk(
        "This needs approval in every mode, and there is no terminal to ask in. Leave it to the user.",
      );
    const all = [...flags, "--yolo"].join(" or ");
    return nobodyToAsk(`This needs approval, and there is no terminal to ask in. The user can run again with ${all}.`);
  };
  const auto = (): string[] => (gate.state.mode === "ask" ? ["--approval auto"] : []);
  const allowing = ({ rules = [] }: ApprovalRequest): string[] => {
    const flags = rules.map(({ kind, value }) => `--allow ${commandLine([kind === "host" ? `host:${value}` : value])}`);
    return flags.length ? [flags.join(" ")] : [];
  };
  return {
    ...refusing([]),
    approve: (request, signal) => refusing([...allowing(request), ...auto()]).approve(request, signal),
    review: (request, signal) => refusing(auto()).review(request, signal),
  };
}
