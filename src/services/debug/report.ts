import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { readTextIfExists } from "../../base/files";
import { splitLines } from "../../base/lines";
import { shorten } from "../../base/words";
import type { DebugSession } from "../../host/debug";
import { isInDependency, type Workspace } from "../../workspace/workspace";
import type { Outcome } from "./debugger";
import { currentThread, describeParts, localScopes, readScopes, scopesOf, stackOf, type Frame } from "./inspect";

export interface Report {
  text: string;
  data: object;
}

const linesAround = 3;
const callersShown = 3;

export function describeFrame({ name, file, sourceName, line }: Frame, workspace: Workspace): string {
  return `${file ? workspace.display(file) : (sourceName ?? "(no source)")}:${line} in ${name}`;
}

export function isOwnCode({ file }: Frame, workspace: Workspace): boolean {
  const place = file === undefined ? undefined : workspace.locate(file);
  return place !== undefined && !isInDependency(place);
}

/** The frame that a reader cares about. An exception is often thrown deep inside a library. */
export async function focusOf(
  session: DebugSession,
  workspace: Workspace,
): Promise<{ frame: Frame | undefined; stack: Frame[] }> {
  const stack = await stackOf(session, 40);
  const skipsLibraries = /^(exception|pause|function breakpoint)$/.test(session.stopped?.reason ?? "");
  return { stack, frame: (skipsLibraries && stack.find((frame) => isOwnCode(frame, workspace))) || stack[0] };
}

async function sourceAround({ file, line }: Frame, workspace: Workspace): Promise<string[]> {
  if (!file || workspace.judge(file, "read").kind !== "allowed") return [];
  const first = Math.max(1, line - linesAround);
  // The program runs what is saved, whatever the editor's buffer holds.
  const lines = splitLines(((await readTextIfExists(file)) ?? "").trimEnd()).slice(first - 1, line + linesAround);
  return lines.map((text, index) =>
    `${first + index === line ? "→" : " "} ${first + index} ${shorten(text, 200)}`.trimEnd(),
  );
}

async function exceptionOf(session: DebugSession): Promise<string> {
  const threadId = await currentThread(session);
  const info = await session
    .request<Dap.ExceptionInfoResponse["body"]>("exceptionInfo", { threadId })
    .catch(() => undefined);
  const parts = info ? [info.exceptionId, info.description] : [session.stopped?.text, session.stopped?.description];
  return shorten(
    [...new Set(parts.filter(Boolean))].join(": ").replace(/\s+\(note: full exception trace.*?\)/, ""),
    600,
  );
}

async function describeStop(session: DebugSession, workspace: Workspace): Promise<Report> {
  // The only breakpoints on functions are those on a test's failure.
  const reason = session.stopped?.reason.replace("function breakpoint", "failed test");
  const exception = reason === "exception" ? await exceptionOf(session) : undefined;
  const { frame, stack } = await focusOf(session, workspace);
  if (!frame) return { text: `Paused (${reason}) outside any code.`, data: { state: "paused", reason } };
  const scopes = await readScopes(session, localScopes(await scopesOf(session, frame.id)), 1);
  const locals = scopes.flatMap((scope) => describeParts(scope));
  const callers = stack
    .slice(stack.indexOf(frame) + 1)
    .filter((caller) => isOwnCode(caller, workspace))
    .slice(0, callersShown);
  const lines = [
    `Paused (${reason}) at ${describeFrame(frame, workspace)}`,
    ...(exception ? [exception] : []),
    ...(await sourceAround(frame, workspace)),
    ...(locals.length ? ["Locals:", ...locals] : ["No locals."]),
    ...(callers.length ? [`Called from ${callers.map((caller) => describeFrame(caller, workspace)).join(" ← ")}`] : []),
  ];
  const variables = scopes.flatMap(({ children = [] }) =>
    children.map(({ name, value, type }) => ({ name, value, type })),
  );
  const place = {
    path: frame.file && workspace.display(frame.file),
    line: frame.line,
    function: frame.name,
    frameId: frame.id,
  };
  return { text: lines.join("\n"), data: { state: "paused", reason, exception, ...place, locals: variables } };
}

function describeState(outcome: Outcome, workspace: Workspace): Promise<Report> | Report {
  const { exitCode, name } = outcome.session.root;
  switch (outcome.kind) {
    case "paused":
      return describeStop(outcome.session, workspace);
    case "running":
      return {
        text: `"${name}" is running and has not stopped. With debug_control, continue waits longer and pause shows where it is.`,
        data: { state: "running" },
      };
    case "ended": {
      const unbound = outcome.unbound.map(({ file, line }) => `${workspace.display(file)}:${line}`);
      const hint = unbound.length ? ` No code was loaded for the breakpoints at ${unbound.join(", ")}.` : "";
      return {
        text: `"${name}" has ended${exitCode === undefined ? "" : ` with exit code ${exitCode}`}.${hint}`,
        data: { state: "ended", exitCode },
      };
    }
  }
}

/** Where the program is, with the source and the locals, and what it has printed since the last report. */
export async function reportOf(outcome: Outcome, workspace: Workspace): Promise<Report> {
  const { text, data } = await describeState(outcome, workspace);
  const output = outcome.session.root.takeOutput().trim();
  return { text: output ? `${text}\nOutput:\n${output}` : text, data: { ...data, output } };
}
