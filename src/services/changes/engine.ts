import { randomUUID } from "node:crypto";
import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import type { Disposable } from "../../base/events";
import type { Caller } from "../../host/caller";
import type { Host } from "../../host/host";
import type { Gate } from "../../permissions/gate";
import type { ReviewDecision, ReviewRequest } from "../../protocol/review";
import type { Workspace, WorkspacePath } from "../../workspace/workspace";
import { carryOver, sameBytes, sameContent, textOf, textsOf, type Content } from "./content";
import type { Changes, EditObserver, EditOutcome, FileEdit, ProposalOptions } from "./contract";
import { diffFiles, type FileDiff, type Hunk } from "./hunks";
import { missingFolders } from "./journal";
import { MERGED_NOTE, planEdits, staleError, type Draft } from "./plan";
import { describeChange, describeRejection, preview } from "./report";
import type { Change, ChangeSet, UndoStore } from "./store/undo-store";
import { merge } from "./text/merge";
import type { Writer } from "./writer";

const UNSAVED_NOTE = "the user has unsaved changes in it, so commands see this edit only once they save";

const readerOf = ({ conversationId, agent }: Caller): string => `${conversationId}/${agent}`;

/** Takes edits from a proposal, through review, to the files. */
export class EditEngine implements Changes {
  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly gate: Pick<Gate, "needsReview">,
    private readonly store: UndoStore,
    private readonly writer: Writer,
  ) {}

  observe(observer: EditObserver): Disposable {
    return this.writer.observe(observer);
  }

  async read(file: WorkspacePath, reader?: Caller): Promise<string> {
    const content = await this.writer.current(file.absolute);
    if (!content)
      throw Object.assign(new ToolError(`${file.display} does not exist. Check the path.`), { code: "ENOENT" });
    const text = textOf(content);
    if (text === undefined) throw new ToolError(`${file.display} is a binary file, so it cannot be read as text.`);
    try {
      if (reader) this.store.setSeen(readerOf(reader), file.absolute, text);
    } catch (error) {
      this.host.log("warn", `The read of ${file.display} was not noted: ${messageOf(error)}`);
    }
    return text;
  }

  async propose(label: string, edits: FileEdit[], caller: Caller, options?: ProposalOptions): Promise<EditOutcome> {
    caller.signal.throwIfAborted();
    const drafts = await planEdits(edits, {
      workspace: this.workspace,
      current: (file) => this.writer.current(file),
      seen: (file) => this.store.seen(readerOf(caller), file),
      mustHaveRead: caller.inTurn,
    });
    const nothing = { changed: [], rejected: [] };
    if (drafts.length === 0) return { ...nothing, text: "Nothing changed: the content is already as given." };
    const diffs = diffFiles(drafts, (file) => this.workspace.display(file));
    const notes = new Map(drafts.map((draft) => [draft.file, draft.notes]));
    if (options?.dryRun) {
      const lines = diffs.map((diff) => describeChange(diff, diff.hunks, notes.get(diff.change.file)!, true));
      return { ...nothing, text: ["Dry run: nothing was written.", ...lines, preview(diffs)].join("\n") };
    }

    await caller.checkEdit?.(diffs.flatMap((diff) => diff.planned()));

    const set: ChangeSet = {
      id: randomUUID(),
      kind: "edit",
      status: "proposed",
      conversation: caller.conversationId,
      turn: caller.turnId,
      label,
      time: Date.now(),
      hunks: {},
    };
    const request: ReviewRequest = {
      changeSetId: set.id,
      label,
      paths: drafts.map(({ name }) => name),
      diff: diffs.map((diff) => diff.unified()).join(""),
    };
    const reviewed = options?.alwaysReview || this.gate.needsReview(drafts.map(({ file }) => file));
    const decision: ReviewDecision = reviewed ? await this.review(set, drafts, request, caller) : { accepted: "all" };
    const ids = new Set(Array.isArray(decision.accepted) ? decision.accepted : []);
    const accepts = (hunk: Hunk): boolean => decision.accepted === "all" || ids.has(hunk.id);
    if (reviewed) {
      for (const hunk of diffs.flatMap(({ hunks }) => hunks))
        set.hunks[hunk.id] = accepts(hunk) ? "accepted" : "rejected";
      this.store.setHunks(set.id, set.hunks);
    }

    const accepted = diffs.flatMap((diff) => diff.select(accepts)).filter((c) => !sameContent(c.before, c.after));
    const remarks = accepted.length ? await this.apply(set, accepted, reviewed ? [] : drafts, notes, caller) : [];
    if (!reviewed) caller.user.showApplied(request);
    return {
      text: [...describeOutcome(diffs, accepts, notes, decision.reason), ...remarks].join("\n"),
      changeSetId: set.id,
      changed: accepted.map(({ file }) => this.workspace.display(file)),
      rejected: diffs.filter(({ hunks }) => !hunks.every(accepts)).map(({ name }) => name),
    };
  }

  private review(set: ChangeSet, drafts: Draft[], request: ReviewRequest, caller: Caller): Promise<ReviewDecision> {
    this.store.database.transaction(() => {
      this.store.saveSet(set);
      this.store.addChanges(set.id, "shown", drafts);
    });
    return abortable(caller.user.review(request, caller.signal), caller.signal);
  }

  private apply(
    set: ChangeSet,
    accepted: Change<Content>[],
    toShow: Draft[],
    notes: Map<string, string[]>,
    caller: Caller,
  ): Promise<string[]> {
    const files = accepted.map(({ file }) => file);
    return this.writer.commit(files, caller.signal, async () => {
      const changes: Change<Content>[] = [];
      for (const change of accepted) changes.push(await this.rebase(change, notes.get(change.file)!));
      return {
        changes,
        record: () => {
          this.store.saveSet({ ...set, status: "applied", time: Date.now() });
          this.store.addChanges(set.id, "shown", toShow);
          this.store.addChanges(set.id, "applied", changes);
          for (const change of accepted) this.noteOwnEdit(change, caller);
        },
      };
    });
  }

  /** The same change on the file as it is now, which may be long after the change was worked out. */
  private async rebase({ file, before, after, movedFrom }: Change<Content>, notes: string[]): Promise<Change<Content>> {
    const name = this.workspace.display(file);
    const when = "while this edit was waiting";
    if (this.workspace.resolve(file, "write").absolute !== file) throw staleError(name, when);
    const current = await this.writer.current(file);
    const { content, conflicts } = carryOver(before, after, current);
    if (conflicts) throw staleError(name, when, conflicts);
    if (!sameBytes(content, after)) notes.push(MERGED_NOTE);
    if (current?.unsaved) notes.push(UNSAVED_NOTE);
    return { file, before: current, after: content, newFolders: missingFolders(file), movedFrom };
  }

  /** The model knows its own edit, but not what others changed since it read the file. */
  private noteOwnEdit({ file, before, after }: Change<Content>, caller: Caller): void {
    const [old, text] = textsOf(before, after);
    const seen = (before && this.store.seen(readerOf(caller), file)) ?? old;
    const known = !after || old === undefined || text === undefined ? undefined : merge(old, text, seen!).text;
    this.store.setSeen(readerOf(caller), file, known);
  }
}

function describeOutcome(
  diffs: FileDiff[],
  accepts: (hunk: Hunk) => boolean,
  notes: Map<string, string[]>,
  reason: string | undefined,
): string[] {
  const [changes, rejections]: [string[], string[]] = [[], []];
  for (const diff of diffs) {
    const [taken, left] = [diff.hunks.filter(accepts), diff.hunks.filter((hunk) => !accepts(hunk))];
    if (taken.length) changes.push(describeChange(diff, taken, notes.get(diff.change.file)!));
    if (left.length) rejections.push(describeRejection(diff, left));
  }
  if (rejections.length && reason?.trim()) rejections.push(`Reason: ${reason.trim()}`);
  return [...changes, ...rejections];
}
