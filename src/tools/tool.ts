import type { z } from "zod";
import { type ToolError } from "../base/errors";
import type { Caller } from "../host/caller";
import type { Host } from "../host/host";
import type { Access, Effect, Grant } from "../permissions/access";
import type { Image, Task } from "../protocol/transcript";
import type { Workspace } from "../workspace/workspace";

export const toolGroups = [
  "agent",
  "files",
  "edit",
  "language",
  "terminal",
  "debug",
  "web",
  "git",
  "knowledge",
  "graph",
  "search",
  "analysis",
  "index",
] as const;
export type ToolGroup = (typeof toolGroups)[number];

/** A tool as a model is shown it. */
export interface OfferedTool {
  name: string;
  description: string;
  schema: Record<string, unknown>;
}

/** Models that were trained in Claude Code, in Codex or in Gemini CLI. */
export type ModelFamily = "claude" | "codex" | "gemini";

/** A tool under the name and with the arguments that one family knows. `aliases` and `translate` must cover it. */
export interface ToolForm {
  name: string;
  description?: string;
  input: z.ZodObject;
}

export interface ToolOutput {
  /** Compact text for a reader with a budget. */
  text: string;
  /** The full data, for programs. */
  data?: object;
  images?: Image[];
  /** The tool ran and reports a failure. To refuse or to give up, throw a `ToolError`. */
  isError?: boolean;
  /** What a person is told of the failure, since `text` is worded for a model. */
  problem?: string;
  /** Tools that the model has from now on. */
  tools?: OfferedTool[];
  /** It holds instructions, so it is never hidden as an old result. */
  pinned?: boolean;
  /** The one file whose numbered lines the text holds. */
  linesOf?: string;
  /** Why a hook wants the turn ended. */
  halt?: string;
}

export function failedWith(error: ToolError): ToolOutput {
  return { text: error.forModel, problem: error.message, isError: true };
}

/** What every tool has, before the gate. `Services` names the further services that it needs. */
export type ToolServices<Services = unknown> = Services & { host: Host; workspace: Workspace };

/** The agent that makes a call, for the tools that steer it. */
export interface AgentSession {
  tools: {
    /** Loads groups or single tools. */
    load(names: string[], signal: AbortSignal): Promise<ToolOutput>;
    /** The tools that a text names and the model does not have yet. */
    namedIn(text: string): OfferedTool[];
  };
  /** An earlier call's result, by the call's id. */
  resultOf?(callId: string): ToolOutput | undefined;
  /** Runs a subagent and gives its report. Only the main agent has this. */
  delegate?(role: string, assignment: string): Promise<string>;
  delegateInBackground?(role: string, assignment: string): void;
  /** Puts tasks on the conversation's checklist, beside those that are there or in their place. */
  showTasks?(tasks: Task[], how: "merge" | "replace"): void;
}

export type ToolContext<Services = unknown> = ToolServices<Services> & CallContext;

export interface CallContext {
  caller: Caller;
  session: AgentSession;
  signal: AbortSignal;
  grant: Grant;
  /** The name under which the tool was called, in lower case. */
  calledAs: string;
  /** What the tool's `paths` gave for this call. */
  paths: string[];
  /** Shows live output, or progress, on the call's card. */
  emit(text: string): void;
  /** Puts something before the gate that was not known at the start, such as a redirect. Throws if denied. */
  authorize(access: Access): Promise<Grant>;
}

export interface ToolDefinition<Services = unknown, Input extends z.ZodObject = z.ZodObject> {
  name: string;
  group: ToolGroup;
  /** Every word costs tokens in each request that carries the tool. */
  description: string;
  /** A flat object without unions, which some providers reject. The pipeline refuses unknown arguments. */
  input: Input;
  /** Where operations differ, this is the mildest, and `effectOf` gives each call's own. */
  effect: Effect;
  effectOf?(args: z.output<Input>): Effect;
  /** How a call is shown to the user. `icon` is a codicon's name, and `subject` says what the call is about. */
  display: { icon: string; label: string; subject?(args: z.output<Input>): string | undefined };
  /** The files and folders that a call names. Their AGENTS.md files are brought in, and a change to one ends a cached answer. */
  paths?(args: z.output<Input>): (string | undefined)[];
  /** Whether a call may run beside the others of one answer. By default a read may, and nothing else. */
  parallel?: boolean;
  /** What other agents call it, in lower case. These names work in calls, in `toolBlocklist` and in a role's tools. */
  aliases?: string[];
  /**
   * Rewrites arguments that were written for another harness. They are unchecked, and so is what it gives. The pipeline
   * itself reads other spellings of a name (`file_path`, `path`) and lists sent as text.
   */
  translate?(args: Record<string, unknown>, calledAs: string): Record<string, unknown>;
  /** The call that these unchecked arguments really stand for, if it is another tool's. */
  redirect?(args: Record<string, unknown>): { name: string; args: unknown } | undefined;
  /** What a family's models are shown in the first request in place of this tool. An empty list shows nothing. */
  forms?: Partial<Record<ModelFamily, ToolForm[]>>;
  /** Sent to the model in the first request. */
  core?: boolean;
  /**
   * For a core tool, the arguments that the first request shows. The others work all the same, and are shown once the
   * tool's group is loaded.
   */
  coreArgs?: string[];
  /** Reports live state, so it is never served from the dedup cache. */
  live?: boolean;
  /** Allowed under `restricted` although it is no read. */
  harmless?: boolean;
  /** Not offered to subagents. */
  mainAgentOnly?: boolean;
  /** Not offered on the command line. */
  needsEditor?: boolean;
  /** What the gate must judge before `run`. A call with a command or a program is checkpointed. */
  access?(args: z.output<Input>, services: ToolServices<Services>): Access[] | Promise<Access[]>;
  run: (args: z.output<Input>, context: ToolContext<Services>) => Promise<ToolOutput | string> | ToolOutput | string;
}

/**
 * A tool validates, calls a service and formats. It names the services that it needs in the type of its context:
 * `run: (args, { changes }: ToolContext<{ changes: Changes }>) => …`. The compiler checks that the app supplies them.
 */
export function defineTool<Input extends z.ZodObject, Services = unknown>(
  tool: ToolDefinition<Services, Input>,
): ToolDefinition<Services> {
  return tool as unknown as ToolDefinition<Services>;
}
