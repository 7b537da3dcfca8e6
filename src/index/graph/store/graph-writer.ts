import path from "node:path";
import { BulkInsert, list, type Database } from "../../../base/sqlite";
import type { Definition, FileFacts, ResolvedFile, UnresolvedName } from "../../../languages/shared/facts";
import type { ParsedFile } from "../parsing/parse-file";
import { readMeta, writeMeta } from "./database";
import type { FactsStore } from "./facts-store";
import type { FileRecord, FileRecords } from "./files";
import { repeatFinder } from "./repeats";

const nodeColumns = `id, label, name, symbol_id, file_id, parent_id, start_line, end_line, name_line, name_column,
  doc_line, signature, docstring, complexity, is_exported, is_test, is_entry_point`;
const fileColumns =
  "id, path, language, hash, size, mtime, ctime, lines, is_test, skipped, node_id, unparsed, problem, retry_at";
const leavesFile = "origin IS NULL AND source_id IN (SELECT id FROM nodes WHERE file_id = ? AND origin IS NULL)";

/** What a definition is known by from one version of its file to the next. Namesakes are matched in order. */
const identityOf = ({ label, symbolId }: Definition): string => `${label} ${symbolId}`;

/** The uses of one name in one file: for each, the first letter of its kind and then its line. */
export type StoredUses = (string | number)[];

/** Turns parsed and resolved files into rows, within one transaction. */
export class GraphWriter {
  /** Files with an edge to a definition that went or can no longer be told from its namesakes. */
  readonly orphaned = new Set<number>();
  private nextId: number;
  private readonly fileRows: BulkInsert;
  private readonly nodeRows: BulkInsert;
  private readonly edgeRows: BulkInsert;
  private readonly importRows: BulkInsert;

  constructor(
    private readonly db: Database,
    private readonly files: FileRecords,
    private readonly store: FactsStore,
  ) {
    this.nextId = readMeta(db, "nextNodeId") ?? 1;
    this.fileRows = new BulkInsert(db, "files", fileColumns);
    this.nodeRows = new BulkInsert(db, "nodes", nodeColumns);
    this.edgeRows = new BulkInsert(db, "edges", "type, source_id, target_id, line, col, tier, confidence, is_repeat");
    this.importRows = new BulkInsert(db, "external_imports", "file_id, name");
  }

  saveFile(parsed: ParsedFile, facts: FileFacts | undefined): FileRecord {
    const known = this.files.get(parsed.path);
    const id = known?.id ?? this.nextId++;
    const ids = this.assignIds(known, facts?.definitions ?? []);
    if (known) this.clear(known);
    const { path: file, hash, size, mtime, ctime, lines, skipped = null } = parsed;
    const record = { id, path: file, nodeId: id, hash, skipped, size, mtime, ctime };
    this.files.set(file, record);
    const isTest = Number(parsed.isTest);
    const unparsed = facts?.unparsed.length ? JSON.stringify(facts.unparsed) : null;
    const language = facts?.language ?? null;
    // prettier-ignore
    this.fileRows.add(id, file, language, hash, size, mtime, ctime, lines, isTest, skipped, id, unparsed, parsed.problem ?? null, parsed.retryAt ?? null);
    this.addPlainNode(id, "File", path.posix.basename(file), file, { fileId: id, lines, isTest });
    if (parsed.packageName) {
      const packageId = this.nextId++;
      this.addPlainNode(packageId, "Package", parsed.packageName, parsed.packageName, { fileId: id, lines });
      this.addStructure("CONTAINS_PACKAGE", this.folderNode(""), packageId);
    }
    if (parsed.words) this.db.run("INSERT INTO unresolved (rowid, names) VALUES (?, ?)", id, parsed.words);
    if (!known) this.addStructure("CONTAINS_FILE", this.folderNode(parentOf(file)), id);
    if (facts && parsed.json) {
      this.addDefinitions(id, facts.definitions, ids);
      this.store.save(id, facts, parsed.json, ids);
    }
    return record;
  }

  removeFile(record: FileRecord): void {
    this.dropNodes([record.nodeId, ...this.store.nodeIds(record.id)]);
    this.clear(record);
    this.files.delete(record.path);
    for (let folder = parentOf(record.path); folder; folder = parentOf(folder)) {
      const id = this.folderNode(folder);
      this.flush();
      if (this.db.get("SELECT 1 FROM edges WHERE source_id = ? AND origin IS NULL", id)) break;
      this.dropNodes([id]);
      this.folders.delete(folder);
    }
  }

  saveResolution(record: FileRecord, resolved: ResolvedFile, replace: boolean): void {
    if (replace) {
      this.db.run(`DELETE FROM edges WHERE ${leavesFile} AND type NOT LIKE 'DEFINES%'`, record.id);
      this.db.run("DELETE FROM external_imports WHERE file_id = ?", record.id);
      this.db.run("DELETE FROM unresolved WHERE rowid = ?", record.id);
    }
    const isRepeat = repeatFinder();
    for (const edge of resolved.edges.toSorted((a, b) => b.confidence - a.confidence)) {
      const source = this.nodeOf(record, edge.source);
      const target = this.nodeOf(this.files.get(edge.targetFile), edge.target);
      if (source === undefined || target === undefined) continue;
      this.edgeRows.add(
        edge.type,
        source,
        target,
        edge.line,
        edge.column,
        edge.tier,
        edge.confidence,
        isRepeat(edge.type, source, target),
      );
    }
    for (const name of new Set(resolved.externalImports)) this.importRows.add(record.id, name);
    this.saveUnresolved(record, resolved.unresolved);
    this.store.saveDependencies(record.id, resolved.dependencies);
  }

  private saveUnresolved({ id }: FileRecord, unresolved: UnresolvedName[]): void {
    if (!unresolved.length) return;
    const uses: Record<string, StoredUses> = Object.create(null);
    for (const [name, kind, line] of unresolved) (uses[name] ??= []).push(kind[0]!, line);
    const sql = "INSERT INTO unresolved (rowid, names, uses) VALUES (?, ?, ?)";
    this.db.run(sql, id, Object.keys(uses).join(" "), JSON.stringify(uses));
  }

  nameProject(name: string): void {
    const id = this.folderNode("");
    this.flush();
    this.db.run("UPDATE nodes SET name = ? WHERE id = ?", name, id);
  }

  flush(): void {
    for (const rows of [this.fileRows, this.nodeRows, this.edgeRows, this.importRows]) rows.flush();
  }

  finish(): void {
    this.flush();
    writeMeta(this.db, "nextNodeId", this.nextId);
  }

  private nodeOf(file: FileRecord | undefined, definition: number): number | undefined {
    return file && (definition < 0 ? file.nodeId : this.store.nodeIds(file.id)[definition]);
  }

  /** A definition that is still there keeps its node, so that edges from other files need no work. */
  private assignIds(known: FileRecord | undefined, definitions: Definition[]): number[] {
    const before = known && this.store.facts(known.id)?.definitions;
    if (!known || !before) return definitions.map(() => this.nextId++);
    const oldIds = this.store.nodeIds(known.id);
    const free = Map.groupBy(oldIds, (_, at) => identityOf(before[at]!));
    const namesakes = [...free.values()].filter((group) => group.length > 1).flat();
    const ids = definitions.map((definition) => {
      const group = free.get(identityOf(definition));
      if (group?.length === 0)
        namesakes.push(...oldIds.filter((_, at) => identityOf(before[at]!) === identityOf(definition)));
      return group?.shift() ?? this.nextId++;
    });
    const sameShape =
      before.length === definitions.length &&
      before.every(
        (old, at) => identityOf(old) === identityOf(definitions[at]!) && old.signature === definitions[at]!.signature,
      );
    if (!sameShape) this.orphanCallersOf(namesakes);
    this.dropNodes([...free.values()].flat());
    return ids;
  }

  private orphanCallersOf(ids: number[]): void {
    if (!ids.length) return;
    const sql = `SELECT DISTINCT n.file_id AS id FROM edges e JOIN nodes n ON n.id = e.source_id
      WHERE e.target_id IN ${list} AND e.origin IS NULL AND n.file_id IS NOT NULL`;
    for (const { id } of this.db.all<{ id: number }>(sql, JSON.stringify(ids))) this.orphaned.add(id);
  }

  private dropNodes(ids: number[]): void {
    if (!ids.length) return;
    this.flush();
    this.orphanCallersOf(ids);
    for (const rows of ["edges WHERE target_id", "edges WHERE source_id", "nodes WHERE id"]) {
      this.db.run(`DELETE FROM ${rows} IN ${list}`, JSON.stringify(ids));
    }
  }

  /** Removes a file's own rows. Edges that lead to it stay. */
  private clear({ id }: FileRecord): void {
    const packages = this.db.all<{ id: number }>("SELECT id FROM nodes WHERE file_id = ? AND label = 'Package'", id);
    this.dropNodes(packages.map((row) => row.id));
    this.db.run(`DELETE FROM edges WHERE ${leavesFile}`, id);
    this.db.run("DELETE FROM nodes WHERE file_id = ? AND origin IS NULL", id);
    this.db.run("DELETE FROM external_imports WHERE file_id = ?", id);
    this.db.run("DELETE FROM unresolved WHERE rowid = ?", id);
    this.db.run("DELETE FROM files WHERE id = ?", id);
    this.store.remove(id);
  }

  private addDefinitions(fileId: number, definitions: Definition[], ids: number[]): void {
    definitions.forEach((it, at) => {
      const id = ids[at]!;
      const parentId = it.parent === undefined ? null : (ids[it.parent] ?? null);
      // prettier-ignore
      this.nodeRows.add(
        id, it.label, it.name, it.symbolId, fileId, parentId, it.startLine, it.endLine, it.nameLine, it.nameColumn,
        it.docLine ?? null, it.signature, it.docstring ?? null, it.complexity ?? null,
        Number(it.isExported), Number(it.isTest), Number(it.isEntryPoint),
      );
      if (it.label === "Method" && parentId !== null) this.addStructure("DEFINES_METHOD", parentId, id);
      else this.addStructure("DEFINES", fileId, id);
    });
  }

  private readonly folders = new Map<string, number>();

  /** The node of a folder, or for the empty path of the project, made if need be. */
  private folderNode(folder: string): number {
    let id = this.folders.get(folder);
    if (id !== undefined) return id;
    // Until the first build is complete there is nothing to find, and no index to find it by.
    const sql = "SELECT id FROM nodes WHERE symbol_id = ? AND label IN ('Folder', 'Project')";
    if (readMeta(this.db, "revision")) id = this.db.get<{ id: number }>(sql, folder)?.id;
    if (id === undefined) {
      id = this.nextId++;
      this.addPlainNode(id, folder ? "Folder" : "Project", path.posix.basename(folder), folder, {});
      if (folder) this.addStructure("CONTAINS_FOLDER", this.folderNode(parentOf(folder)), id);
    }
    this.folders.set(folder, id);
    return id;
  }

  private addPlainNode(
    id: number,
    label: string,
    name: string,
    symbolId: string,
    { fileId, lines, isTest = 0 }: { fileId?: number; lines?: number; isTest?: number },
  ): void {
    const [start, end] = lines === undefined ? [null, null] : [1, Math.max(1, lines)];
    // prettier-ignore
    this.nodeRows.add(id, label, name, symbolId, fileId ?? null, null, start, end, start, start, null, null, null, null, 0, isTest, 0);
  }

  private addStructure(type: string, source: number, target: number): void {
    this.edgeRows.add(type, source, target, null, null, "structural", 1, 0);
  }
}

function parentOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf("/")));
}
