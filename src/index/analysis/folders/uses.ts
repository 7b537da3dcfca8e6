// What one folder of a workspace uses of another. Its files are resolved again, with the other's files beside them.
import path from "node:path";
import { pacer } from "../../../base/pacer";
import { list } from "../../../base/sqlite";
import type { ProjectFiles } from "../../../languages/shared/facts";
import { createResolver } from "../../../languages/shared/resolve";
import type { DerivedEdge, IndexedProject } from "../../graph/extension";
import { isDefinition } from "../../graph/queries/symbols";
import { FactsStore } from "../../graph/store/facts-store";
import { loadFileRecords } from "../../graph/store/files";
import { storedFiles } from "../../graph/store/project-files";

/** An edge from a node of one folder's graph to a node of another's. */
export interface CrossEdge extends Pick<DerivedEdge, "type" | "line" | "tier" | "confidence" | "properties"> {
  source: number;
  target: number;
}

export async function usesBetween(
  user: IndexedProject,
  provider: IndexedProject,
  signal: AbortSignal,
): Promise<CrossEdge[]> {
  const candidates = filesThatMayUse(user, provider);
  if (!candidates.length) return [];
  const [own, other] = [storeOf(user), storeOf(provider)];
  const relative = path.relative(user.root, provider.root).split(path.sep).join("/");
  const mount = `${relative.startsWith("..") ? relative : "../other"}/`;
  const inOther = (file: string): string | undefined => (file.startsWith(mount) ? file.slice(mount.length) : undefined);
  const either =
    <T>(ask: (files: ProjectFiles, file: string) => T) =>
    (file: string): T =>
      ask((inOther(file) === undefined ? own : other).files, inOther(file) ?? file);
  const resolver = await createResolver({
    paths: () => [...own.files.paths(), ...[...other.files.paths()].map((file) => mount + file)],
    has: either((files, file) => files.has(file)),
    facts: either((files, file) => files.facts(file)),
    readConfig: either((files, file) => files.readConfig(file)),
  });
  const edges: CrossEdge[] = [];
  const pace = pacer(signal);
  for (const file of candidates) {
    await pace();
    for (const { type, source, targetFile, target, line, tier, confidence } of resolver.resolve(file).edges) {
      const home = inOther(targetFile);
      // An inferred edge says too little between projects.
      if (home !== undefined && tier !== "inferred")
        edges.push({
          type,
          source: own.nodeOf(file, source),
          target: other.nodeOf(home, target),
          line,
          tier,
          confidence,
        });
    }
  }
  return edges;
}

function storeOf({ root, db }: IndexedProject): {
  files: ProjectFiles;
  nodeOf(file: string, definition: number): number;
} {
  const [records, store] = [loadFileRecords(db), new FactsStore(db)];
  return {
    files: storedFiles(root, records, store),
    nodeOf: (file, definition) =>
      definition < 0 ? records.get(file)!.nodeId : store.nodeIds(records.get(file)!.id)[definition]!,
  };
}

/** Files with a name that led nowhere and that the provider defines, and the files through which its values may flow on. */
function filesThatMayUse({ db }: IndexedProject, provider: IndexedProject): string[] {
  const names = provider.db.all<{ name: string }>(`SELECT DISTINCT name FROM nodes n WHERE ${isDefinition}`);
  const defined = new Set(["default", ...names.map(({ name }) => name)]);
  const unresolved = db.all<{ id: number; names: string }>(
    "SELECT rowid AS id, names FROM unresolved WHERE uses NOT NULL",
  );
  const ids = new Set(
    unresolved.filter((row) => row.names.split(" ").some((name) => defined.has(name))).map(({ id }) => id),
  );
  const users = `SELECT DISTINCT s.file_id AS id FROM nodes t JOIN edges e ON e.target_id = t.id JOIN nodes s ON s.id = e.source_id
    WHERE t.file_id IN ${list} AND s.file_id NOT NULL`;
  for (let step = 0; step < 2; step++)
    for (const { id } of db.all<{ id: number }>(users, JSON.stringify([...ids]))) ids.add(id);
  return db
    .all<{ path: string }>(`SELECT path FROM files WHERE id IN ${list}`, JSON.stringify([...ids]))
    .map((row) => row.path);
}
