import type { Caller, UserChannel } from "../../host/caller";
import type { Role } from "../../services/knowledge/custom-roles";
import type { PromptSection } from "../../services/knowledge/guidance";
import type { ContextUse, Task, TranscriptItem, UserMessage } from "../../protocol/transcript";
import type { AgentServices, Checkout } from "../environment";
import type { Message } from "../messages";
import type { ChatModel } from "../models/chat-model";
import type { Spending } from "./spending";

/** Ends a turn that is not finished and has not failed: the user decides how it goes on. */
export class TurnPaused extends Error {
  override name = "TurnPaused";
}

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;
/** An item before it has its place in a conversation. */
export type NewItem = Without<TranscriptItem, "id" | "turnId">;

/** Where agents show what they do. */
export interface Transcript {
  /** Adds a row, and gives its id. */
  show(item: NewItem): string;
  update(id: string, change: Partial<NewItem>): void;
  append(id: string, field: "text" | "reasoning", text: string): void;
}

/** What one agent's model has seen. The main agent's is stored; a subagent's lasts for its task. */
export interface MessageHistory {
  readonly messages: readonly Message[];
  add(message: Message): void;
  /** Hides the results of these calls from the model. */
  mask(callIds: string[]): void;
  replace(messages: Message[]): void;
}

/** What all agents of one turn share. */
export interface Turn {
  id: string;
  conversationId: string;
  signal: AbortSignal;
  readOnly: boolean;
  /** What the user began it with. */
  readonly message: UserMessage | undefined;
  services: AgentServices;
  checkout: Checkout;
  transcript: Transcript;
  roles: Role[];
  /** The project's rules, memory and skills, and the environment. */
  sections: PromptSection[];
  /** The model of a role, or of the main agent. */
  modelFor(role?: Role): Promise<ChatModel>;
  /** The model to go on with after `failed` has kept failing, if the user has named one. */
  fallbackFor(failed: ChatModel): Promise<ChatModel | undefined>;
  /** The user, as the agent under that `task` call reaches them. */
  userFor(parentId?: string): UserChannel;
  /** Runs a subagent under the row of its `task` call, and gives its report. */
  delegate(role: string, assignment: string, parentId: string): Promise<string>;
  /** The same, but its report reaches the main agent whenever it ends, also after this turn. */
  delegateInBackground(role: string, assignment: string, parentId: string): void;
  callerFor(agent: string, parentId?: string): Caller;
  spending: Spending;
  updateTasks(tasks: Task[], how: "merge" | "replace"): void;
  setContextUse(context: ContextUse): void;
  /** Moves steering messages and reports from the background into the main history, and says whether there were any. */
  takeSteering(): Promise<boolean>;
}
