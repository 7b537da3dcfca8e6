// The graph has no edge to what is gone. So the files that a diff can have affected are resolved twice, among the files
// as they are and as they were, and a reference that then led to a deleted symbol and now leads nowhere is a user of it.
import { pacer } from "../../../base/pacer";
import { isCodeFile } from "../../../languages";
import type { Definition, FileFacts, ProjectFiles } from "../../../languages/shared/facts";
import { createResolver } from "../../../languages/shared/resolve";
import { confidences } from "../../../languages/shared/resolve/edges";
import { SourceSet } from "../../../languages/shared/resolve/project";
import { referencesIn, type Reference } from "../../../languages/shared/resolve/references";
import type { Target } from "../../../languages/shared/resolve/targets";
import type { IndexedProject } from "../extension";
import { FactsStore } from "../store/facts-store";
import { loadFileRecords } from "../store/files";
import { storedFiles } from "../store/project-files";
import { factsAt } from "./base-facts";
import { maxBaseFiles, type WorkingDiff } from "./diff";
import { linksOf, type Link } from "./links";
import { symbolsById } from "./symbols";

/** A symbol or file that is gone, and the code that still refers to it. */
export interface Deleted {
  symbolId: string;
  label: string;
  /** Where it was. */
  path: string;
  users: Link[];
  /** Code that used it, and now leads to something else of its name: a base class's method, or its new home. */
  rerouted: Link[];
}

export async function deletedButUsed(
  project: IndexedProject,
  diff: Pick<WorkingDiff, "files" | "mergeBase">,
  signal: AbortSignal,
): Promise<{ deleted: Deleted[]; warnings: string[] }> {
  const paths = diff.files
    .filter(({ status }) => status !== "added")
    .toSorted((a, b) => Number(a.status === "modified") - Number(b.status === "modified"))
    .map(({ path, oldPath }) => oldPath ?? path)
    .filter(isCodeFile);
  const warnings =
    paths.length > maxBaseFiles
      ? [`Deleted symbols were looked for in ${maxBaseFiles} of ${paths.length} changed files. Choose a nearer base.`]
      : [];
  const old = await factsAt(project, diff.mergeBase, paths.slice(0, maxBaseFiles), signal);
  return { deleted: await usersOfLost(project, old, signal), warnings };
}

/** What these earlier versions of files defined that is gone now, and is still used. */
export async function usersOfLost(
  project: IndexedProject,
  old: Map<string, FileFacts>,
  signal: AbortSignal,
): Promise<Deleted[]> {
  const records = loadFileRecords(project.db);
  const store = new FactsStore(project.db);
  const comparison = await Comparison.of(storedFiles(project.root, records, store), old);
  if (!comparison.gone.size) return [];

  const affected = new Set(store.dependentsOf(await comparison.changedKeys()));
  // A name that is imported or exported again, and never used, is no part of what its file's edges rest on.
  const losers = [...comparison.gone.keys()].flatMap((path) => records.get(path)?.nodeId ?? []);
  const importers = new Set(linksOf(project.db, losers, "inbound", ["IMPORTS"]).map(({ symbol }) => symbol.path));
  const pace = pacer(signal);
  const deleted = new Map<Gone, Deleted>();
  for (const { id, path, nodeId } of [...records.values()].sort((a, b) => (a.path < b.path ? -1 : 1))) {
    if (!affected.has(id) && !importers.has(path) && !old.has(path)) continue;
    await pace();
    for (const { gone, reference, target } of comparison.brokenIn(path)) {
      const { type, source, line, column } = reference;
      const user = source < 0 ? nodeId : store.nodeIds(id)[source]!;
      const symbol = symbolsById(project.db, [user]).get(user);
      if (!symbol) continue;
      const { symbolId, label } = gone;
      if (!deleted.has(gone)) deleted.set(gone, { symbolId, label, path: gone.path, users: [], rerouted: [] });
      const users = deleted.get(gone)![reference.targets.length ? "rerouted" : "users"];
      const known = users.find((link) => link.symbol.id === user);
      const { tier } = target;
      if (known) known.sites.push({ line, column });
      else users.push({ origin: user, symbol, type, tier, confidence: confidences[tier], sites: [{ line, column }] });
    }
  }
  return [...deleted.values()];
}

type Gone = Pick<Deleted, "symbolId" | "label" | "path"> & { name: string };

interface Broken {
  gone: Gone;
  reference: Reference;
  target: Target;
}

/** The project as it is, beside the same with the old versions of some files put back. */
class Comparison {
  /** For each file that lost something, what it lost, by its place among the old definitions; -1 is the file itself. */
  readonly gone = new Map<string, Map<number, Gone>>();
  private now!: SourceSet;
  private before!: SourceSet;
  /** A changed file that stands as it is now among the old ones, while its references are read. */
  private reading: string | undefined;

  static async of(files: ProjectFiles, old: Map<string, FileFacts>): Promise<Comparison> {
    const comparison = new Comparison(files, old);
    comparison.now = await SourceSet.open(files);
    comparison.before = await SourceSet.open({
      ...files,
      paths: () => new Set([...files.paths(), ...old.keys()]),
      has: (path) => old.has(path) || files.has(path),
      facts: (path) => (path !== comparison.reading && old.get(path)) || files.facts(path),
    });
    return comparison;
  }

  private constructor(
    private readonly files: ProjectFiles,
    private readonly old: Map<string, FileFacts>,
  ) {
    for (const [path, { definitions }] of old) {
      const present = files.facts(path)?.definitions;
      // A file that is no longer parsed says nothing of what it holds.
      if (!present && files.has(path)) continue;
      const kept = new Set(present?.map(({ symbolId }) => symbolId));
      const lost = new Map<number, Gone>();
      if (!present) lost.set(-1, { symbolId: path, name: path, label: "File", path });
      definitions.forEach((it, at) => void (kept.has(it.symbolId) || lost.set(at, { ...it, path })));
      if (lost.size) this.gone.set(path, lost);
    }
  }

  /** The keys of all that putting the old files back can change. */
  async changedKeys(): Promise<string[]> {
    const { files } = this;
    return (await createResolver(this.before.files)).update(
      [...this.old.keys()].map((path) => ({ path, existed: files.has(path), before: files.facts(path) })),
    );
  }

  brokenIn(path: string): Broken[] {
    for (const sources of [this.now, this.before]) sources.trim();
    const present = referencesIn(this.now, path);
    const past = this.amongOldFiles(path);
    const ownLoss = this.ownLosses(path);
    return present.flatMap((reference, at) => {
      const targets = past[at]!.targets.filter(({ node }) => node.file.path !== path);
      return [...targets, ...(reference.targets.length ? [] : ownLoss(reference))].flatMap((target) => {
        const gone = this.goneAt(target);
        return gone ? { gone, reference, target } : [];
      });
    });
  }

  private goneAt({ node }: Target): Gone | undefined {
    return this.gone.get(node.file.path)?.get(node.definition);
  }

  private amongOldFiles(path: string): Reference[] {
    if (!this.old.has(path)) return referencesIn(this.before, path);
    this.reading = path;
    this.before.replace(path, this.old.get(path));
    const references = referencesIn(this.before, path);
    this.reading = undefined;
    this.before.replace(path, this.files.facts(path));
    return references;
  }

  /**
   * A file's own names are bound as it is parsed, so its uses of what it lost itself are matched by name with those in
   * its old version. A member's name says little, and so counts only in a definition that used the lost one before.
   */
  private ownLosses(path: string): (reference: Reference) => Target[] {
    if (!this.gone.has(path)) return () => [];
    const keyOf = (name: string, isMember: boolean, source: Definition | undefined): string =>
      isMember ? `${name} in ${source?.symbolId}` : name;
    const used = new Map<string, Target[]>();
    for (const { source, targets } of referencesIn(this.before, path)) {
      for (const target of targets) {
        const gone = this.goneAt(target);
        if (gone?.path !== path) continue;
        used.set(keyOf(gone.name, true, this.old.get(path)!.definitions[source]), [target]);
        if (gone.name === gone.symbolId) used.set(gone.name, [target]);
      }
    }
    const definitions = this.files.facts(path)?.definitions;
    return ({ unbound, source }) =>
      (unbound && used.get(keyOf(unbound.name, unbound.isMember, definitions?.[source]))) ?? [];
  }
}
