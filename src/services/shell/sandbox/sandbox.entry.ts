// Runs one program in the OS sandbox, passes its questions about the network to the parent, and exits as it does.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, writeSync } from "node:fs";
import os from "node:os";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { SandboxManager } from "@anthropic-ai/sandbox-runtime";
import { messageOf } from "../../../base/errors";
import { commandLine } from "../../../permissions/commands/quoting";
import type { FromSandbox, ToSandbox } from "./sandbox";

const maxAttempts = 5;
const answers = new Map<string, PromiseWithResolvers<boolean>>();
const filterTaken = Promise.withResolvers<string | undefined>();
let program: ChildProcess | undefined;

function mayConnect({ host }: { host: string }): Promise<boolean> {
  let answer = answers.get(host);
  if (!answer) {
    answers.set(host, (answer = Promise.withResolvers()));
    process.send?.({ kind: "connect", host } satisfies FromSandbox);
  }
  return answer.promise;
}

async function run({ argv, cwd, env, plan, ripgrep, guarded }: ToSandbox & { kind: "run" }): Promise<number> {
  const literal = (paths: string[]): { path: string; literal: true }[] =>
    paths.map((path) => ({ path, literal: true }));
  await SandboxManager.initialize(
    {
      network: {
        allowedDomains: [],
        deniedDomains: [],
        allowLocalBinding: true,
        allowAllUnixSockets: process.platform === "linux",
      },
      filesystem: {
        allowWrite: literal(plan.writable),
        denyWrite: literal(plan.readOnly),
        denyRead: literal(plan.hidden),
      },
      ripgrep: { command: ripgrep },
    },
    mayConnect,
  );
  // Another program's socket may vanish before it is hidden. Bubblewrap then runs nothing, and is given new arguments.
  for (let attempt = 1; ; attempt++) {
    // The program's errors go to descriptor 4, so that the sandbox's own can be told from them.
    const wrapped = await SandboxManager.wrapWithSandbox(`${commandLine(argv)} 2>&4 4>&-`);
    if (guarded && attempt === 1) await filterWrites();
    program = spawn("/bin/sh", ["-c", wrapped], {
      cwd,
      // As a top-level shell with a socket for input, the library's Bash would run ~/.bashrc.
      env: { ...env, SHLVL: "1" },
      stdio: [0, 1, "pipe", process.platform === "linux" ? 3 : "ignore", 2],
    });
    const ownErrors = text(program.stderr!);
    const [code, signal] = (await once(program, "exit")) as [number | null, NodeJS.Signals];
    const problem = code ? await Promise.race([ownErrors, setTimeout(1000, "")]) : "";
    if (attempt < maxAttempts && /^bwrap: .*No such file or directory/.test(problem)) continue;
    if (problem) writeSync(2, problem);
    return code ?? 128 + os.constants.signals[signal];
  }
}

/** From here on, every write of this process and its children waits for the parent. */
async function filterWrites(): Promise<void> {
  const descriptor = (await import("../../../permissions/sandbox/write-filter")).installWriteFilter();
  process.send?.({ kind: "filter", descriptor } satisfies FromSandbox);
  const problem = await filterTaken.promise;
  // With only the parent's copy left, writes fail if the parent dies, and do not hang.
  closeSync(descriptor);
  if (problem) throw new Error(problem);
}

async function shutDown(code: number): Promise<void> {
  program?.kill("SIGKILL");
  await SandboxManager.reset().finally(() => process.exit(code));
}

process.on("disconnect", () => (filterTaken.resolve("CodeBuddy has ended"), setImmediate(() => void shutDown(1))));
process.on("SIGTERM", () => void shutDown(143));
process.on("message", (message: ToSandbox) => {
  if (message.kind === "answer") return answers.get(message.host)?.resolve(message.allowed);
  if (message.kind === "guarded") return filterTaken.resolve(message.problem);
  run(message).then(shutDown, (error: unknown) => {
    console.error(`The sandbox could not start, so nothing ran: ${messageOf(error)}. Repeat with unsandboxed: true.`);
    return shutDown(126);
  });
});
