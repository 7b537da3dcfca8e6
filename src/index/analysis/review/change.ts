import { decodeText } from "../../../base/text";
import { GitError, readGitBytes } from "../../../services/git/run";
import type { Definition } from "../../../languages/shared/facts";
import { extractFile } from "../../../languages/extract-file";
import { diffSymbols, type ChangedFile } from "../../graph/queries/diff";
import { fileSymbol, normalizePath, symbolsIn } from "../../graph/queries/symbols";
import type { Cited, Entity, GraphView } from "../graph-view";
import { partNamed } from "../targets";

export interface FileChange extends ChangedFile {
  /** The file at the base. */
  oldText: string;
  oldDefinitions: Definition[];
  /** Of `symbols`, the definitions. */
  entities: Entity[];
}

export interface Change {
  base: string;
  mergeBase: string;
  files: FileChange[];
  /** Every changed path, reviewed or not. */
  allPaths: Set<string>;
  skipped: { path: string; reason: string }[];
}

/** A line of a review. */
export type Remark = Partial<Cited> & { path: string; message: string } & Record<string, unknown>;

export interface Remarks {
  remarks: Remark[];
  /** What limits them, such as a shallow clone. */
  notes?: string[];
}

const mostFiles = 200;

/** A file that is named although it has not changed is reviewed whole. */
export async function readChange(
  view: GraphView,
  base: string,
  named: string[] | undefined,
  signal: AbortSignal,
): Promise<Change> {
  const { db } = view.project;
  const diff = await diffSymbols(view.project, { base }, signal);
  const byPath = new Map(diff.files.map((file) => [file.path, file]));
  const whole = (path: string): ChangedFile => ({
    path,
    status: "modified",
    ranges: [],
    symbols: [fileSymbol(db, path)!, ...symbolsIn(db, path)],
  });
  const select = (given: string): ChangedFile[] => {
    // The diff is asked first, since the index knows nothing of a deleted file.
    const place = normalizePath(given);
    const changed = diff.files.filter(({ path }) => !place || `${path}/`.startsWith(`${place}/`));
    if (changed.length) return changed;
    const { paths, subject } = partNamed(view, given);
    return paths.flatMap((path) => byPath.get(path) ?? (subject ? whole(path) : []));
  };
  const chosen = named ? [...new Map(named.flatMap(select).map((file) => [file.path, file])).values()] : diff.files;
  const files: FileChange[] = [];
  for (const file of chosen.slice(0, mostFiles)) {
    const oldPath = file.oldPath ?? file.path;
    const isCode = file.status === "deleted" || !!view.files.get(file.path)?.language;
    const oldText =
      isCode && file.status !== "added" ? await textAt(view.project.root, diff.mergeBase, oldPath, signal) : "";
    const oldDefinitions = (oldText && (await extractFile(oldPath, oldText))?.definitions) || [];
    const entities = file.symbols.flatMap(({ id }) => view.entity(id) ?? []).filter(({ label }) => label !== "File");
    files.push({
      ...file,
      oldText,
      oldDefinitions: oldDefinitions.filter(({ label }) => label !== "Section"),
      entities,
    });
  }
  const skipped = chosen.slice(mostFiles).map(({ path }) => ({ path, reason: `over the limit of ${mostFiles} files` }));
  return {
    base: diff.base,
    mergeBase: diff.mergeBase,
    files,
    allPaths: new Set([...byPath.keys(), ...chosen.map(({ path }) => path)]),
    skipped,
  };
}

async function textAt(root: string, commit: string, path: string, signal: AbortSignal): Promise<string> {
  try {
    const bytes = await readGitBytes(root, ["show", `${commit}:./${path}`], { signal });
    return bytes.length > 2_000_000 ? "" : decodeText(bytes).text;
  } catch (error) {
    if (error instanceof GitError) return "";
    throw error;
  }
}

export function oldVersionOf(file: FileChange, entity: Entity): Definition | undefined {
  const namesakes = file.oldDefinitions.filter(({ symbolId }) => symbolId === entity.symbolId);
  return namesakes.find(({ signature }) => signature === entity.signature) ?? namesakes.at(-1);
}

/** The changed definitions of the product itself, without those of tests. */
export function productEntities({ files }: Change): { file: FileChange; entity: Entity }[] {
  return files.flatMap((file) =>
    file.entities.filter(({ inTestFile, isTest }) => !inTestFile && !isTest).map((entity) => ({ file, entity })),
  );
}
