import { abortable } from "../base/async";
import { messageOf, ToolError } from "../base/errors";
import type { Answer } from "../graph/answer";
import { ParserPool } from "../graph/parsing/parser-pool";
import type { Project } from "../graph/project";
import { ProjectSlot } from "../graph/project-slot";
import { extensions } from "./extensions";
import type { FromProcess, Request, ToProcess } from "./protocol";

/** A process that is still wanted this long after an answer is no one-off command, so watching the files will pay. */
const followAfterMs = 1000;
const progressEveryMs = 100;
/** Whatever is still at work after this is left to end with the process. Every store survives that. */
const closeWithinMs = 2000;

/** The index process's side: it keeps the open projects and answers one client. */
export class IndexServer {
  private readonly parsers = new ParserPool();
  private readonly slots = new Map<string, ProjectSlot>();
  /** Whether the client has asked anything since it was last told of a change. A checkout is thousands of them. */
  private mayHoldAnswers = false;
  private readonly requests = new Map<number, AbortController>();

  constructor(
    private readonly dataHome: string,
    private readonly send: (message: FromProcess) => void,
  ) {}

  receive(message: ToProcess): void {
    if (message.type === "request") void this.serve(message.id, message.request);
    else if (message.type === "cancel") this.requests.get(message.id)?.abort();
    else {
      const project = this.slots.get(message.root)?.current;
      for (const path of message.paths) project?.tracker.suspect(path);
      project?.refreshSoon();
    }
  }

  async close(): Promise<void> {
    for (const request of this.requests.values()) request.abort();
    const closing = Promise.allSettled([...this.slots.values()].map((slot) => slot.close()));
    await abortable(closing, AbortSignal.timeout(closeWithinMs)).catch(() => undefined);
    this.parsers.close();
  }

  private async serve(id: number, request: Request): Promise<void> {
    this.mayHoldAnswers = true;
    const controller = new AbortController();
    this.requests.set(id, controller);
    try {
      this.send({ type: "answer", id, answer: await this.handle(id, request, controller.signal) });
    } catch (error) {
      const stack = error instanceof Error ? error.stack : undefined;
      this.send({ type: "failure", id, message: messageOf(error), expected: error instanceof ToolError, stack });
    } finally {
      this.requests.delete(id);
    }
  }

  private async handle(id: number, request: Request, signal: AbortSignal): Promise<Answer> {
    const slot = this.slotFor(request);
    if (request.kind === "clear") return { result: await slot.clear(), notes: [] };
    const prepare = (project: Project): void => {
      if (request.adoptSettings && !project.lender && project.settings.adopt(request.settings))
        project.settingsChanged();
      if (request.kind === "follow") project.follow();
    };
    const progress = (message: string): void => this.send({ type: "message", id, message });
    if (request.kind === "follow") {
      return slot.ask({ operation: "ready", args: {}, refresh: true, signal, progress }, {}, prepare);
    }
    const answer = await slot.ask({ ...request, signal, progress }, request.open, prepare);
    const project = slot.current;
    if (request.refresh && project && !project.following && project.revision) {
      setTimeout(() => project.follow(), followAfterMs).unref();
    }
    return answer;
  }

  private slotFor({ root, settings }: Request): ProjectSlot {
    let slot = this.slots.get(root);
    if (!slot) {
      const options = { root, settings, dataHome: this.dataHome, parsers: this.parsers, extensions };
      this.slots.set(root, (slot = new ProjectSlot(options, (project) => this.report(project))));
    }
    return slot;
  }

  private report(project: Project): void {
    project.onTouched(() => {
      if (this.mayHoldAnswers) this.send({ type: "touched" });
      this.mayHoldAnswers = false;
    });
    let last = { step: "", time: 0 };
    project.onProgress((progress) => {
      const now = { step: progress?.step ?? "", time: performance.now() };
      if (progress && now.step === last.step && now.time - last.time < progressEveryMs) return;
      last = now;
      this.send({ type: "progress", root: project.root, progress });
    });
  }
}
