import { lstatSync } from "node:fs";
import { nativePath } from "../../base/file-names";
import { foldersAbove } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import { Walker } from "../files/walker";
import { carryOver, idOf, sameContent, type Content } from "./content";
import { missingFolders } from "./journal";
import { NOT_SAVED, type Change, type UndoStore, type Version } from "./store/undo-store";
import type { Writer } from "./writer";

/** What taking changes back comes to, in the files as they are now. Paths are absolute. */
export interface Reversal {
  changes: Change<Content>[];
  /** For files with unsaved typing, the same in what is on disk. */
  beneathBuffers: Change<Content>[];
  /** Files in which later changes were left in place. */
  kept: string[];
  /** Files that cannot be put back at all, with the cause. */
  skipped: Map<string, string>;
}

interface FileState {
  entries: Change<Version>[];
  /** What the user sees, and what the reversal has made of it so far. */
  current?: Content;
  content?: Content;
  /** The same for the disk, under a document with unsaved typing. */
  disk?: { current?: Content; content?: Content };
  /** A file or a link that stands where one of its folders should be. */
  blocker?: string;
  clashed?: boolean;
  skipped?: string;
}

interface Sources {
  workspace: Workspace;
  store: UndoStore;
  writer: Pick<Writer, "saved" | "withBuffer">;
}

const noFolder = "its folder is no longer a folder of the workspace";

/** Reverses the changes of several sets, given oldest first, one by one, so that other work in the same files stays. */
export async function reverseChanges(sets: Change<Version>[][], sources: Sources): Promise<Reversal> {
  const files = new Map<string, FileState>();
  for (const [file, entries] of Map.groupBy(sets.flat(), ({ file }) => file))
    files.set(file, await readState(file, entries, sources));
  for (const entries of sets.toReversed()) reverseSet(entries, files, sources.store);
  // Leaving one file alone may leave another with nowhere to go.
  while (skipBlockedFiles(files) || keepLastCopies(files));

  const reversal: Reversal = { changes: [], beneathBuffers: [], kept: [], skipped: new Map() };
  for (const [file, { entries, current, content, disk, blocker, clashed, skipped }] of files) {
    if (skipped || (clashed && blocker)) reversal.skipped.set(file, skipped ?? noFolder);
    else if (clashed) reversal.kept.push(file);
    if (skipped) continue;
    const newFolders = content ? missingFolders(file) : entries[0]!.newFolders;
    const newInode = entries.some((entry) => entry.newInode);
    if (!sameContent(current, content))
      reversal.changes.push({ file, before: current, after: content, newFolders, newInode });
    if (disk?.content && !sameContent(disk.current, disk.content))
      reversal.beneathBuffers.push({ file, before: disk.current, after: disk.content });
  }
  return reversal;
}

/** The outermost of a file's folders in the workspace that has become a file or a link. */
export function blockerOf(workspace: Workspace, file: string): string | undefined {
  return foldersAbove(file)
    .filter((folder) => workspace.locate(folder)?.relative)
    .findLast((folder) => lstatSync(nativePath(folder), { throwIfNoEntry: false })?.isDirectory() === false);
}

export function isInWorkingTree(workspace: Workspace, file: string): boolean {
  const location = workspace.locate(file);
  return !!location && !/(^|\/)\.git(\/|$)/i.test(location.relative);
}

async function readState(file: string, entries: Change<Version>[], { workspace, writer }: Sources): Promise<FileState> {
  if (!isInWorkingTree(workspace, file)) return { entries, skipped: noFolder };
  if (entries.some(({ before, after }) => before?.blob === NOT_SAVED || after?.blob === NOT_SAVED))
    return { entries, skipped: "no copy was saved" };
  try {
    const blocker = blockerOf(workspace, file);
    const saved = blocker ? undefined : await writer.saved(file);
    const current = writer.withBuffer(file, saved);
    const disk = current?.unsaved ? { current: saved, content: saved } : undefined;
    return { entries, current, content: current, disk, blocker };
  } catch {
    return { entries, skipped: "it is no longer a file that can be read" };
  }
}

function reverseSet(entries: Change<Version>[], files: Map<string, FileState>, store: UndoStore): void {
  const done = new Set<Change<Version>>();
  for (const [source, target] of movesAmong(entries)) {
    const [from, to] = [files.get(source.file)!, files.get(target.file)!];
    if (from.skipped || to.skipped || from.content || !to.content) continue;
    done.add(source).add(target);
    if (to.content.unsaved) {
      to.clashed = true;
      continue;
    }
    // The file goes back with whatever has been done to it under its new name.
    const step = carryOver(store.load(target.after, target.file), store.load(source.before, source.file), to.content);
    from.clashed ||= step.conflicts !== undefined;
    [from.content, to.content] = [step.content, undefined];
  }
  for (const entry of entries.toReversed()) {
    const state = files.get(entry.file)!;
    if (done.has(entry) || state.skipped) continue;
    const [after, before] = [store.load(entry.after, entry.file), store.load(entry.before, entry.file)];
    const step = carryOver(after, before, state.content);
    state.clashed ||= step.conflicts !== undefined;
    state.content = step.content && { ...step.content, unsaved: state.current?.unsaved };
    if (state.disk) state.disk.content = carryOver(after, before, state.disk.content).content;
  }
}

/** Pairs of a file that went and one that came, which an edit calls a move or which alone share their content. */
function movesAmong(entries: Change<Version>[]): [Change<Version>, Change<Version>][] {
  const once = [...Map.groupBy(entries, ({ file }) => file).values()].flatMap((all) => (all.length === 1 ? all : []));
  const [gone, come] = [once.filter(({ after }) => !after), once.filter(({ before }) => !before)];
  const goneByName = new Map(gone.map((entry) => [entry.file, entry]));
  const goneByContent = Map.groupBy(gone, ({ before }) => before?.blob);
  const comeByContent = Map.groupBy(come, ({ after }) => after?.blob);
  return come.flatMap((target): [Change<Version>, Change<Version>][] => {
    const [sources, targets] = [goneByContent.get(target.after?.blob), comeByContent.get(target.after?.blob)];
    const unique = sources?.length === 1 && targets?.length === 1 ? sources[0] : undefined;
    const source = target.movedFrom ? goneByName.get(target.movedFrom) : unique;
    return source ? [[source, target]] : [];
  });
}

const isChanging = (state: FileState): boolean => !state.skipped && !sameContent(state.current, state.content);

function skipBlockedFiles(files: Map<string, FileState>): boolean {
  const goes = (file: string): boolean => {
    const state = files.get(file);
    return !!state && isChanging(state) && !state.content;
  };
  const causeFor = (file: string, { content, current, blocker }: FileState): string | undefined => {
    if (content?.large && !content.large.file) return "no copy was saved";
    if (blocker) return goes(blocker) ? undefined : noFolder;
    return current || filesUnder(file).every(goes) ? undefined : "a folder with other files has taken its place";
  };
  let found = false;
  for (const [file, state] of files) {
    if (!isChanging(state) || !state.content) continue;
    state.skipped = causeFor(file, state);
    found ||= state.skipped !== undefined;
  }
  return found;
}

function filesUnder(folder: string): string[] {
  const found: string[] = [];
  new Walker(folder).top().walk((entry, parent) => entry.isDirectory() || !found.push(parent.pathOf(entry.name)));
  return found;
}

/** If a file cannot go back to where it came from, it stays where it is. */
function keepLastCopies(files: Map<string, FileState>): boolean {
  const stranded = new Set(
    [...files.values()]
      .filter(({ skipped, clashed }) => skipped || clashed)
      .flatMap(({ entries, skipped, content }) => [
        ...entries.map(({ before }) => before?.blob),
        skipped && content && idOf(content),
      ]),
  );
  if (stranded.size === 0) return false;
  const held = [...files.values()].filter(
    (state) => isChanging(state) && !state.content && state.current && stranded.has(idOf(state.current)),
  );
  for (const state of held) state.skipped = "it holds what could not be put back elsewhere";
  return held.length > 0;
}
