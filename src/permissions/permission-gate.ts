import path from "node:path";
import { abortable } from "../base/async";
import { DeniedError, messageOf } from "../base/errors";
import { Emitter, type Disposable } from "../base/events";
import type { HealthCheck } from "../base/health";
import type { Caller } from "../host/caller";
import type { Host } from "../host/host";
import { allowances, type AllowedBy } from "../protocol/audit";
import type { AllowRule, ApprovalMode, PermissionState, Profile } from "../protocol/permissions";
import { realPath } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import type { Access, Grant } from "./access";
import type { UndoRoom } from "./commands/undo-coverage";
import { ConsentStore } from "./consent-store";
import type { Gate, GatedTool } from "./gate";
import { isLoopback } from "./loopback";
import { Policy } from "./policy";
import { runsByItself } from "./self-running";
import { sandboxEnabled } from "./settings";
import { toolRefusal, type Refusal } from "./tool-restrictions";
import type { ApprovalQuestion, Verdict } from "./verdict";

type Rule = Pick<AllowRule, "kind" | "value">;
type Call = Parameters<Gate["authorize"]>[0];

/** What the gate must know of the place where commands run. */
export interface CommandRunner {
  /** Whether the user's shell has the grammar that the gate parses. */
  isPosix(): boolean;
  /** Why there is no sandbox here, if there is none. */
  sandboxProblem(): Promise<string | undefined>;
  /** Whether the sandbox holds each write until its file is saved for undo. */
  guardsWrites(): Promise<boolean>;
  undoRoom(): UndoRoom;
}

export class PermissionGate implements Gate {
  private readonly changes = new Emitter<PermissionState>();
  readonly onDidChange = this.changes.event;
  private readonly consent: ConsentStore;
  private readonly policy: Policy;
  /** `conversation host`, for each host that was approved once. */
  private readonly approvedHosts = new Set<string>();
  private readonly confirming = new Map<string, Promise<boolean>>();
  /** Rules that hold until this process ends. */
  private readonly passingRules: Rule[];
  private readonly policyListener: Disposable;
  private noSandbox: string | undefined;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly runner: CommandRunner,
    /** For a worktree, the gate of its workspace. The two share all rules and choices. */
    private readonly main?: PermissionGate,
  ) {
    this.consent = main?.consent ?? new ConsentStore(path.join(workspace.dataFolder, "consent.json"));
    this.policy = main?.policy ?? new Policy(host, workspace.roots, this.consent);
    this.passingRules = main?.passingRules ?? [];
    this.policyListener = this.policy.onDidChange(() => this.changes.fire(this.state));
  }

  get state(): PermissionState {
    const { state } = this.policy;
    if (state.mode === "auto" && this.noSandbox) state.warnings.push(`${this.noSandbox} Commands ask instead.`);
    return state;
  }

  /** In the editor a question may stay open for hours, and the tighter rules hold meanwhile. */
  async settled(): Promise<void> {
    if (!this.host.editor) await this.policy.settled();
  }

  choose(choice: { profile?: Profile; mode?: ApprovalMode }): void {
    this.policy.choose(choice);
    if (choice.mode === "auto" && this.host.editor) void this.sandboxProblem();
  }

  allowForNow(rules: Rule[]): void {
    this.passingRules.push(...rules);
  }

  knowTools(names: readonly string[]): void {
    this.policy.knowTools(names);
  }

  permits(tool: GatedTool, readOnly?: boolean): boolean {
    return this.refusal(tool, readOnly) === undefined;
  }

  async authorize(call: Call, caller: Caller): Promise<Grant> {
    await this.settled();
    const verdicts = await this.judgeCall(call, caller);
    for (const [index, verdict] of verdicts.entries()) {
      if (verdict.kind !== "ask") continue;
      const { version } = this.policy;
      await this.ask(call.name, verdict.question, caller);
      // The rules may have tightened while the question was open.
      if (this.policy.version !== version) await this.judgeCall(call, caller);
      else this.requirePermitted(call, caller);
      const access = call.accesses[index];
      if (access?.kind === "host") this.approvedHosts.add(`${caller.conversationId} ${new URL(access.url).hostname}`);
    }
    const intent = verdicts.find((verdict) => verdict.intent)?.intent;
    if (!verdicts.some(({ kind }) => kind === "sandbox"))
      return { sandboxed: false, allowedBy: allowanceOf(verdicts), intent };
    return {
      sandboxed: true,
      guarded: await this.runner.guardsWrites(),
      allowedBy: allowanceOf(verdicts),
      intent,
      mayConnect: (host) => this.mayConnect(call.name, host, caller),
      confirm: (question) =>
        this.ask(call.name, question, caller).then(
          () => true,
          () => false,
        ),
    };
  }

  needsReview(files: string[]): boolean {
    const { mode } = this.policy.state;
    if (mode !== "auto") return mode === "ask";
    return files
      .flatMap((file) => [file, realPath(file)])
      .some((file) => runsByItself(this.workspace.locate(file)?.relative ?? ""));
  }

  isConfirmed(subject: string, content: string): boolean {
    return this.host.isTrusted() && this.consent.isConfirmed(subject, content);
  }

  async confirmContent(subject: string, content: string, askAnew = false): Promise<boolean> {
    if (!this.host.isTrusted()) return false;
    if (this.consent.isConfirmed(subject, content)) return true;
    const key = JSON.stringify([subject, content]);
    // An open question's notification may have gone out of sight.
    if (askAnew) this.confirming.delete(key);
    const answer =
      this.confirming.get(key) ?? this.askToConfirm(subject, content).finally(() => this.confirming.delete(key));
    this.confirming.set(key, answer);
    return answer;
  }

  confirmWorkspace(): Promise<boolean> {
    return this.policy.askAgain();
  }

  listRules(): AllowRule[] {
    return this.consent.rules();
  }

  async removeRule(id: string): Promise<void> {
    await this.consent.removeRule(id);
    this.approvedHosts.clear();
    this.changes.fire(this.state);
  }

  async checkHealth(): Promise<HealthCheck[]> {
    const { profile, mode, warnings } = this.policy.state;
    const problem = await this.sandboxProblem();
    const guarded = !problem && (await this.runner.guardsWrites());
    return [
      {
        name: "Permissions",
        status: warnings.length ? "broken" : "ok",
        detail: [`Profile ${profile}, mode ${mode}.`, ...warnings].join(" "),
      },
      {
        name: "Sandbox",
        status: problem ? "missing" : "ok",
        detail: problem
          ? `${problem} In mode auto, commands ask.`
          : guarded
            ? "Mode auto runs commands in it, and saves each file before it is written."
            : "Mode auto runs commands in it. What undo has no copy of is read-only there, and git asks.",
      },
    ];
  }

  async dispose(): Promise<void> {
    void this.policyListener.dispose();
    if (!this.main) this.policy.dispose();
    await this.consent.flush();
  }

  /** Throws if any part of the call is refused. */
  private async judgeCall(call: Call, caller: Caller): Promise<Verdict[]> {
    this.requirePermitted(call, caller);
    const verdicts = call.accesses.length
      ? await Promise.all(call.accesses.map((access) => this.judgeAccess(access, caller)))
      : [this.judgeTool(call)];
    for (const verdict of verdicts)
      if (verdict.kind === "deny") throw new DeniedError(verdict.message, { advice: verdict.advice });
    if (!verdicts.some(({ kind }) => kind === "sandbox")) return verdicts;
    return verdicts.map((verdict, index) => {
      const access = call.accesses[index];
      return access?.kind === "confirm" && access.coveredBy === "own-sandbox" ? { kind: "sandbox" } : verdict;
    });
  }

  private refusal(tool: GatedTool, readOnly?: boolean): Refusal | undefined {
    return toolRefusal(tool, { ...this.policy.rules, profile: this.policy.profile, readOnly });
  }

  private requirePermitted(tool: GatedTool, caller: Caller): void {
    const refusal = this.refusal(tool, caller.readOnly);
    if (refusal)
      throw new DeniedError([refusal.problem, ...this.policy.state.warnings].join(" "), { advice: refusal.advice });
  }

  private judgeTool({ name, label = name, effect, mcp, args }: Call): Verdict {
    if (effect !== "act" && !mcp) return { kind: "allow", by: "harmless" };
    if (this.policy.state.mode === "full") return { kind: "allow", by: "mode" };
    const rule = mcp
      ? ({ kind: "mcp", value: `${mcp.server}/${mcp.tool}` } as const)
      : ({ kind: "tool", value: name } as const);
    if (this.hasRule(rule.kind, rule.value)) return { kind: "allow", by: "rule" };
    const deletes = !mcp && /^(clear|delete)_/.test(name);
    const title = mcp ? `Use ${mcp.tool} of the MCP server ${mcp.server}?` : `Allow “${label}”?`;
    return {
      kind: "ask",
      question: { title, subject: JSON.stringify(args, null, 2), rules: deletes ? undefined : [rule] },
    };
  }

  private async judgeAccess(access: Access, caller: Caller): Promise<Verdict> {
    const { mode } = this.policy.state;
    const cover = mode === "auto" && "coveredBy" in access ? access.coveredBy : undefined;
    if (cover && cover !== "own-sandbox") return { kind: "allow", by: cover };
    try {
      switch (access.kind) {
        case "step":
          return { kind: "allow", by: mode === "full" ? "mode" : access.coveredBy };
        case "confirm":
          return mode === "full"
            ? { kind: "allow", by: "mode" }
            : { kind: "ask", question: { title: access.title, subject: access.subject } };
        case "host": {
          const { hostname } = new URL(access.url);
          if (mode === "full") return { kind: "allow", by: "mode" };
          if (this.knowsHost(hostname, caller)) return { kind: "allow", by: "rule" };
          const reason = isLoopback(hostname) ? undefined : "An address can carry data out of this machine.";
          return { kind: "ask", question: hostQuestion(hostname, access.url, reason) };
        }
        case "command":
        case "program": {
          const { judgeCommand } = await import("./commands/judge");
          return await judgeCommand(access, {
            mode,
            workspace: this.workspace,
            userHome: this.host.userHome,
            dataHome: this.host.dataHome,
            posix: this.runner.isPosix(),
            denyPatterns: this.policy.rules.commandDenyPatterns,
            allowedPrefixes: () => this.allRules().flatMap(({ kind, value }) => (kind === "command" ? [value] : [])),
            sandboxProblem: () => this.sandboxProblem(),
            guardsWrites: this.runner.guardsWrites,
            undoRoom: this.runner.undoRoom,
          });
        }
      }
    } catch (error) {
      return { kind: "deny", message: `This call could not be judged, so it is refused: ${messageOf(error)}` };
    }
  }

  private async mayConnect(tool: string, host: string, caller: Caller): Promise<boolean> {
    if (this.knowsHost(host, caller)) return true;
    try {
      await this.ask(tool, hostQuestion(host, host, "A command in the sandbox wants to use the network."), caller);
      this.approvedHosts.add(`${caller.conversationId} ${host}`);
      return true;
    } catch {
      return false;
    }
  }

  private knowsHost(host: string, caller: Caller): boolean {
    return this.approvedHosts.has(`${caller.conversationId} ${host}`) || this.hasRule("host", host);
  }

  private allRules(): Rule[] {
    return [...this.listRules(), ...this.passingRules];
  }

  private hasRule(kind: AllowRule["kind"], value: string): boolean {
    return this.allRules().some((rule) => rule.kind === kind && rule.value === value);
  }

  private async ask(tool: string, { rules, ...question }: ApprovalQuestion, { user, signal }: Caller): Promise<void> {
    const always = rules?.map(({ value }) => value).join(", ");
    const answer = await abortable(
      user.approve({ tool, ...question, ...(always && { always, rules }) }, signal),
      signal,
    );
    if (answer.choice === "deny") {
      const problem = answer.reason ? `Not approved: ${answer.reason}` : "Not approved.";
      const advice = answer.reason ? {} : { model: "Do not try it another way; ask the user what they want instead." };
      throw new DeniedError(problem + (question.reason ? ` (It needed approval: ${question.reason})` : ""), { advice });
    }
    if (answer.choice === "always" && rules) {
      await this.consent.addRules(rules);
      this.changes.fire(this.state);
    }
  }

  private async askToConfirm(subject: string, content: string): Promise<boolean> {
    const yes = await this.host.confirm(`This workspace supplies ${subject}. Allow it?`, content);
    if (yes) await this.consent.confirm(subject, content);
    return yes;
  }

  async sandboxProblem(): Promise<string | undefined> {
    // The second probe runs beside the first, since a command in auto will need both.
    if (this.policy.state.mode === "auto") void this.runner.guardsWrites();
    const problem = this.host.settings.get(sandboxEnabled)
      ? await this.runner.sandboxProblem()
      : "There is no sandbox: codebuddy.sandbox.enabled is off.";
    if (problem !== this.noSandbox) {
      this.noSandbox = problem;
      this.changes.fire(this.state);
    }
    return problem;
  }
}

/** Of the reasons for a call's parts, the one that rests most on the user's word. */
function allowanceOf(verdicts: Verdict[]): AllowedBy {
  const all = verdicts.map((verdict) =>
    verdict.kind === "allow" ? verdict.by : verdict.kind === "ask" ? "user" : "sandbox",
  );
  return allowances.find((allowance) => all.includes(allowance))!;
}

function hostQuestion(host: string, subject: string, reason?: string): ApprovalQuestion {
  return { title: `Connect to ${host}?`, subject, reason, rules: [{ kind: "host", value: host }] };
}
