import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { ToolError } from "../base/errors";
import { count, some } from "../base/words";
import type { Caller } from "../host/caller";
import { realPath } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { carryOver, sameContent, type Content } from "./content";
import type { Checkpoints, Turn } from "./contract";
import { missingFolders } from "./journal";
import type { CommandTracker } from "./snapshot/tracker";
import { NOT_SAVED, type Change, type ChangeSet, type History, type Version } from "./store/history";
import type { Writer } from "./writer";

interface Reversal {
  changes: Change<Content>[];
  /** Files in which later changes were left in place. */
  kept: string[];
  /** Files that cannot be put back at all, each with the cause. */
  skipped: string[];
}

/** Takes turns back by reversing their changes one by one in the files as they are now, so other work stays. */
export class TurnCheckpoints implements Checkpoints {
  constructor(
    private readonly workspace: Workspace,
    private readonly history: History,
    private readonly writer: Writer,
    private readonly commands: CommandTracker,
  ) {}

  track<T>(caller: Caller, work: () => Promise<T>): Promise<T> {
    return this.commands.track(caller, work);
  }

  list(): Turn[] {
    const turns = Map.groupBy(this.history.inEffect().reverse(), ({ turn }) => turn);
    return [...turns].map(([turnId, sets]) => ({
      turnId,
      time: sets[0]!.time,
      paths: [...this.entriesByFile(sets).keys()].map((file) => this.workspace.display(file)),
    }));
  }

  async restore(turnIds: string[], conversation = ""): Promise<string> {
    const sets = this.history.inEffect({ turns: turnIds });
    const id = randomUUID();
    // Even a restore of nothing is noted, or a redo would take back an older one.
    const reversal = await this.reverse(sets, (changes) => {
      const owner = { conversation, turn: id, label: "Restore", time: Date.now() };
      this.history.saveSet({ id, kind: "restore", status: "applied", hunks: {}, ...owner });
      this.history.addChanges(id, "applied", changes);
      this.history.markRestored(sets, id);
    });
    return this.describe("Restored", reversal);
  }

  async redo(conversation?: string): Promise<string> {
    const restore = this.history.lastRestore(conversation);
    if (!restore) return "There is nothing to redo.";
    return this.describe(
      "Redid the changes to",
      await this.reverse([restore], () => this.history.forgetRestore(restore.id)),
    );
  }

  async dispose(): Promise<void> {
    await this.commands.dispose();
    this.history.database.close();
  }

  private entriesByFile(sets: ChangeSet[]): Map<string, Change<Version>[]> {
    return Map.groupBy(
      sets.flatMap(({ id }) => this.history.entries(id, "applied")),
      ({ file }) => file,
    );
  }

  private async reverse(sets: ChangeSet[], record: (changes: Change<Content>[]) => void): Promise<Reversal> {
    if (sets.some(({ status }) => status === "expired")) {
      throw new ToolError(
        "That checkpoint was dropped to keep the undo data under its size cap, so nothing was changed. Restore a later one, and raise codebuddy.undo.maxMegabytes to keep more.",
      );
    }
    const byFile = this.entriesByFile(sets);
    let reversal!: Reversal;
    await this.writer.commit([...byFile.keys()], new AbortController().signal, async () => {
      reversal = { changes: [], kept: [], skipped: [] };
      for (const [file, entries] of byFile) await this.reverseFile(file, entries, reversal);
      return { changes: reversal.changes, record: () => record(reversal.changes) };
    });
    return reversal;
  }

  private async reverseFile(file: string, entries: Change<Version>[], reversal: Reversal): Promise<void> {
    const name = this.workspace.locate(file)?.display ?? file;
    const skip = (cause: string): void => void reversal.skipped.push(`${name} (${cause})`);
    if (!isWritablePlace(this.workspace, file)) return skip("its folder is no longer a folder of the workspace");
    if (entries.some(({ before, after }) => before?.blob === NOT_SAVED || after?.blob === NOT_SAVED)) {
      return skip("no copy was saved");
    }
    const current = await this.writer.current(file).catch(() => null);
    if (current === null) return skip("it is no longer a file that can be read");

    let content = current;
    let clashed = false;
    for (const { before, after } of entries.toReversed()) {
      const step = carryOver(this.history.load(after, name), this.history.load(before, name), content);
      clashed ||= step.conflicts !== undefined;
      content = step.content && { ...step.content, unsaved: current?.unsaved };
    }
    if (clashed) reversal.kept.push(name);
    if (sameContent(current, content)) return;
    const newFolders = content ? missingFolders(file) : entries[0]!.newFolders;
    reversal.changes.push({ file, before: current, after: content, newFolders });
  }

  private describe(verb: string, { changes, kept, skipped }: Reversal): string {
    const names = changes.map(({ file }) => this.workspace.locate(file)!.display);
    return [
      names.length ? `${verb} ${count(names.length, "file")}: ${some(names)}.` : "No file was changed.",
      ...(kept.length ? [`Kept later edits that overlap the change in ${some(kept)}.`] : []),
      ...(skipped.length ? [`Could not put back ${some(skipped)}.`] : []),
    ].join(" ");
  }
}

/** Since a change was recorded, a folder on its path may have become a link or a file, or left the workspace. */
export function isWritablePlace(workspace: Workspace, file: string): boolean {
  const place = workspace.locate(file);
  let folder = path.dirname(file);
  if (!place || /(^|\/)\.git(\/|$)/i.test(place.relative) || realPath(folder) !== folder) return false;
  while (!existsSync(folder)) folder = path.dirname(folder);
  return statSync(folder).isDirectory();
}
