import { ToolError } from "../../base/errors";
import { count, some } from "../../base/words";
import { repositoryAt } from "../git/layout";
import { applyGitChange, difference, GitState, plainGitName, type GitChange } from "../git/state";
import type { RepositoryChange } from "./store/undo-store";

export interface GitReversal {
  changes: RepositoryChange[];
  /** What was left as it is, because it has changed again since. */
  kept: string[];
}

/** What taking changes back, given oldest first, comes to in the repositories as they are now. */
export function reverseGitChanges(recorded: RepositoryChange[]): GitReversal {
  const reversal: GitReversal = { changes: [], kept: [] };
  for (const [top, changes] of Map.groupBy(recorded, ({ top }) => top)) {
    const repository = repositoryAt(top);
    if (!repository) continue;
    const now = GitState.read(repository).toMap();
    const wanted = new Map(now);
    const clashes = new Set<string>();
    for (const [key, [before, after]] of changes.toReversed().flatMap(({ change }) => Object.entries(change))) {
      const value = wanted.get(key) ?? null;
      if (value !== after && value !== before) clashes.add(key);
      else if (before === null) wanted.delete(key);
      else wanted.set(key, before);
    }
    const movedOn = [...clashes].some((key) => key === "HEAD" || key.startsWith("refs/"));
    if (movedOn && (clashes.has("HEAD") || wanted.get("HEAD") !== now.get("HEAD")))
      throw cannotSwitchBack(changes, clashes);
    reversal.kept.push(...[...clashes].filter((key) => !key.startsWith("file:")).map(plainGitName));
    // Under a branch that has moved on, the old index would show as a staged reversal of its commits.
    const change = movedOn ? undefined : difference(now, wanted);
    if (change) reversal.changes.push({ top, change });
  }
  return reversal;
}

/** Putting the files back without the branch would leave one branch's content on another. */
function cannotSwitchBack(changes: RepositoryChange[], clashes: Set<string>): ToolError {
  const branch = plainGitName(changes.findLast(({ change }) => change.HEAD)!.change.HEAD![1]!);
  const since = clashes.has("HEAD")
    ? `you have left it since. Switch to ${branch} and undo again`
    : `there are newer commits. Take those back first, or use git`;
  return new ToolError(`That turn switched to ${branch}, and ${since}. Nothing was changed.`);
}

export async function applyGitChanges(changes: RepositoryChange[]): Promise<void> {
  for (const { top, change } of changes) await applyGitChange(repositoryAt(top)!, change);
}

export function inverse({ top, change }: RepositoryChange): RepositoryChange {
  return { top, change: Object.fromEntries(Object.entries(change).map(([key, [from, to]]) => [key, [to, from]])) };
}

/** Each part of a change in a few words, such as `main moved to 1a2b3c4`. */
export function describeGitChange(change: GitChange): string[] {
  const short = (value: string): string => (value.startsWith("refs/") ? plainGitName(value) : value.slice(0, 7));
  const refs = Object.entries(change)
    .filter(([key]) => key.startsWith("refs/"))
    .map(([key, [before, after]]) => {
      const what = !after
        ? `deleted (it was at ${short(before!)})`
        : `${before ? "moved to" : "made at"} ${short(after)}`;
      return `${plainGitName(key)} ${what}`;
    });
  const staged = Object.keys(change).filter((key) => key.startsWith("index:")).length;
  return [
    change.HEAD && `switched to ${short(change.HEAD[1]!)}`,
    some(refs),
    staged && `${count(staged, "file")} changed in the index`,
    change.stash && "the stash changed",
  ].filter((part): part is string => !!part);
}
