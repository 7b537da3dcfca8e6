import path from "node:path";
import { messageOf } from "../../base/errors";
import { fenceFor } from "../../base/fence";
import { splitLines } from "../../base/lines";
import { shorten, some } from "../../base/words";
import type { Caller } from "../../host/caller";
import {
  carryOver,
  isLink,
  NEW_FILE_MODE,
  readContent,
  sameBytes,
  textsOf,
  type Content,
} from "../../services/changes/content";
import type { FileEdit } from "../../services/changes/contract";
import { diffLines } from "../../services/changes/text/lines";
import { readGitBytes } from "../../services/git/run";
import type { AgentServices } from "../environment";

/** One file that the worktree has changed, in its three versions, and what the user's copy is to become. */
interface Merge {
  name: string;
  base?: Content;
  theirs?: Content;
  mine?: Content;
  wanted?: Content;
}

export interface BroughtBack {
  text: string;
  /** For each file that was dealt with, the version from which the worktree's further changes count. */
  bases: Map<string, { bytes: Buffer; executable: boolean } | undefined>;
  changedFiles: boolean;
}

const [keepMine, takeTheirs, later] = ["Keep mine", "Take the worktree's", "Leave the file for later"];

/** Merges files of a worktree (paths from `folder`) into the user's checkout, as one review. */
export async function bringBack(
  services: AgentServices,
  worktree: { folder: string; base: string; changed: string[]; title: string },
  caller: Caller,
): Promise<BroughtBack> {
  const { workspace, changes } = services;
  const label = `Worktree: ${worktree.title}`;
  const merges: Merge[] = [];
  const edits: FileEdit[] = [];
  const left: string[] = [];
  for (const name of worktree.changed) {
    try {
      const target = workspace.resolve(path.join(workspace.root, name), "write").absolute;
      const merge = await mergeFile(await versionsOf(name, target, worktree), caller);
      const edit = editFor(merge, target);
      // One file that cannot be written must not hold up the others.
      if (edit) await changes.propose(label, [edit], caller, { dryRun: true });
      merges.push(merge);
      if (edit) edits.push(edit);
    } catch (error) {
      caller.signal.throwIfAborted();
      left.push(`${name} (${messageOf(error).split(/\.(\s|$)/)[0]})`);
    }
  }
  const outcome = edits.length ? await changes.propose(label, edits, caller, { alwaysReview: true }) : undefined;
  const bases: BroughtBack["bases"] = new Map();
  for (const merge of merges) {
    const target = path.join(workspace.root, merge.name);
    const isRejected = outcome?.rejected.includes(workspace.display(target));
    // What was rejected is offered again, so the base takes only what the review let in.
    const base = isRejected ? carryOver(merge.mine, await readContent(target), merge.base).content : merge.theirs;
    if (!isRejected || !sameBytes(base, merge.base))
      bases.set(merge.name, base && { bytes: base.bytes, executable: isExecutable(base) });
  }
  const text = [
    outcome?.text ?? "The worktree has no changes to bring back.",
    left.length && `Not brought back: ${some(left, 20)}.`,
  ];
  return { text: text.filter(Boolean).join("\n"), bases, changedFiles: !!outcome?.changed.length };
}

async function versionsOf(
  name: string,
  target: string,
  { folder, base }: { folder: string; base: string },
): Promise<Merge> {
  const [theirs, mine] = [await readContent(path.join(folder, name), name), await readContent(target, name)];
  if (theirs && isLink(theirs.mode)) throw new Error("it is a link");
  // `--filters` gives the line endings that a checkout has.
  const bytes = await readGitBytes(folder, ["cat-file", "--filters", `${base}:./${name}`]).catch(() => undefined);
  return { name, theirs, mine, base: bytes && { bytes, mode: mine?.mode ?? NEW_FILE_MODE } };
}

async function mergeFile(merge: Merge, { user, signal }: Caller): Promise<Merge> {
  const { base, theirs, mine } = merge;
  const forMine = carryOver(base, theirs, mine);
  if (!forMine.conflicts) return { ...merge, wanted: forMine.content };
  const wanted = forMine.conflicts.length ? carryOver(base, mine, theirs).content : theirs;
  const answer = await user.ask(
    describeClash(merge.name, forMine.content, wanted),
    [keepMine, takeTheirs, later],
    signal,
  );
  if (answer !== keepMine && answer !== takeTheirs) throw new Error("it clashes with your changes");
  return { ...merge, wanted: answer === keepMine ? forMine.content : wanted };
}

/** The two outcomes differ just where the changes clash. */
function describeClash(name: string, mine: Content | undefined, theirs: Content | undefined): string {
  if (!mine) return `You deleted ${name}, and the worktree changed it. Which should count?`;
  if (!theirs) return `You changed ${name}, and the worktree deleted it. Which should count?`;
  const texts = textsOf(mine, theirs);
  if (texts.includes(undefined)) return `You and the worktree both changed ${name}. Which should count?`;
  const [own, other] = texts.map((text) => splitLines(text!)) as [string[], string[]];
  const quote = (lines: string[]): string => {
    const text =
      some(
        lines.map((line) => shorten(line, 200)),
        8,
        "\n",
      ) || "(nothing)";
    return [fenceFor(text), text, fenceFor(text)].join("\n");
  };
  const places = diffLines(own, other).map(
    ({ oldStart, oldEnd, newStart, newEnd }) =>
      `Line ${oldStart + 1}, yours:\n${quote(own.slice(oldStart, oldEnd))}\n\nThe worktree's:\n${quote(other.slice(newStart, newEnd))}`,
  );
  return `You and the worktree changed the same lines of ${name}. Which should count there? Other changes are merged either way.\n\n${some(places, 3, "\n\n")}`;
}

function isExecutable({ mode }: Content): boolean {
  return (mode & 0o100) !== 0;
}

function editFor({ mine, theirs, wanted }: Merge, target: string): FileEdit | undefined {
  const base = mine?.bytes ?? Buffer.alloc(0);
  if (!wanted) return mine && { kind: "delete", path: target, base };
  const executable = process.platform === "win32" || !theirs ? undefined : isExecutable(theirs);
  const isSame = sameBytes(mine, wanted) && (executable === undefined || executable === isExecutable(mine!));
  return isSame ? undefined : { kind: "bytes", path: target, bytes: wanted.bytes, base, executable };
}
