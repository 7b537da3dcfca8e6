import { DeniedError } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { Access } from "../../permissions/access";
import type { Gate } from "../../permissions/gate";
import type { Culprit, HunkCall, HunkMarks, Receipt } from "../../protocol/receipt";
import type { ReviewSource } from "../../protocol/review";
import { readAnyContent, textsOf } from "../changes/content";
import type { Checkpoints } from "../changes/contract";
import type { Reviews } from "../changes/reviews";
import type { Change } from "./change";
import type { CheckServices } from "./check";
import { emptyReceipt } from "./receipt";
import type { RunContext } from "./test-runs";

export type VerifierServices = CheckServices & { gate: Gate; reviews: Reviews; checkpoints: Checkpoints };

/** What to check: a turn, or else all that differs from `base`, which is HEAD unless given. */
export interface VerifyRequest {
  base?: string;
  turn?: string;
  /** Runs every test, and not only those that reach the change. */
  all?: boolean;
}

const receiptsKept = 20;
/** A change that was read for the gate is read again unless the call went straight through. */
const rereadAfterMs = 500;

/** Checks changes with their tests. The work itself is loaded on first use. */
export class Verifier {
  private readonly made = new Emitter<Receipt>();
  readonly onDidVerify = this.made.event;
  /** Newest first. */
  private recent: { turn?: string; receipt: Receipt; texts: Map<string, string | undefined> }[] = [];
  private readonly judged = new WeakMap<VerifyRequest, { changes: Change[]; time: number }>();

  constructor(private readonly services: VerifierServices) {}

  /** What the gate must judge: the same as for `run_tests` on each suite that the change lies in. */
  async access(request: VerifyRequest): Promise<Access[]> {
    const [{ startingFiles }, changes] = await Promise.all([import("./check"), this.changesOf(request)]);
    this.judged.set(request, { changes, time: performance.now() });
    return this.accessFor(changes.map((change) => ({ ...change, paths: startingFiles(change, !!request.all) })));
  }

  async verify(request: VerifyRequest, context: RunContext): Promise<Receipt> {
    const start = performance.now();
    const { workspace } = this.services;
    const [{ checkChange, startingFiles }, { hashOfFiles }] = await Promise.all([
      import("./check"),
      import("./change"),
    ]);
    const all = !!request.all;
    const judged = this.judged.get(request);
    const isCurrent = judged && start - judged.time < rereadAfterMs;
    const found = isCurrent ? judged.changes : await this.changesOf(request, context.signal);
    const changes = found.filter((it) => startingFiles(it, all).length);
    const parts: Receipt[] = [];
    for (const change of changes) parts.push(await checkChange(change, all, this.services, context));
    const joined = parts.reduce(join, emptyReceipt);
    const { paths } = joined.inputs;
    const receipt: Receipt = {
      ...joined,
      subject: subjectOf(request),
      verdict: verdictOf(joined),
      durationMs: Math.round(performance.now() - start),
      inputs: { paths, hash: await hashOfFiles(workspace, paths) },
    };
    const texts = changes.flatMap(({ root, files }) =>
      files.map(({ path, after }) => [workspace.display(`${root.path}/${path}`), textsOf(after)[0]] as const),
    );
    this.recent = [{ turn: request.turn, receipt, texts: new Map(texts) }, ...this.recent.slice(0, receiptsKept)];
    this.made.fire(receipt);
    return receipt;
  }

  /** Whether any file that a receipt rests on has changed since. */
  async isStale({ inputs }: Receipt): Promise<boolean> {
    const { hashOfFiles } = await import("./change");
    return inputs.paths.length > 0 && inputs.hash !== (await hashOfFiles(this.services.workspace, inputs.paths));
  }

  /**
   * For a review's hunks, the findings of the newest receipt that speaks of any of them. `stored` may be from before a
   * restart, and counts if the files are still as it saw them.
   */
  async marksFor(source: ReviewSource, stored?: Receipt): Promise<HunkMarks> {
    if (stored) await this.recall(stored);
    for (const { receipt, texts } of this.recent) {
      const { findingsByHunk } = await import("./review-hunks");
      const findings = findingsByHunk(this.services.reviews, source, receipt, (path) => texts.get(path));
      if (Object.values(findings).some(({ length }) => length))
        return { findings, isStale: await this.isStale(receipt) };
    }
    return { findings: {}, isStale: false };
  }

  async callsBetweenHunks(changeSetId: string): Promise<HunkCall[]> {
    return (await import("./review-hunks")).callsBetweenHunks(this.services.reviews, changeSetId);
  }

  /** Whether a turn has changed code that has a test runner, and that code has not been checked as it is now. */
  async needsCheck(turn: string): Promise<boolean> {
    const { workspace, reviews } = this.services;
    if (!reviews.changesOfTurn(turn).length) return false;
    const [{ startingFiles }, { Suites }] = await Promise.all([import("./check"), import("./test-runs")]);
    const changed: string[] = [];
    for (const change of await this.changesOf({ turn })) {
      const files = startingFiles(change, false);
      if (!(await new Suites(this.services, change.root).ofAll(files)).length) continue;
      changed.push(...files.map((file) => workspace.display(`${change.root.path}/${file}`)));
    }
    if (!changed.length) return false;
    const last = this.recent.find((each) => each.turn === turn)?.receipt;
    const isCurrent = last && changed.every((path) => last.inputs.paths.includes(path)) && !(await this.isStale(last));
    return !isCurrent;
  }

  async bisectAccess(test: string): Promise<Access[]> {
    const { root, relative } = (await import("./bisect")).locateTest(this.services.workspace, test).place;
    return this.accessFor([{ root, paths: [relative] }]);
  }

  /** Finds the turn, and the hunk in it, that broke a test. */
  async bisect(test: string, context: RunContext): Promise<Culprit> {
    return (await import("./bisect")).bisect(test, this.services, context);
  }

  private async recall(receipt: Receipt): Promise<void> {
    if (this.recent.some((each) => each.receipt.inputs.hash === receipt.inputs.hash)) return;
    const texts = new Map<string, string | undefined>();
    // They are read before the check, so that they cannot be newer than what it finds unchanged.
    for (const path of new Set(receipt.hunks.map(({ path }) => path))) {
      const content = await readAnyContent(this.services.workspace.absolute(path)).catch(() => undefined);
      texts.set(path, textsOf(content)[0]);
    }
    if (!(await this.isStale(receipt))) this.recent.push({ receipt, texts });
  }

  private async accessFor(places: { root: Change["root"]; paths: string[] }[]): Promise<Access[]> {
    if (!this.services.gate.permits({ name: "run_tests", effect: "act" }))
      throw new DeniedError("The permission rules allow no test to be run.", {
        advice: { model: "run_tests is not allowed here. Ask the user." },
      });
    const { Suites } = await import("./test-runs");
    const accesses: Access[] = [];
    for (const { root, paths } of places) {
      const suites = new Suites(this.services, root);
      for (const suite of await suites.ofAll(paths)) accesses.push(await suites.access(suite));
    }
    return accesses;
  }

  private async changesOf({ base = "HEAD", turn, all }: VerifyRequest, signal?: AbortSignal): Promise<Change[]> {
    const { workspace, reviews } = this.services;
    const { changeOfTurn, changeSince } = await import("./change");
    const changes = await (turn ? changeOfTurn(workspace, reviews, turn) : changeSince(workspace, base, signal));
    const unchanged = all ? workspace.roots.filter((root) => changes.every((change) => change.root !== root)) : [];
    return [...changes, ...unchanged.map((root) => ({ root, files: [] }))];
  }
}

function subjectOf({ base = "HEAD", turn }: VerifyRequest): string {
  return turn ? "this turn's change" : base === "HEAD" ? "the uncommitted change" : `the change since ${base}`;
}

function verdictOf({ broke, notChecked, functions, testsRun }: Receipt): Receipt["verdict"] {
  if (broke.length) return "broke";
  if (notChecked.length) return "not checked";
  if (functions.length && functions.every(({ verdict }) => verdict === "unreached")) return "unreached";
  return testsRun ? "passed" : "unchanged";
}

/** The receipts of two of the workspace's folders, as one. */
function join(a: Receipt, b: Receipt): Receipt {
  const lists = [
    "functions",
    "hunks",
    "broke",
    "alreadyFailing",
    "flaky",
    "newTests",
    "diagnostics",
    "notChecked",
    "notes",
  ] as const;
  return {
    ...a,
    ...Object.fromEntries(lists.map((list) => [list, [...a[list], ...b[list]]])),
    testsRun: a.testsRun + b.testsRun,
    testsTotal: a.testsTotal + b.testsTotal,
    inputs: { paths: [...a.inputs.paths, ...b.inputs.paths], hash: "" },
  };
}
