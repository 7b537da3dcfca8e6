import { setTimeout as delay } from "node:timers/promises";
import type { Cursor, Outline } from "../../index/graph/drafts/signatures";
import type { Index } from "../../index/process/contract";
import type { WorkspacePath } from "../../workspace/workspace";

/** A key waits this long for the graph. An answer that comes later serves the next key. */
const patienceMs = 8;
const answersKept = 20;
const largestFile = 500_000;
const memberAccess = /(\??\.|->|::)[\p{L}\p{N}_$]*$/u;
const endOfValue = /[\p{L}\p{N}_$)\]]$/u;

export interface GraphFacts {
  scope: Outline[];
  receiver: Outline[];
}

interface Question {
  operation: "signaturesInScope" | "signaturesOfReceiver";
  file: WorkspacePath;
  cursor: Cursor;
}

/** Asks the index what is in scope and what the receiver is, ahead of need where it can, and never holds up a key. */
export class GraphContext {
  /** By operation, line and receiver. They are forgotten when the cursor leaves the line. */
  private readonly answers = new Map<string, Promise<Outline[]>>();
  private place = "";
  private scope?: { file: string; outlines: Outline[] };
  private running = 0;

  constructor(
    private readonly index: Index,
    private readonly signal: AbortSignal,
  ) {}

  async at(file: WorkspacePath, before: string, after: string): Promise<GraphFacts> {
    // An index that the user has not started is not started by typing.
    if (this.index.pid === undefined || before.length + after.length > largestFile) return { scope: [], receiver: [] };
    const lineStart = before.lastIndexOf("\n") + 1;
    const place = `${file.absolute}:${lineStart}`;
    if (place !== this.place || this.answers.size > answersKept) this.answers.clear();
    this.place = place;
    const line = before.slice(lineStart);
    const askReceiver = (upToAccessor: string, rest: string): Promise<Outline[]> => {
      const cursor = { path: file.display, before: before.slice(0, lineStart) + upToAccessor, after: rest };
      return this.ask(upToAccessor, { operation: "signaturesOfReceiver", file, cursor });
    };

    const access = memberAccess.exec(line.slice(-200));
    const typed = access ? access[0].length - access[1]!.length : 0;
    const receiver = access ? askReceiver(line.slice(0, line.length - typed), after) : undefined;
    const cursor = { path: file.display, before, after };
    const scope = this.ask("", { operation: "signaturesInScope", file, cursor }).then((outlines) => {
      if (this.place === place) this.scope = { file: file.absolute, outlines };
    });
    const hasScope = this.scope?.file === file.absolute;
    const found: GraphFacts = { scope: [], receiver: [] };
    const wanted = [receiver?.then((outlines) => (found.receiver = outlines)), hasScope ? undefined : scope];
    await Promise.race([Promise.all(wanted), delay(patienceMs)]);
    // The next key may be a dot.
    if (!this.running && endOfValue.test(line.slice(-2))) void askReceiver(`${line}.`, after);
    return { receiver: found.receiver, scope: this.scope?.file === file.absolute ? this.scope.outlines : [] };
  }

  private ask(key: string, { operation, file, cursor }: Question): Promise<Outline[]> {
    let answer = this.answers.get(key);
    if (answer) return answer;
    this.running++;
    const options = { target: { root: file.root.path }, paths: [cursor.path], withoutIndex: true, signal: this.signal };
    answer = this.index
      .call(operation, cursor, options)
      .then(({ result }) => result)
      // Completion works without the graph, and the index reports its own failures.
      .catch(() => [])
      .finally(() => this.running--);
    this.answers.set(key, answer);
    return answer;
  }
}
