import path from "node:path";
import { isoDay } from "../base/day";
import { linesOf } from "../base/lines";
import { shorten, some } from "../base/words";
import type { Changes, Checkpoints } from "../services/changes/contract";
import type { Host } from "../host/host";
import type { Reviews } from "../services/changes/reviews";
import type { Guidance } from "../services/knowledge/guidance";
import type { Gate } from "../permissions/gate";
import type { Hooks } from "../pipeline/hooks/hooks";
import type { McpServers } from "../pipeline/mcp/servers";
import type { ToolProvider } from "../pipeline/tool-provider";
import { tryGit } from "../services/git/run";
import { planTests } from "../services/testing/detect";
import type { Verifier } from "../services/verify/verifier";
import type { Workspace } from "../workspace/workspace";
import type { ModelRegistry } from "./models/registry";

/** The folder that an agent works in, with the services that act on it. */
export interface Checkout {
  workspace: Workspace;
  gate: Gate;
  tools: ToolProvider;
  hooks: Hooks;
  changes: Changes;
  checkpoints: Checkpoints;
  reviews: Reviews;
  verifier: Verifier;
  shell: { describe(): string; environment(): NodeJS.ProcessEnv };
  language: { describeServers(): Promise<string> };
}

export interface AgentServices extends Checkout {
  host: Host;
  models: ModelRegistry;
  mcp: McpServers;
  guidance: Guidance;
  /** The same services for another checkout of this project. */
  openCheckout(folder: string): Promise<Checkout & { dispose(): Promise<void> }>;
}

const systems: Partial<Record<NodeJS.Platform, string>> = { darwin: "macOS", win32: "Windows", linux: "Linux" };

/** What the model is told of the machine. It holds no time of day, so that the prompt stays cacheable. */
export function describeEnvironment({ workspace, shell }: Checkout): string {
  const roots =
    workspace.roots.length > 1
      ? ` Paths begin with a root: ${workspace.roots.map(({ name }) => name).join(", ")}.`
      : "";
  const system = systems[process.platform] ?? process.platform;
  return `Workspace: ${workspace.root} (use relative paths).${roots} System: ${system}. Shell: ${shell.describe()}. Date: ${isoDay(new Date())}.`;
}

const maxFilesNamed = 8;
/** The first request does not wait longer than this for git. */
const gitTimeoutMs = 3000;

async function describeGit({ workspace }: Checkout, signal: AbortSignal): Promise<string> {
  const options = { signal: AbortSignal.any([signal, AbortSignal.timeout(gitTimeoutMs)]) };
  const args = ["status", "--short", "--branch", "--no-ahead-behind", "."];
  const status = await tryGit(workspace.root, args, options).catch(() => "");
  if (!status) return status === undefined ? "Not a git repository." : "";
  const [head = "", ...lines] = linesOf(status);
  const changed = lines
    .filter((line) => workspace.judge(line.slice(3), "read").kind === "allowed")
    .map((line) => shorten(line.trim(), 80));
  const branch = head.replace(/^## (No commits yet on )?|\.\.\..*/g, "");
  return `Branch: ${branch}. Uncommitted: ${some(changed, maxFilesNamed) || "nothing"}.`;
}

async function describeTests({ workspace, shell }: Checkout): Promise<string> {
  const plan = await planTests(workspace, {}, shell.environment()).catch(() => undefined);
  if (!plan) return "No test runner at the root.";
  const words = plan.argv.map((word) =>
    path.isAbsolute(word) ? (workspace.locate(word)?.display ?? path.basename(word)) : word,
  );
  return `run_tests runs: ${shorten(words.join(" "), 100)}.`;
}

/** What a model would otherwise spend its first steps on finding out. */
export async function describeWorkspace(checkout: Checkout, signal: AbortSignal): Promise<string> {
  const [git, tests, servers, noSandbox] = await Promise.all([
    describeGit(checkout, signal),
    describeTests(checkout),
    checkout.language.describeServers(),
    checkout.gate.sandboxProblem(),
  ]);
  const sandbox = noSandbox ? "No sandbox." : "The sandbox works; in it, the network needs approval.";
  return ["At the start of this conversation:", git, tests, servers, sandbox].filter(Boolean).join(" ");
}
