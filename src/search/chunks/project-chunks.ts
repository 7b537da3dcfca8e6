import path from "node:path";
import { pacer } from "../../base/pacer";
import type { IndexedProject } from "../../graph/extension";
import { SharedJob, type Progress } from "../pacing";
import { ChunkStore } from "../store/chunk-store";
import type { Cut, Source } from "./chunk";
import { cutFile, type Outlined } from "./chunker";

export interface FileRow {
  id: number;
  path: string;
  language: string | null;
  hash: string;
  size: number;
  lines: number;
  isTest: number;
  skipped: string | null;
}

const documentation = /\.(md|mdx|markdown|rst|adoc|txt)$/i;
/** Text that no one looks for by its meaning, and that would take most of the embedding time. */
const data =
  /\.(lock|sum|svg|map|snap|csv|tsv|jsonl|ndjson|geojson|log|pot?|ipynb|xlf|patch|diff)$|[.-]min\.\w+$|-lock\.\w+$|(^|\/)(npm-shrinkwrap\.json|\.codebuddy\/.*)$/i;
const maxUnparsedBytes = { documentation: 512 * 1024, other: 64 * 1024 };
const batchCharacters = 500_000;

function isSearchable(file: FileRow): boolean {
  if (file.skipped === null) return true;
  if (file.skipped !== "unsupported" && file.skipped !== "failed") return false;
  return (
    !data.test(file.path) && file.size <= maxUnparsedBytes[documentation.test(file.path) ? "documentation" : "other"]
  );
}

/** Keeps a project's chunks in step with its graph. */
export class ProjectChunks {
  readonly store: ChunkStore;
  private revision?: number;
  private listed?: { revision: number; files: Map<string, FileRow> };

  readonly update = new SharedJob(
    () => this.revision === this.project.revision,
    (signal, progress) => this.catchUp(signal, progress),
  );

  constructor(private readonly project: IndexedProject) {
    this.store = new ChunkStore(path.join(project.indexFolder, "search", "chunks.sqlite"));
  }

  /** The files that are searched, by path. */
  files(): Map<string, FileRow> {
    const { db, revision } = this.project;
    if (this.listed?.revision !== revision) {
      const sql = "SELECT id, path, language, hash, size, lines, is_test AS isTest, skipped FROM files ORDER BY path";
      const rows = (db.prepare(sql).all() as unknown as FileRow[]).filter(isSearchable);
      this.listed = { revision, files: new Map(rows.map((file) => [file.path, file])) };
    }
    return this.listed.files;
  }

  async close(): Promise<void> {
    await this.update.close();
    this.store.close();
  }

  private async catchUp(signal: AbortSignal, progress: Progress): Promise<void> {
    const { revision } = this.project;
    const files = this.files();
    const stored = this.store.hashes();
    this.store.replace(
      [],
      [...stored.keys()].filter((known) => !files.has(known)),
    );
    const changed = [...files.values()].filter((file) => stored.get(file.path) !== stampOf(file));
    const cut = this.cutter();
    const pace = pacer(signal);
    for (let done = 0; done < changed.length;) {
      const batch: { source: Source; cuts: Cut[] }[] = [];
      for (let size = 0; size < batchCharacters && done < changed.length; size += changed[done++]!.size) {
        batch.push(cut(changed[done]!));
      }
      this.store.replace(batch);
      progress(done, changed.length);
      await pace();
    }
    this.revision = revision;
  }

  private cutter(): (file: FileRow) => { source: Source; cuts: Cut[] } {
    const { db } = this.project;
    const definitions = db.prepare(`
      SELECT id, parent_id AS parentId, label, name, symbol_id AS symbolId, coalesce(doc_line, start_line) AS startLine,
        end_line AS endLine, coalesce(signature, '') AS signature, is_test AS isTest, is_exported AS isExported
      FROM nodes WHERE file_id = ? AND origin IS NULL AND label NOT IN ('File', 'Package')`);
    const imports = db.prepare(`
      SELECT (SELECT count(*) FROM external_imports WHERE file_id = ?1) + (
        SELECT count(DISTINCT target.file_id) FROM files JOIN edges ON source_id = files.node_id
        JOIN nodes target ON target.id = target_id WHERE files.id = ?1 AND type = 'IMPORTS') AS n`);
    return (file) => {
      const text = this.project.readSource(file.path);
      const isDocumentation = documentation.test(file.path) && !/requirements|CMakeLists/.test(file.path);
      const source: Source = {
        path: file.path,
        hash: text === undefined ? "" : stampOf(file),
        language: file.language ?? path.posix.extname(file.path).slice(1).toLowerCase(),
        lines: file.lines,
        isTest: file.isTest === 1,
        isDocumentation,
        imports: Number(imports.get(file.id)!.n),
      };
      const outline = definitions.all(file.id) as unknown as Outlined[];
      return { source, cuts: cutFile(text ?? "", outline, isDocumentation) };
    };
  }
}

function stampOf(file: FileRow): string {
  return `${file.hash} ${file.skipped}`;
}
