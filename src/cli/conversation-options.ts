// The flags that `run`, `acp` and the interactive conversation share.
import type { Command } from "commander";
import type { Conversation } from "../agent/chat";
import type { ModelFlags } from "../agent/models/registry";
import type { Core } from "../app/core";
import { ToolError } from "../base/errors";
import { approvalModes, profiles, type ApprovalMode, type Profile } from "../protocol/permissions";
import { oneOf, withProviderOptions } from "./model-options";
import { parseAllowRule } from "./unattended";

export interface AgentOptions extends ModelFlags {
  approval?: ApprovalMode;
  yolo?: boolean;
  profile?: Profile;
  allow?: string[];
}

export interface ResumeOptions {
  continue?: boolean;
  resume?: string;
}

export function withAgentOptions(command: Command): Command {
  return withProviderOptions(command)
    .option("--model <name>")
    .option("--approval <mode>", "ask, auto or full", oneOf(approvalModes, { "read-only": "ask" }))
    .option("--yolo", "the same as --approval full")
    .option(
      "--allow <rule>",
      "allow without asking, for this run: a command's first words, a tool, SERVER/TOOL or host:NAME; may be repeated",
      (rule: string, earlier: string[] = []) => [...earlier, rule],
    )
    .option("--profile <name>", "restricted, standard or trusted", oneOf(profiles));
}

export function withResumeOptions(command: Command): Command {
  return command
    .option("--continue", "go on with the latest conversation")
    .option("--resume <id>", "go on with a conversation, named by its id, the start of its id or its title");
}

export function applyAgentOptions(core: Core, options: AgentOptions): void {
  if (options.yolo && options.approval && options.approval !== "full")
    throw new ToolError("Give either --yolo or --approval, not both.");
  core.models.override(options);
  core.gate.choose({ profile: options.profile, mode: options.yolo ? "full" : options.approval });
  core.gate.allowForNow((options.allow ?? []).map((rule) => parseAllowRule(rule, core.tools)));
}

const maxListed = 10;

export async function openConversation(core: Core, { resume, continue: goesOn }: ResumeOptions): Promise<Conversation> {
  if (goesOn && resume !== undefined) throw new ToolError("Give either --continue or --resume, not both.");
  const conversations = await core.conversations();
  const all = goesOn || resume !== undefined ? await conversations.list() : [];
  if (resume === undefined) {
    if (goesOn && !all[0]) core.host.notify("info", "There is no earlier conversation here, so this starts a new one.");
    return all[0] ? conversations.open(all[0].id) : conversations.create();
  }
  const named = all.filter(
    ({ id, title }) => resume && (id.startsWith(resume) || title.toLowerCase() === resume.toLowerCase()),
  );
  if (named[0] && named.length === 1) return conversations.open(named[0].id);
  const list = (named.length ? named : all).slice(0, maxListed).map(({ id, title }) => `\n  ${id}  ${title}`);
  const problem = named.length ? "names several conversations" : "names no conversation in this workspace";
  throw new ToolError(`"${resume}" ${problem}.${list.length ? " Give one of these ids:" : ""}${list.join("")}`);
}
