import { matchesFilter, type ToolFilter } from "../../pipeline/role-filter";
import type { ToolLoader } from "../../pipeline/selection";
import type { Role } from "../../services/knowledge/custom-roles";
import type { InvokedSkill } from "../../services/knowledge/guidance";
import type { OfferedTool } from "../../tools/tool";
import { toolsOf } from "../roles";
import { AgentContext } from "./context";
import { ModelStep } from "./model-step";
import { RepetitionWatch } from "./repetition";
import { ShownLines } from "./shown-lines";
import type { MessageHistory, Turn } from "./turn";

export interface AgentOptions {
  history: MessageHistory;
  /** Absent for the main agent. */
  role?: Role;
  /** The row of the `task` call that started a subagent. */
  parentId?: string;
  /** The skill that the user's message named. */
  skill?: () => InvokedSkill | undefined;
}

/** The main agent or one subagent, for one turn: who it is, what it has seen and which tools it has. */
export class Agent {
  readonly name: string;
  readonly isMain: boolean;
  readonly role?: Role;
  readonly parentId?: string;
  readonly history: MessageHistory;
  readonly context: AgentContext;
  readonly step = new ModelStep(this);
  readonly repetition = new RepetitionWatch();
  readonly shownLines = new ShownLines();
  private readonly skill: AgentOptions["skill"];

  constructor(
    readonly turn: Turn,
    { history, role, parentId, skill }: AgentOptions,
  ) {
    this.name = role?.name ?? "main";
    this.isMain = !role;
    this.role = role;
    this.parentId = parentId;
    this.history = history;
    this.skill = skill;
    this.context = new AgentContext(this);
  }

  get filter(): ToolFilter {
    return this.role ? toolsOf(this.role) : this.skill?.()?.filter;
  }

  /** Takes in what has come for the main agent since its last step, and says whether anything has. */
  async takeSteering(): Promise<boolean> {
    const isSteered = this.isMain && (await this.turn.takeSteering());
    if (isSteered) this.context.isCurrent = false;
    return isSteered;
  }

  /** The tools that the skill allows or names, and that the model does not have yet. */
  skillTools(loader: ToolLoader): OfferedTool[] {
    const { text = "", allowedTools = [] } = this.skill?.() ?? {};
    return [...loader.unknownAmong((tool) => matchesFilter(tool, allowedTools)), ...loader.namedIn(text)];
  }

  notice(level: "info" | "warn", text: string): void {
    this.turn.transcript.show({ kind: "notice", level, text, parentId: this.parentId });
  }
}
