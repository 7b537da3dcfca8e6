import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { shorten } from "../../base/words";
import type { DebugSession } from "../../host/debug";
import { sourceFile } from "./tracked-session";

export interface Frame {
  id: number;
  name: string;
  /** Absolute. Absent for code that is in no file, such as the runtime's own. */
  file?: string;
  sourceName?: string;
  line: number;
}

export interface Variable {
  name: string;
  value: string;
  type?: string;
  /** Not 0 when it has parts. */
  reference: number;
  children?: Variable[];
  /** How many of its parts were left out. */
  omitted?: number;
}

const maxSiblings = 40;
const maxVariables = 300;

/** What adapters list beside the program's own data. */
const machinery = /^(\[\[\w+\]\]|__proto__|(special|function|class) variables|len\(\)|@py_\w+)$/;

const unboundThis = /^(undefined|global|Window)\b/;

export async function threadsOf(session: DebugSession): Promise<Dap.Thread[]> {
  return (await session.request<Dap.ThreadsResponse["body"]>("threads")).threads;
}

/** A thread's id may be 0. */
export async function currentThread(session: DebugSession): Promise<number> {
  return session.stopped?.threadId ?? (await threadsOf(session))[0]?.id ?? 0;
}

export async function stackOf(session: DebugSession, levels: number, threadId?: number): Promise<Frame[]> {
  const args: Dap.StackTraceArguments = { threadId: threadId ?? (await currentThread(session)), startFrame: 0, levels };
  const { stackFrames } = await session.request<Dap.StackTraceResponse["body"]>("stackTrace", args);
  return stackFrames
    .filter(({ presentationHint }) => presentationHint !== "label")
    .map(({ id, name, source, line }) => ({
      id,
      name: name.replace(" (Current frame)", ""),
      line,
      file: sourceFile(source),
      sourceName: source?.name,
    }));
}

export async function scopesOf(session: DebugSession, frameId: number): Promise<Dap.Scope[]> {
  return (await session.request<Dap.ScopesResponse["body"]>("scopes", { frameId })).scopes;
}

/** The scopes of the running function: its blocks, then its own. */
export function localScopes(scopes: Dap.Scope[]): Dap.Scope[] {
  const own = scopes.findIndex(({ name }) => /^(local|module)/i.test(name));
  return scopes.slice(0, Math.max(own, 0) + 1).filter(({ expensive }) => !expensive);
}

/** Functions, classes and modules have parts too, which say nothing of the program's state. */
function hasData({ reference, type, value }: Variable): boolean {
  return reference !== 0 && type?.toLowerCase() !== "function" && !/^(ƒ|class |<(module|function|class) )/.test(value);
}

/** Reads `depth` levels, each whole before the next, so that one large value cannot crowd out its neighbours. */
export async function expand(session: DebugSession, roots: Variable[], depth: number): Promise<void> {
  let budget = maxVariables;
  let level = roots;
  for (let done = 0; done < depth; done++) {
    for (const parent of level) {
      if (!hasData(parent) || budget <= 0) continue;
      const { variables } = await session.request<Dap.VariablesResponse["body"]>("variables", {
        variablesReference: parent.reference,
      });
      const own = variables.filter(
        ({ name, value }) => !machinery.test(name) && !(name === "this" && unboundThis.test(value)),
      );
      parent.children = own
        .slice(0, maxSiblings)
        .map(({ name, value, type, variablesReference }) => ({ name, value, type, reference: variablesReference }));
      parent.omitted = own.length - parent.children.length;
      budget -= parent.children.length;
    }
    level = level.flatMap(({ children }) => children ?? []);
  }
}

export async function readScopes(session: DebugSession, scopes: Dap.Scope[], depth: number): Promise<Variable[]> {
  const roots = scopes.map(({ name, variablesReference }) => ({ name, value: "", reference: variablesReference }));
  await expand(session, roots, depth);
  return roots;
}

export function describeParts({ children = [], omitted }: Variable, indent = "  "): string[] {
  const lines = children.flatMap((child) => {
    const value = child.value.startsWith("ƒ") ? child.value.replace(/\s*(\{|=>)[^]*/, "") : child.value;
    return [
      `${indent}${child.name} = ${shorten(value.replace(/\s*\n\s*/g, " "), 200)}`,
      ...describeParts(child, `${indent}  `),
    ];
  });
  return omitted ? [...lines, `${indent}[${omitted} more: use debug_evaluate]`] : lines;
}
