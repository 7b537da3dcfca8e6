import { abortable } from "../../base/async";
import type { Answer } from "../graph/answer";
import { ParserPool } from "../graph/parsing/parser-pool";
import type { Project } from "../graph/project";
import { ProjectSlot } from "../graph/project-slot";
import { extensions } from "./extensions";
import type { IndexEvent, IndexService, Request } from "./protocol";

/** A process that is still wanted this long after an answer is no one-off command, so watching the files will pay. */
const followAfterMs = 1000;
const progressEveryMs = 100;
/** Whatever is still at work after this is left to end with the process. Every store survives that. */
const closeWithinMs = 2000;

/** The index process's side: it keeps the open projects and answers one client. */
export class IndexServer implements IndexService {
  private readonly parsers = new ParserPool();
  private readonly slots = new Map<string, ProjectSlot>();
  /** Whether the client has asked anything since it was last told of a change. A checkout is thousands of them. */
  private mayHoldAnswers = false;
  private readonly requests = new Set<AbortController>();

  constructor(
    private readonly dataHome: string,
    private readonly emit: (event: IndexEvent) => void,
  ) {}

  async answer(request: Request, signal: AbortSignal, onMessage?: (message: string) => void): Promise<Answer> {
    signal.throwIfAborted();
    this.mayHoldAnswers = true;
    const controller = new AbortController();
    const cancel = (): void => controller.abort(signal.reason);
    this.requests.add(controller);
    signal.addEventListener("abort", cancel);
    try {
      return await this.handle(request, controller.signal, (message) => onMessage?.(message));
    } finally {
      signal.removeEventListener("abort", cancel);
      this.requests.delete(controller);
    }
  }

  filesChanged(root: string, paths: string[]): void {
    const project = this.slots.get(root)?.current;
    for (const path of paths) project?.tracker.suspect(path);
    project?.refreshSoon();
  }

  async close(): Promise<void> {
    for (const request of this.requests) request.abort();
    const closing = Promise.allSettled([...this.slots.values()].map((slot) => slot.close()));
    await abortable(closing, AbortSignal.timeout(closeWithinMs)).catch(() => undefined);
    this.parsers.close();
  }

  private async handle(request: Request, signal: AbortSignal, progress: (message: string) => void): Promise<Answer> {
    const slot = this.slotFor(request);
    if (request.kind === "clear") return { result: await slot.clear(), notes: [] };
    const prepare = (project: Project): void => {
      if (request.adoptSettings && !project.lender && project.settings.adopt(request.settings))
        project.settingsChanged();
      if (request.kind === "follow") project.follow();
      if (request.siblings)
        project.siblingSources = request.siblings.map(({ name, root }) => async (signal) => {
          const sibling = this.slotFor({ ...request, root });
          await sibling.ask({ operation: "ready", args: {}, refresh: true, signal, progress });
          return { name, project: sibling.current! };
        });
    };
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
      if (this.mayHoldAnswers) this.emit({ kind: "touched" });
      this.mayHoldAnswers = false;
    });
    let last = { step: "", time: 0 };
    project.onProgress((progress) => {
      const now = { step: progress?.step ?? "", time: performance.now() };
      if (progress && now.step === last.step && now.time - last.time < progressEveryMs) return;
      last = now;
      this.emit({ kind: "progress", root: project.root, progress });
    });
  }
}
