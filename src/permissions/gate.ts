import type { Event } from "../base/events";
import type { Caller } from "../host/caller";
import type { AllowRule, ApprovalMode, PermissionState, Profile } from "../protocol/permissions";
import type { Access, Effect, Grant } from "./access";

export interface GatedTool {
  name: string;
  /** What a person knows it as. */
  label?: string;
  /** What other agents call it, in lower case. */
  aliases?: string[];
  /** The effect of the call; for `permits`, the mildest that the tool can have. */
  effect: Effect;
  /** Allowed under `restricted` although it is no read: `task`, `manage_tasks`. */
  harmless?: boolean;
  /** Set for a tool of an MCP server, with the name that the server gave it. */
  mcp?: { server: string; tool: string };
}

/** Decides what may happen, and asks the user where the rules say so. */
export interface Gate {
  readonly state: PermissionState;
  onDidChange: Event<PermissionState>;
  /** The user's own choice, from a picker or a flag. */
  choose(choice: { profile?: Profile; mode?: ApprovalMode }): void;
  /** Adds "always allow" rules that last until this process ends. */
  allowForNow(rules: Pick<AllowRule, "kind" | "value">[]): void;
  /** Whether a tool is offered to a model at all. */
  permits(tool: GatedTool, readOnly?: boolean): boolean;
  /** Throws `DeniedError` unless the call may run. Edits are not asked about here: they wait in review. */
  authorize(call: GatedTool & { args: Record<string, unknown>; accesses: Access[] }, caller: Caller): Promise<Grant>;
  /** Why commands cannot run in the sandbox here, if they cannot. */
  sandboxProblem(): Promise<string | undefined>;
  /** Whether a change to these absolute paths must wait for the user. */
  needsReview(files: string[]): boolean;
  /**
   * Whether the user has confirmed exactly this content from the workspace, such as an MCP server's command. It asks
   * through the Host if not, and remembers a yes outside the workspace.
   */
  confirmContent(subject: string, content: string, askAnew?: boolean): Promise<boolean>;
  /** The same, without asking. */
  isConfirmed(subject: string, content: string): boolean;
  /** Asks again about a permissions.json that awaits confirmation. True when nothing awaits it any more. */
  confirmWorkspace(): Promise<boolean>;
  /** The "always allow" rules of this workspace, oldest first. A change to them fires `onDidChange`. */
  listRules(): AllowRule[];
  removeRule(id: string): Promise<void>;
  /** The names of all tools, so that a name in permissions.json that is none of them gets a warning. */
  knowTools(names: readonly string[]): void;
}
