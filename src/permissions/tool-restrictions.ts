import { type Advice } from "../base/errors";
import type { Profile } from "../protocol/permissions";
import type { GatedTool } from "./gate";
import { rulesFileName, type Rules } from "./rules-file";

export interface ToolRestrictions extends Pick<Rules, "toolAllowlist" | "toolBlocklist"> {
  profile: Profile;
  /** Plan mode. */
  readOnly?: boolean;
}

export interface Refusal {
  problem: string;
  advice: Advice;
}

/** Why a tool may not be used at all, if it may not. */
export function toolRefusal(tool: GatedTool, restrictions: ToolRestrictions): Refusal | undefined {
  const own = tool.mcp
    ? [tool.name, `${tool.mcp.server}/${tool.mcp.tool}`, tool.mcp.tool]
    : [tool.name, ...(tool.aliases ?? [])];
  const sameJob = tool.name === "manage_terminal" ? ["run_terminal_command", "bash"] : [];
  if (lists(restrictions.toolBlocklist, [...own, ...sameJob])) {
    return {
      problem: `This tool is blocked by toolBlocklist in ${rulesFileName}.`,
      advice: { model: "Do without it, or ask the user." },
    };
  }
  if (!tool.mcp && (tool.effect === "read" || tool.harmless)) return undefined;
  const granted = lists(restrictions.toolAllowlist, own);
  if (restrictions.readOnly && !(granted && tool.mcp)) {
    return {
      problem: "This tool is not allowed in plan mode, which only reads.",
      advice: { model: "Put this step in the plan." },
    };
  }
  if (restrictions.profile === "restricted" && !granted) {
    return {
      problem: "This tool is not allowed under the restricted profile, which only reads.",
      advice: { model: "The user can change the profile.", user: "You can change the profile." },
    };
  }
  return undefined;
}

function lists(list: readonly string[], names: readonly string[]): boolean {
  return list.some((entry) => names.some((name) => name.toLowerCase() === entry.toLowerCase()));
}
