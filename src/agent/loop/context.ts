// What a model is told besides the conversation. The system prompt and the list of tools are fixed at the first request
// and stay until a compaction, since any change would void the provider's cache. What changes later comes as a note.
import { sha256 } from "../../base/hash";
import type { BoundTool } from "../../pipeline/bound-tool";
import { listedForms, ToolLoader } from "../../pipeline/selection";
import type { PromptSection } from "../../services/knowledge/guidance";
import type { ModelFamily, OfferedTool } from "../../tools/tool";
import { describeWorkspace } from "../environment";
import type { Message, SystemMessage } from "../messages";
import { mainPrompt, planPrompt, rolePrompt, rolesPrompt } from "../prompts";
import type { Agent } from "./agent";

const maxGroupsNamed = 40;

const fingerprints = (sections: PromptSection[]): Record<string, string> =>
  Object.fromEntries(sections.map(({ label, text }) => [label, text && sha256(text).slice(0, 12)]));

export class AgentContext {
  readonly loader: ToolLoader;
  /** The family of the model that was asked last. */
  private family?: ModelFamily;
  /** False while there may be something to tell the model, as after a message that names a skill. */
  isCurrent = false;

  constructor(private readonly agent: Agent) {
    const { turn } = agent;
    this.loader = new ToolLoader(
      () => this.permitted(turn.readOnly),
      turn.services.mcp,
      (tool) => this.isKnown(tool),
    );
  }

  get system(): SystemMessage | undefined {
    return this.agent.history.messages.find((message) => message.role === "system");
  }

  /** The request's list of tools. */
  tools(family: ModelFamily | undefined): OfferedTool[] {
    const names = this.system?.tools ?? [];
    const listed = this.agent.turn.checkout.tools.builtIn.filter(({ name }) => names.includes(name));
    return listed.flatMap((tool) => listedForms(tool, family, !this.listsAllTools));
  }

  /** Before a request: fixes the system prompt if there is none, and tells of what has changed since it was fixed. */
  async update(family: ModelFamily | undefined): Promise<void> {
    const { history, turn, isMain } = this.agent;
    this.family = family;
    if (this.isCurrent && this.system) return;
    this.isCurrent = true;
    const sections = this.sections();
    if (!this.system) {
      // Plan mode and a skill hold for a turn, so they do not narrow the list. The pipeline refuses what they forbid.
      const permitted = isMain ? turn.checkout.tools.permitted() : this.permitted(false);
      const tools = permitted.filter((tool) => !tool.mcp && (this.listsAllTools || tool.core || tool.forms));
      const snapshot = { label: "Workspace", text: await describeWorkspace(turn.checkout, turn.signal) };
      history.add({
        role: "system",
        sections: [...sections, snapshot],
        told: fingerprints(sections),
        tools: tools.map(({ name }) => name),
      });
    }
    const current = [...sections, { label: "Plan mode", text: turn.readOnly ? planPrompt(isMain) : "" }];
    const told: Record<string, string> = Object.assign(
      {},
      ...history.messages.map((message) => ("told" in message ? message.told : {})),
    );
    const now = fingerprints(current);
    const changed = current.filter(({ label }) => (told[label] ?? "") !== now[label]);
    const texts = changed.map(({ label, text }) =>
      !text ? `${label}: what you were told no longer holds.` : told[label] ? `${label}, updated:\n${text}` : text,
    );
    const tools = [
      ...this.loader.unknownAmong((tool) => this.isListedByDefault(tool)),
      ...this.agent.skillTools(this.loader),
    ];
    if (texts.length || tools.length)
      history.add({ role: "note", text: texts.join("\n\n"), told: fingerprints(changed), tools });
  }

  /** After a compaction: the definitions of loaded tools that the model was using, and that the summary took away. */
  reintroduce(before: readonly Message[]): void {
    const { history, turn } = this.agent;
    const calls = before.flatMap((message) => (message.role === "assistant" ? message.calls : []));
    const used = new Set(calls.map(({ name, args }) => turn.checkout.tools.resolve(name, args).name));
    const tools = this.loader.unknownAmong(({ name }) => used.has(name));
    if (tools.length) history.add({ role: "note", text: "", tools });
  }

  /** A role's few tools are all listed at once. One that has every tool loads groups, as the main agent does. */
  private get listsAllTools(): boolean {
    return this.agent.role?.tools !== undefined;
  }

  private permitted(readOnly: boolean): BoundTool[] {
    const { turn, filter, isMain } = this.agent;
    return turn.checkout.tools.permitted(filter, readOnly).filter(({ mainAgentOnly }) => isMain || !mainAgentOnly);
  }

  private isListedByDefault(tool: BoundTool): boolean {
    return !tool.mcp && listedForms(tool, this.family, !this.listsAllTools).length > 0;
  }

  private isKnown(tool: BoundTool): boolean {
    if (this.system?.tools.includes(tool.name) && this.isListedByDefault(tool)) return true;
    return this.agent.history.messages.some(
      (message) =>
        (message.role === "tool" || message.role === "note") && message.tools?.some(({ name }) => name === tool.name),
    );
  }

  /** Every section, with empty text where there is nothing to say. */
  private sections(): PromptSection[] {
    const { role, turn } = this.agent;
    const permitted = role ? this.permitted(false) : turn.checkout.tools.permitted();
    const loadable = this.listsAllTools ? [] : permitted.filter(({ core, mcp }) => !core && !mcp);
    const groups = [...new Set([...loadable.map(({ group }) => group), ...turn.services.mcp.groups()])];
    const named = [...groups.slice(0, maxGroupsNamed), ...(groups.length > maxGroupsNamed ? ["…"] : [])];
    return [
      { label: "Instructions", text: role ? rolePrompt(role) : mainPrompt },
      { label: "Roles", text: role ? "" : rolesPrompt(turn.roles) },
      { label: "Tool groups", text: named.length ? `Groups for load_tools: ${named.join(", ")}.` : "" },
      ...turn.sections,
    ];
  }
}
