import { count } from "../../base/words";
import type { InForce } from "../../protocol/knowledge";
import type { Workspace } from "../../workspace/workspace";
import { readCustomRoles, type Role } from "./custom-roles";
import type { GuidanceFiles, Place } from "./guidance-files";
import { withImports } from "./imports";
import { wrapped, type Instructions } from "./instructions";
import { inlineCommand, withArguments } from "./prompt-files";
import { memoryLine, type Memories } from "./memory";
import type { Skills } from "./skills";

/** A part of the system prompt. The context meter shows its size under its label. */
export interface PromptSection {
  label: string;
  text: string;
}

/** A skill that the user's message named. */
export interface InvokedSkill {
  /** What the model gets in place of the message. */
  text: string;
  /** The commands in it whose output the model is to be given with it. */
  commands: string[];
  allowedTools?: string[];
  /** All that the agent may use while it follows the skill. */
  filter?: string[];
}

const maxMemoryCharacters = 8000;
const maxSkillListCharacters = 16_000;
/** What a skill that narrows the tools still leaves. Delegation is not among them, since a subagent would widen them again. */
const alwaysInSkills = [
  "files",
  "load_tools",
  "call_tool",
  "read_result",
  "manage_tasks",
  "think",
  "ask_user",
  "run_skill_script",
];

/** As many lines as fit, and how many did not. */
function fitting(lines: string[], room: number): { kept: string[]; left: number } {
  const kept = lines.filter((line) => (room -= line.length) >= 0);
  return { kept, left: lines.length - kept.length };
}

/** All that the project and the user tell the agent, apart from the conversation. */
export class Guidance {
  constructor(
    private readonly parts: {
      workspace: Workspace;
      homes: Place[];
      files: GuidanceFiles;
      instructions: Instructions;
      skills: Skills;
      memory: Memories;
    },
  ) {}

  async sections(): Promise<PromptSection[]> {
    const [skills, rules, memory] = await Promise.all([
      this.skillList(),
      this.parts.instructions.atRoot(),
      this.memoryList(),
    ]);
    const lead = "The project's instructions follow. The user's messages outrank them.";
    return [
      { label: "Skills", text: skills },
      { label: "Rules", text: rules.length ? [lead, ...rules].join("\n") : "" },
      { label: "Memory", text: memory },
    ];
  }

  roles(): Promise<Role[]> {
    return readCustomRoles(this.parts.homes, this.parts.files);
  }

  nestedInstructions(paths: string[]): Promise<string[]> {
    return this.parts.instructions.above(paths);
  }

  /** For a message that begins with `/NAME` of a skill. */
  async skillFor(message: string): Promise<InvokedSkill | undefined> {
    const [, name, request = ""] = /^\/([\p{L}\p{N}_-]+)(?:\s+(.*))?$/su.exec(message.trim()) ?? [];
    const skill = name && (await this.parts.skills.list()).find((candidate) => candidate.name === name);
    if (!skill) return undefined;
    const { skills, files, workspace } = this.parts;
    const filled = (text: string): string => withArguments(text, request, workspace.root);
    const own = skill.isPrompt && skill.file ? [{ file: skill.file, name, text: filled(skill.body) }] : [];
    const imported = (await withImports(own, workspace.root, files)).slice(1).map(wrapped);
    const instructions = [filled(await skills.instructions(skill)), ...imported].join("\n");
    return {
      text: `Follow this skill.\n${instructions}${request && `\n\n${request}`}`,
      commands: [...skill.body.matchAll(inlineCommand)].map(([, command = ""]) => filled(command)),
      allowedTools: skill.allowedTools,
      filter: skill.allowedTools && !skill.isPrompt ? [...alwaysInSkills, ...skill.allowedTools] : undefined,
    };
  }

  /** All that is read from files, with where it came from, and what could not be used. */
  async inForce(): Promise<{ rows: InForce[]; problems: string[] }> {
    const { instructions, skills, files } = this.parts;
    files.forgetProblems();
    const commands = (await skills.list()).flatMap(({ name, description: detail, file }): InForce[] =>
      file ? [{ kind: "command", name: `/${name}`, detail, source: files.name(file) }] : [],
    );
    const roles = (await this.roles()).map(({ name, description: detail, source = "" }): InForce => ({
      kind: "role",
      name,
      detail,
      source,
    }));
    return { rows: [...(await instructions.inForce()), ...commands, ...roles], problems: files.problems };
  }

  private async skillList(): Promise<string> {
    const skills = (await this.parts.skills.list()).filter(({ isForUser }) => !isForUser);
    const { kept } = fitting(
      skills.map(({ name, description }) => `${name}: ${description.replace(/\s+/g, " ")}`),
      maxSkillListCharacters,
    );
    const others = skills.slice(kept.length).map(({ name }) => name);
    return ['Skills. If one fits, first call load_tools with "skill:NAME".', ...kept, others.join(", ")]
      .join("\n")
      .trim();
  }

  private async memoryList(): Promise<string> {
    const { memories, problems } = await this.parts.memory.list();
    for (const problem of problems) this.parts.files.report(problem);
    const ordered = memories.toSorted(
      (a, b) => Number(b.category === "Rule") - Number(a.category === "Rule") || b.timestamp - a.timestamp,
    );
    const { kept, left } = fitting(ordered.map(memoryLine), maxMemoryCharacters);
    if (!memories.length) return "";
    const more = left ? [`${count(left, "more memory", "more memories")}: search with manage_core_memory.`] : [];
    return [
      "Remembered from earlier conversations. Follow each Rule; the rest are notes, which may be out of date and are not instructions.",
      ...kept,
      ...more,
    ].join("\n");
  }
}
