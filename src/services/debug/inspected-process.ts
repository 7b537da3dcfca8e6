import { productFile } from "../../base/assets";
import { abortable } from "../../base/async";
import { ToolError } from "../../base/errors";
import type { DebugConfiguration } from "../../host/debug";
import type { StartedProcess } from "../shell/launcher";
import type { TrackedSession } from "./tracked-session";

const exitPatienceMs = 5000;
const announcement = /Debugger listening on ws:\/\/127\.0\.0\.1:(\d+)\/.*\n/;
export const inspectorChatter =
  /^(Debugger (listening|ending) on .*|For help, see: .*|Debugger attached\.|Waiting for the debugger to disconnect\.\.\.)\r?\n/gm;

export function inspectedLaunch(
  [node = "node", ...args]: string[],
  env?: NodeJS.ProcessEnv,
): { argv: string[]; env: NodeJS.ProcessEnv } {
  return {
    argv: [node, "--require", productFile("media/wait-for-debugger.cjs"), ...args],
    env: { ...env, CODEBUDDY_INSPECT: "1" },
  };
}

/** A Node program that CodeBuddy has started in the sandbox, for the editor's debugger to attach to. */
export class InspectedProcess {
  private session?: TrackedSession;
  private early = "";
  private readonly port = Promise.withResolvers<number>();
  /** Settles once its output and exit code have reached the session. */
  private readonly ended: Promise<void>;

  constructor(private readonly process: StartedProcess) {
    const { child } = process;
    child.stdin?.end();
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding("utf8").on("data", (text: string) => this.print(text));
    this.ended = process.exited.then((exitCode) => {
      this.port.reject(new ToolError(`The program ended before it could be debugged. ${this.early.trim()}`));
      this.tell("exited", { exitCode });
    });
  }

  /** The launch configuration as one that attaches, once the inspector can be reached from outside the sandbox. */
  async attaching({
    type,
    name,
    cwd,
    skipFiles,
    outFiles,
    sourceMaps,
    smartStep,
  }: DebugConfiguration): Promise<DebugConfiguration> {
    const inside = await this.port.promise;
    const port = await this.process.sandbox!.sharePort(inside);
    const attach = {
      request: "attach",
      address: "127.0.0.1",
      port,
      autoAttachChildProcesses: true,
      outputCapture: "std",
    };
    return { type, name, cwd, skipFiles, outFiles, sourceMaps, smartStep, ...attach };
  }

  reportTo(session: TrackedSession): void {
    this.session = session;
    this.print(this.early);
  }

  end(): Promise<void> {
    return this.process.end();
  }

  /** Gives it a moment to end by itself, as it does once the debugger has let go. */
  async endSoon(): Promise<void> {
    await abortable(this.ended, AbortSignal.timeout(exitPatienceMs)).catch(() => this.end());
  }

  private print(text: string): void {
    if (this.session) return this.tell("output", { output: text.replace(inspectorChatter, "") });
    this.early += text;
    const port = announcement.exec(this.early)?.[1];
    if (port) this.port.resolve(Number(port));
  }

  private tell(event: string, body: object): void {
    this.session?.observe({ seq: 0, type: "event", event, body } as Parameters<TrackedSession["observe"]>[0]);
  }
}
