import { escapeRegExp } from "../../../base/regexp";
import { languageOf } from "../../../languages";
import { extractFile } from "../../../languages/extract-file";
import type { Project } from "../project";
import { usersOfLost } from "../queries/deleted";
import { dependentsOf } from "../queries/impact";
import { callersOf, linksOf, splitByTier, walk, type Link } from "../queries/links";
import { symbolsIn } from "../queries/symbols";
import { searchedUses } from "../queries/unresolved-uses";
import { changedSignatures } from "./changed-signatures";
import { callSites, without, type CallSite, type EditedFile, type UnfinishedChange } from "./unfinished-change";

/** More than this is a rewrite of the file, or another file pasted over it. */
const mostChanges = 10;

const placesOf = (links: Link[]): { path: string; line: number }[] =>
  links.flatMap(({ symbol: { path }, sites }) => sites.map(({ line }) => ({ path, line })));

/** `isHalfWritten` says that the edit has added syntax errors, so more may be found once they are gone. */
export async function outdatedCallers(
  project: Project,
  { path, before, after }: EditedFile,
  signal: AbortSignal,
): Promise<{ changes: UnfinishedChange[]; isHalfWritten: boolean }> {
  const { db } = project;
  const [old, present] = [await extractFile(path, before), await extractFile(path, after)];
  const changed = changedSignatures(old, present).slice(0, mostChanges);
  if (changed.length) await project.linkFolders(signal);
  const stored = symbolsIn(db, path);
  // Once a new name is saved, the graph has no edge to the old one.
  const isAnyGone = changed.some((it) => !stored.some(({ symbolId }) => symbolId === it.before.symbolId));
  const lost = isAnyGone && stored.length ? await usersOfLost(project, new Map([[path, old]]), signal) : [];

  const sitesAt = (places: { path: string; line: number }[]): Promise<CallSite[]> => callSites(project, places, signal);
  const changes: UnfinishedChange[] = [];
  for (const { before: was, after: is, renamedParameters } of stored.length ? changed : []) {
    const nodes = stored.filter(({ symbolId }) => symbolId === was.symbolId);
    const ids = nodes.map(({ id }) => id);
    const calls = callersOf(db, ...ids);
    const passed = splitByTier(linksOf(db, ids, "inbound", ["CALL_REFERENCE"]));
    const stranded = lost.find(({ symbolId }) => symbolId === was.symbolId);
    const isCall = ({ code }: CallSite): boolean => new RegExp(`${escapeRegExp(was.name)}\\s*[(<]`).test(code);
    const { imports = [], users = [] } = Object.groupBy(stranded?.users ?? [], ({ type }) =>
      type === "IMPORTS" ? "imports" : "users",
    );
    const callers = await sitesAt([
      ...placesOf([...calls.certain, ...passed.certain, ...users]),
      // Calls at a file's top level come in one link with its imports.
      ...(await sitesAt(placesOf(imports))).filter(isCall),
    ]);
    const symbol = nodes.at(-1) ?? { ...was, id: 0, path };
    const possible = await sitesAt([
      ...placesOf([...calls.possible, ...passed.possible, ...(stranded?.rerouted ?? [])]),
      ...placesOf(dependentsOf(db, ids, false).filter(({ through }) => through)),
      ...(await searchedUses(project, symbol, signal)).uses,
    ]);
    const overriding = walk(ids, 20, (frontier) => linksOf(db, frontier, "inbound", ["OVERRIDE"])).steps;
    const overrides = overriding
      .filter(({ symbol }) => !languageOf(path)?.constructorNames?.includes(symbol.name))
      .map(({ symbol }) => ({ path: symbol.path, line: symbol.nameLine }));
    const byName =
      renamedParameters && new RegExp(`[(,]\\s*(${renamedParameters.map(escapeRegExp).join("|")})\\s*[=:]`);
    const isConcerned = ({ code }: CallSite): boolean => !byName || byName.test(code);
    changes.push({
      kind: "function",
      name: is.symbolId,
      line: is.startLine,
      before: was.signature,
      after: is.signature,
      callers: callers.filter(isConcerned),
      possible: without(possible, callers).filter(isConcerned),
      overrides: byName ? [] : await sitesAt(overrides),
    });
  }
  return { changes, isHalfWritten: present.unparsed.length > old.unparsed.length };
}
