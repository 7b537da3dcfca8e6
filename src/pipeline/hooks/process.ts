// One hook's process: JSON in, and an exit code or JSON out.
import { z } from "zod";
import { clipMiddle } from "../../base/words";
import type { Grant } from "../../permissions/access";
import type { Shell } from "../../services/shell/shell";
import type { Hook } from "./config";

/** What a hook wants. It cannot allow anything. */
export interface HookAnswer {
  /** Why the call, the prompt or the stop must not happen. After a call, it is feedback for the model. */
  block?: string;
  /** Why the user should be asked first. */
  ask?: string;
  /** Why the whole turn must end. */
  halt?: string;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  updatedInput?: Record<string, unknown>;
  /** The hook itself went wrong, which blocks nothing. */
  failure?: string;
}

const printed = z.object({
  continue: z.boolean().nullish(),
  stopReason: z.string().nullish(),
  systemMessage: z.string().nullish(),
  decision: z.string().nullish(),
  reason: z.string().nullish(),
  hookSpecificOutput: z
    .object({
      permissionDecision: z.string().nullish(),
      permissionDecisionReason: z.string().nullish(),
      additionalContext: z.string().nullish(),
      updatedInput: z.record(z.string(), z.unknown()).nullish(),
    })
    .nullish(),
});

const maxOutputCharacters = 1_000_000;
const maxTextCharacters = 10_000;
const blockingExitCode = 2;

function jsonIn(stdout: string): z.infer<typeof printed> | undefined {
  try {
    return printed.parse(JSON.parse(stdout));
  } catch {
    return undefined;
  }
}

export function answerOf({ event }: Pick<Hook, "event">, code: number, stdout: string, stderr: string): HookAnswer {
  const text = (given: string | null | undefined): string | undefined =>
    clipMiddle(given?.trim() ?? "", maxTextCharacters) || undefined;
  const json = jsonIn(stdout);
  const own = json?.hookSpecificOutput;
  const reason = text(own?.permissionDecisionReason ?? json?.reason) ?? text(stderr) ?? "It gave no reason.";
  if (code === blockingExitCode) return { block: reason };
  if (!json && code) return { failure: `it exited with code ${code}. ${text(stderr) ?? ""}`.trim() };
  if (!json) return event === "UserPromptSubmit" || event === "SessionStart" ? { context: text(stdout) } : {};
  return {
    block: json.decision === "block" || own?.permissionDecision === "deny" ? reason : undefined,
    ask: own?.permissionDecision === "ask" ? reason : undefined,
    halt: json.continue === false ? (text(json.stopReason) ?? reason) : undefined,
    context: text(own?.additionalContext),
    message: text(json.systemMessage),
    updatedInput: own?.updatedInput ?? undefined,
  };
}

export async function runHook(
  hook: Hook,
  input: object,
  { shell, root, grant, signal }: { shell: Shell; root: string; grant: Grant; signal: AbortSignal },
): Promise<HookAnswer> {
  const env = { CLAUDE_PROJECT_DIR: root, CODEBUDDY_PROJECT_DIR: root };
  const filled = (word: string): string => word.replace(/\$\{(CLAUDE|CODEBUDDY)_PROJECT_DIR\}/g, () => root);
  const what = hook.args ? { argv: [hook.command, ...hook.args].map(filled) } : { command: hook.command };
  const { child, exited, end } = await shell.spawn({ ...what, cwd: root, env }, grant);
  const output = { stdout: "", stderr: "" };
  const closed = (["stdout", "stderr"] as const).map((name) => {
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      if (output[name].length < maxOutputCharacters) output[name] += text;
    });
    return new Promise((resolve) => child[name]?.on("close", resolve));
  });
  // A hook need not read its input.
  child.stdin?.on("error", () => undefined).end(JSON.stringify(input));
  const limit = AbortSignal.any([signal, AbortSignal.timeout(hook.timeoutMs)]);
  const stop = (): void => void end();
  limit.addEventListener("abort", stop);
  if (limit.aborted) stop();
  const code = await exited;
  // Something that it left running may hold the streams open.
  await Promise.race([Promise.all(closed), new Promise((resolve) => setTimeout(resolve, 1000).unref())]);
  limit.removeEventListener("abort", stop);
  signal.throwIfAborted();
  if (limit.aborted) return { failure: `it was stopped after ${hook.timeoutMs / 1000} s. Give it a longer "timeout".` };
  return answerOf(hook, code, output.stdout, output.stderr);
}
