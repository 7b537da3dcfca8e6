import { abortable } from "../base/async";
import { ArgumentError, DeniedError, messageOf, ToolError } from "../base/errors";
import { didYouMean, similarNames } from "../base/similar";
import { clipMiddle, shorten } from "../base/words";
import type { AllowedBy } from "../protocol/audit";
import type { Checkpoints } from "../services/changes/contract";
import type { Caller, UserChannel } from "../host/caller";
import type { Host } from "../host/host";
import type { Gate } from "../permissions/gate";
import type { CallDisplay, Outcome } from "../protocol/transcript";
import type { AgentSession, ToolOutput } from "../tools/tool";
import type { Workspace } from "../workspace/workspace";
import { isObject, type Arguments } from "./arguments";
import type { AuditLog } from "./audit";
import type { BoundTool } from "./bound-tool";
import { Dedup } from "./dedup";
import { watchForChanges } from "./change-check";
import type { Hooks } from "./hooks/hooks";
import { HaltedError, ToolHooks } from "./hooks/tool-hooks";
import { ResultMask } from "./masking/result-mask";
import { appendMcp, type McpTools } from "./mcp-append";
import { authorize, scopeByPermission } from "./permission-scope";
import { RateLimiter, RateLimitError } from "./rate-limit";
import { filterByRole, matchesFilter, type ToolFilter } from "./role-filter";
import { ToolLoader } from "./selection";
import { overallRateLimit, toolRateLimit } from "./settings";

export interface ToolResult extends ToolOutput {
  outcome: Outcome;
  durationMs: number;
  unknownTool?: boolean;
  wrongArguments?: boolean;
  /** The files and folders that the call named, if it ran. */
  paths?: string[];
}

/** A call under our name for the tool, with its arguments translated and not yet checked. */
export interface ResolvedCall {
  name: string;
  args: unknown;
  calledAs: string;
}

export interface CallOptions {
  filter?: ToolFilter;
  session?: AgentSession;
  /** Receives live output. */
  emit?(text: string): void;
  /** Why the call must not run, when its maker knows that already. It is still audited. */
  refusal?: string;
  /** The call is a turn of its own, so nothing can repeat it. */
  alone?: boolean;
}

export interface PipelineParts {
  host: Host;
  workspace: Workspace;
  gate: Gate;
  checkpoints: Checkpoints;
  mcp: McpTools;
  audit: AuditLog;
  hooks: Hooks;
}

/** After a stop, a tool has this long to end its processes and say what it did. One that hangs is then left behind. */
const stopGraceMs = 10_000;

/** An error may quote an argument of any size. */
const maxErrorLength = 12_000;

/** What is learnt about a call while it runs. */
interface CallTrace {
  allowedBy?: AllowedBy;
  /** The user rejected all of its edit. */
  rejected?: boolean;
  /** For a call whose answer is a program's output, its arguments. */
  printedBy?: string;
}

function watchingReviews(caller: Caller, trace: CallTrace): Caller {
  const review: UserChannel["review"] = async (request, signal) => {
    const decision = await caller.user.review(request, signal);
    trace.allowedBy = "user";
    trace.rejected = decision.accepted === "none" || decision.accepted.length === 0;
    return decision;
  };
  return { ...caller, user: { ...caller.user, review } };
}

class UnknownToolError extends ToolError {}

/** The call was cut off or could not be read. */
class RefusedError extends ToolError {}

/** The one door. Every call goes through: role filter, MCP append, hooks, permission scope, rate limit, dedup, audit. */
export class ToolProvider {
  private readonly limiter: RateLimiter;
  private readonly dedup: Dedup;
  private readonly mask: ResultMask;
  private readonly byName: Map<string, BoundTool>;

  constructor(
    readonly builtIn: readonly BoundTool[],
    /** Tools that exist but cannot be used here, with the reason. */
    private readonly absent: ReadonlyMap<string, string>,
    private readonly parts: PipelineParts,
  ) {
    const { host, workspace } = parts;
    this.byName = new Map(builtIn.flatMap((tool) => [tool.name, ...(tool.aliases ?? [])].map((name) => [name, tool])));
    this.limiter = new RateLimiter(() => ({
      overall: host.settings.get(overallRateLimit),
      perTool: host.settings.get(toolRateLimit),
    }));
    this.mask = new ResultMask(host.env, workspace);
    this.dedup = new Dedup((paths) => watchForChanges(workspace, paths, host.editor?.documents));
  }

  /** The tools that an agent with this filter may use now. */
  permitted(filter?: ToolFilter, readOnly?: boolean): BoundTool[] {
    return scopeByPermission(appendMcp(filterByRole(this.builtIn, filter), this.parts.mcp), this.parts.gate, readOnly);
  }

  /** Reads a call that may have been written for another harness. */
  resolve(given: string, args: unknown, redirects = 2): ResolvedCall {
    const calledAs = given.toLowerCase();
    const tool = this.known(given);
    const own = tool ? tool.normalize(args, calledAs) : args;
    const other = redirects && isObject(own) ? tool?.redirect?.(own) : undefined;
    return other
      ? this.resolve(other.name, other.args, redirects - 1)
      : { name: tool?.name ?? given, args: own, calledAs };
  }

  /** How a call is shown to the user. */
  display(name: string, given: unknown): CallDisplay {
    const { tool, args } = this.preview(name, given);
    const subject = args && tool?.display.subject?.(args);
    return {
      icon: tool?.display.icon ?? "tools",
      label: tool?.display.label ?? name,
      subject: shorten(subject ?? "", 300),
    };
  }

  /** Whether a call may run beside others. One that will be refused for its arguments may. */
  isParallel(name: string, given: unknown): boolean {
    const { tool, args } = this.preview(name, given);
    return tool !== undefined && (tool.parallel ?? (!args || tool.effectOf(args) === "read"));
  }

  /** A call's tool and checked arguments, as far as they are known, without running anything. */
  private preview(name: string, given: unknown): { tool?: BoundTool; args?: Arguments } {
    const call = this.resolve(name, given);
    const tool = this.known(call.name);
    try {
      return { tool, args: tool?.parse(call.args) };
    } catch {
      return { tool };
    }
  }

  /** Claude Code writes an MCP tool's name as `mcp__server__tool`. */
  private known(name: string): BoundTool | undefined {
    return (
      this.byName.get(name.toLowerCase()) ??
      this.parts.mcp.tools().find((tool) => tool.name === name.replace(/^mcp__/, "mcp_"))
    );
  }

  /** Never throws: a failure is a result. */
  async call(calledAs: string, given: unknown, caller: Caller, options: CallOptions = {}): Promise<ToolResult> {
    const time = new Date().toISOString();
    const start = performance.now();
    const call = this.resolve(calledAs, given);
    const { name, args } = call;
    const trace: CallTrace = {};
    const running = abortable(
      this.run(call, watchingReviews(caller, trace), options, trace),
      caller.signal,
      stopGraceMs,
    );
    const unmasked = await running.catch((error) => this.failure(name, error, caller));
    const result = await this.mask
      .output(unmasked, trace.printedBy)
      .catch((error) => this.failure(name, error, caller));
    const durationMs = Math.round((performance.now() - start) * 10) / 10;
    const { agent, conversationId, turnId } = caller;
    const reason = result.isError ? shorten(result.text, 300) : undefined;
    const { outcome } = result;
    this.parts.audit.append({
      time,
      agent,
      tool: shorten(name, 200),
      args: this.mask.value(args ?? {}),
      outcome,
      allowedBy: outcome === "denied" ? undefined : trace.allowedBy,
      durationMs,
      conversationId,
      turnId,
      reason,
    });
    return { ...result, durationMs };
  }

  private async run(
    { name, args: given, calledAs }: ResolvedCall,
    caller: Caller,
    options: CallOptions,
    trace: CallTrace,
  ): Promise<Omit<ToolResult, "durationMs">> {
    const { gate, checkpoints } = this.parts;
    const { signal } = caller;
    signal.throwIfAborted();
    if (options.refusal) throw new RefusedError(options.refusal);
    const tool = await this.find(name, caller, options.filter);
    // A tool that may not run at all is refused before its arguments are looked at or any of its code runs.
    if (!gate.permits(tool, caller.readOnly)) await gate.authorize({ ...tool, args: {}, accesses: [] }, caller);
    const hooks = this.hooksFor(tool, caller);
    let args = tool.parse(given);
    let accesses = await tool.access(args);
    // What a hook puts in the input's place is judged by the gate like any other call.
    const updated = await hooks?.beforeCall(args, accesses);
    if (updated) {
      args = tool.parse({ ...args, ...(tool.normalize(updated.args, updated.name.toLowerCase()) as Arguments) });
      accesses = await tool.access(args);
    }
    const paths = tool.paths(args);
    const runsCommand = tool.mcp !== undefined || accesses.some(({ kind }) => kind === "command" || kind === "program");
    await this.mask.prepare(runsCommand);
    const grant = await authorize(gate, tool, args, accesses, caller);
    trace.allowedBy = tool.effectOf(args) === "edit" && grant.allowedBy === "harmless" ? "mode" : grant.allowedBy;
    if (runsCommand || tool.group === "terminal" || tool.group === "debug") trace.printedBy = JSON.stringify(args);
    signal.throwIfAborted();
    this.limiter.take(tool.name);

    const execute = (granted = grant): Promise<ToolOutput> =>
      tool.run(args, {
        caller: hooks ? { ...caller, checkEdit: (files) => hooks.beforeEdit(files) } : caller,
        signal,
        grant: granted,
        calledAs,
        paths,
        session: options.session ?? {
          tools: new ToolLoader(
            () => this.permitted(options.filter, caller.readOnly),
            this.parts.mcp,
            () => false,
          ),
        },
        emit: (text) => options.emit?.(this.mask.text(text)),
        authorize: async (access) => {
          await hooks?.beforeAccess(access);
          return authorize(gate, tool, args, [access], caller);
        },
      });
    const { output, cached } =
      tool.effectOf(args) !== "read"
        ? {
            output: await this.dedup.change(() =>
              runsCommand ? checkpoints.track(caller, grant, execute) : execute(),
            ),
            cached: false,
          }
        : tool.live || options.alone
          ? { output: await execute(), cached: false }
          : await this.dedup.read(calledAs, args, paths, caller, execute);
    const failure = signal.aborted ? "cancelled" : trace.rejected ? "denied" : "error";
    return {
      ...((await hooks?.after(output, tool.effectOf(args) === "read")) ?? output),
      paths,
      outcome: cached ? "cached" : output.isError ? failure : "ok",
    };
  }

  /** Another agent, which calls over MCP, runs the project's hooks itself. */
  private hooksFor(tool: BoundTool, caller: Caller): ToolHooks | undefined {
    const { hooks, workspace } = this.parts;
    return (caller.inTurn || caller.agent === "cli") && hooks.areAny
      ? new ToolHooks(hooks, tool, caller, workspace)
      : undefined;
  }

  private async find(name: string, caller: Caller, filter: ToolFilter): Promise<BoundTool> {
    const own = this.byName.get(name);
    if (own && matchesFilter(own, filter)) return own;
    if (own)
      throw new DeniedError("This tool is outside the role or skill in use.", {
        advice: { model: `${caller.agent} may not use ${name}. Work without it, and report what is left to do.` },
      });
    const absence = this.absent.get(name);
    if (absence) throw new ToolError(absence);
    const problems = await this.parts.mcp.waitFor([name], caller.signal);
    const remote = this.parts.mcp.tools().find((tool) => tool.name === name);
    if (remote) return remote;
    if (problems.length) throw new ToolError(problems.join("\n"));
    const usable = this.permitted(filter, caller.readOnly);
    const sameOnServer = usable.filter(({ mcp }) => mcp?.tool === name).map((tool) => tool.name);
    const near = sameOnServer.length
      ? sameOnServer
      : similarNames(
          name,
          usable.map((tool) => tool.name),
          3,
        );
    throw new UnknownToolError(`There is no tool "${shorten(name, 100)}".${didYouMean(near)}`);
  }

  private failure(name: string, error: unknown, { signal }: Caller): Omit<ToolResult, "durationMs"> {
    if (signal.aborted)
      return { text: "Cancelled by the user before it finished.", isError: true, outcome: "cancelled" };
    if (!(error instanceof ToolError)) {
      this.parts.host.log("error", `${name} failed: ${error instanceof Error ? error.stack : messageOf(error)}`);
      return {
        text: clipMiddle(`${name} failed: ${messageOf(error)}`, maxErrorLength),
        problem: clipMiddle(messageOf(error), maxErrorLength),
        isError: true,
        outcome: "error",
      };
    }
    const outcome =
      error instanceof DeniedError ? "denied" : error instanceof RateLimitError ? "rate_limited" : "error";
    const isMiswritten = [ArgumentError, UnknownToolError, RefusedError].some((kind) => error instanceof kind);
    return {
      text: clipMiddle(error.forModel, maxErrorLength),
      problem: isMiswritten ? "The model wrote this call wrongly." : clipMiddle(error.message, maxErrorLength),
      isError: true,
      outcome,
      halt: error instanceof HaltedError ? error.message : undefined,
      wrongArguments: error instanceof ArgumentError,
      unknownTool: error instanceof UnknownToolError,
    };
  }
}
