import path from "node:path";
import { messageOf } from "../../base/errors";
import { stampOfFiles } from "../../base/file-stamp";
import { shorten } from "../../base/words";
import type { Caller, UserChannel } from "../../host/caller";
import type { Host } from "../../host/host";
import type { Grant } from "../../permissions/access";
import type { Gate } from "../../permissions/gate";
import type { InForce } from "../../protocol/knowledge";
import type { Checkpoints } from "../../services/changes/contract";
import type { Shell } from "../../services/shell/shell";
import type { Workspace } from "../../workspace/workspace";
import type { AuditLog } from "../audit";
import {
  commandLine,
  describeForConsent,
  hookFiles,
  matcherFits,
  readHooks,
  type Hook,
  type HookConfig,
  type HookEvent,
} from "./config";
import { runHook, type HookAnswer } from "./process";
import { ruleFits, type ToolUse } from "./tool-use";

interface Parts {
  host: Host;
  workspace: Workspace;
  gate: Gate;
  shell: Shell;
  checkpoints: Checkpoints;
  audit: AuditLog;
}

export interface HookRequest {
  /** What matchers are tested against: a tool's use, or a name such as a session's source. */
  subject?: ToolUse | string;
  input: object;
  /** These hooks often format files, so what they change joins the turn's undo. */
  mayEdit?: boolean;
}

const claudeModes = { ask: "default", auto: "acceptEdits", full: "bypassPermissions" };

/** The workspace's hooks. They run once the user has confirmed them, and can only tighten what the gate allows. */
export class Hooks {
  private known?: { stamp: string; config: HookConfig };
  private readonly said = new Set<string>();

  constructor(
    private readonly parts: Parts,
    /** Where the configuration is read. For a worktree that is the user's own checkout. */
    private readonly configRoot: string,
  ) {}

  get areAny(): boolean {
    const { hooks, problems } = this.config();
    return hooks.length + problems.length > 0;
  }

  /** Runs the hooks that fit, side by side, and joins their answers. */
  async run(event: HookEvent, request: HookRequest, caller: Caller): Promise<HookAnswer> {
    const { subject } = request;
    const names = typeof subject === "object" ? subject.names : subject === undefined ? [] : [subject];
    const { hooks, problems } = this.config();
    for (const problem of problems) this.warnOnce(problem);
    const fitting = hooks.filter(
      (hook) =>
        hook.event === event &&
        (!names.length || names.some((name) => matcherFits(hook.matcher, name))) &&
        (!hook.if || (typeof subject === "object" && ruleFits(hook.if, subject, this.parts.workspace))),
    );
    const running: Promise<HookAnswer>[] = [];
    for (const hook of new Map(fitting.map((each) => [commandLine(each), each])).values()) {
      if (!(await this.isConfirmed(hook.source))) continue;
      const answer = this.runOne(hook, request, caller);
      if (hook.async) answer.catch(() => undefined);
      else running.push(answer);
    }
    const answers = await Promise.all(running);
    const joined = (key: "block" | "ask" | "halt" | "context"): string | undefined =>
      answers.flatMap((answer) => answer[key] ?? []).join("\n") || undefined;
    return {
      ...{ block: joined("block"), ask: joined("ask"), halt: joined("halt"), context: joined("context") },
      updatedInput: answers.findLast(({ updatedInput }) => updatedInput)?.updatedInput,
    };
  }

  inForce(): { rows: InForce[]; problems: string[] } {
    const { hooks, problems } = this.config();
    const waiting = [...new Set(hooks.map(({ source }) => source))].filter(
      (source) => !this.parts.gate.isConfirmed(...this.consent(source)),
    );
    return {
      rows: hooks.map((hook) => ({
        kind: "hook",
        name: `${hook.event} ${hook.if ?? hook.matcher}`.trim(),
        detail: commandLine(hook),
        source: hook.source,
      })),
      problems: [
        ...problems,
        ...waiting.map(
          (source) => `The hooks in ${source} do not run until you confirm them. You are asked when one is due.`,
        ),
      ],
    };
  }

  private async runOne(hook: Hook, { subject, input, mayEdit }: HookRequest, caller: Caller): Promise<HookAnswer> {
    const { host, workspace, gate, shell, checkpoints, audit } = this.parts;
    const { agent, conversationId, turnId, signal } = caller;
    const [time, start] = [new Date().toISOString(), performance.now()];
    const given = {
      session_id: conversationId,
      transcript_path: path.join(workspace.dataFolder, "conversations", `${conversationId}.jsonl`),
      cwd: workspace.root,
      permission_mode: caller.readOnly ? "plan" : claudeModes[gate.state.mode],
      hook_event_name: hook.event,
      ...(typeof subject === "object" ? { tool_name: subject.names[0], tool_input: subject.input } : {}),
      ...input,
    };
    const run = (grant: Grant): Promise<HookAnswer> =>
      runHook(hook, given, { shell, root: workspace.root, grant, signal });
    // Outside the sandbox, undo takes a change for a command's own only if the command is known to write that file.
    const file = typeof subject === "object" ? subject.input.file_path : undefined;
    const writing = (grant: Grant): Grant =>
      typeof file === "string" ? { ...grant, intent: { writes: [file], deletes: [], runsGit: false } } : grant;
    const answer = await this.grantFor(hook, caller)
      .then((grant) => (mayEdit || grant.sandboxed ? checkpoints.track(caller, writing(grant), run) : run(grant)))
      .catch((error: unknown): HookAnswer => ({ failure: messageOf(error) }));
    const objection = answer.halt ?? answer.block;
    audit.append({
      ...{ time, agent, conversationId, turnId, tool: "hook" },
      args: { event: hook.event, command: commandLine(hook), source: hook.source },
      outcome: signal.aborted ? "cancelled" : answer.failure ? "error" : objection ? "denied" : "ok",
      reason: answer.failure ?? objection,
      durationMs: Math.round(performance.now() - start),
    });
    signal.throwIfAborted();
    if (answer.failure)
      this.warnOnce(
        `The ${hook.event} hook \`${shorten(commandLine(hook), 80)}\` failed, and blocks nothing: ${shorten(answer.failure, 400)}`,
      );
    if (answer.message) host.notify("info", answer.message);
    return answer;
  }

  /**
   * A hook runs as a command that the user has approved: the deny rules hold, and in `auto` it is in the sandbox, since
   * it may run files that the agent has edited unseen. Under `restricted` the agent edits nothing.
   */
  private async grantFor(hook: Hook, caller: Caller): Promise<Grant> {
    const { gate } = this.parts;
    if (gate.state.profile === "restricted") return { sandboxed: false };
    let isStarting = true;
    const approve: UserChannel["approve"] = async (...args) =>
      isStarting ? { choice: "once" } : caller.user.approve(...args);
    const accesses = [{ kind: "command" as const, command: commandLine(hook) }];
    const asHook = { ...caller, readOnly: false, user: { ...caller.user, approve } };
    const grant = await gate.authorize({ name: "hook", effect: "act", args: {}, accesses }, asHook);
    isStarting = false;
    return grant;
  }

  private consent(source: string): [subject: string, content: string] {
    const own = this.config().hooks.filter((hook) => hook.source === source);
    return [`the hooks in ${source}`, describeForConsent(own, this.parts.workspace)];
  }

  private async isConfirmed(source: string): Promise<boolean> {
    const consent = this.consent(source);
    const refusal = `The hooks in ${source} are not confirmed, so they do not run.`;
    // A no holds until the hooks change, or every call would ask again.
    const key = consent.join("\n");
    if (this.said.has(key)) return false;
    if (await this.parts.gate.confirmContent(...consent)) return true;
    if (this.parts.host.isTrusted()) this.said.add(key);
    this.warnOnce(refusal);
    return false;
  }

  private config(): HookConfig {
    const stamp = stampOfFiles(hookFiles.map((file) => path.join(this.configRoot, file)));
    if (this.known?.stamp !== stamp) this.known = { stamp, config: readHooks(this.configRoot) };
    return this.known.config;
  }

  private warnOnce(message: string): void {
    if (!this.said.has(message)) this.parts.host.notify("warn", message);
    this.said.add(message);
  }
}
