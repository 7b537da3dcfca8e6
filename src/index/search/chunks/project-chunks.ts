import path from "node:path";
import { pacer } from "../../../base/pacer";
import { languageOf } from "../../../languages";
import type { IndexedProject } from "../../graph/extension";
import { readMeta } from "../../graph/store/database";
import { SharedJob, type Progress } from "../shared-job";
import { ChunkStore } from "../store/chunk-store";
import type { ChunkContent, ChunkSource } from "./chunk";
import { chunkFile, type ChunkedDefinition } from "./chunker";

export interface FileRow {
  id: number;
  path: string;
  language: string | null;
  hash: string;
  size: number;
  /** In milliseconds. */
  mtime: number;
  lines: number;
  isTest: number;
  skipped: string | null;
}

const documentation = /\.(md|mdx|markdown|rst|adoc|txt)$/i;
/** Text that no one looks for by its meaning, and that would take most of the embedding time. */
const data =
  /\.(lock|sum|svg|map|snap|csv|tsv|jsonl|ndjson|geojson|log|pot?|mo|ipynb|xlf|patch|diff)$|[.-]min\.\w+$|-lock\.\w+$|(^|\/)(npm-shrinkwrap\.json|\.codebuddy\/.*)$/i;
const generatedPath =
  /(^|\/)(_*generated_*|vendor(ed)?|_vendor|third[_-]?party|node_modules|bower_components)\/|[._-](generated|gen|pb|pb2)\.\w+$/i;
const generatedHeader =
  /@generated\b|\bDO NOT EDIT\b|\b[Tt]his (file|code|module) (is|was|has been) (auto\w*[- ]?)?generated\b|^[ \t]*[^\w\s]+[ \t]*(Generated (by|from)|([Aa]uto(matically)?[- ]?|Code )[Gg]enerated)\b/m;
/** Only at the top, since `com/example` is a package. */
const examplePath =
  /^((packages|crates)\/[^/]+\/)?_?(examples?|samples?|demos?|tutorials?|galler(y|ies)|bench(es|marks?)?|docs?)\//i;
const headerCharacters = 600;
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
  /** The chunks of the checkout from which the graph was copied. */
  private readonly seed?: string;
  private revision?: number;
  private listed?: { revision: number; files: Map<string, FileRow> };

  readonly update = new SharedJob(
    () => this.revision === this.project.revision,
    (signal, progress) => this.catchUp(signal, progress),
  );

  constructor(private readonly project: IndexedProject) {
    const fileIn = (indexFolder: string): string => path.join(indexFolder, "search", "chunks.sqlite");
    const seededFrom = readMeta(project.db, "seededFrom");
    this.store = new ChunkStore(fileIn(project.indexFolder));
    if (seededFrom) this.seed = fileIn(seededFrom);
  }

  /** The files that are searched, by path. */
  files(): Map<string, FileRow> {
    const { db, revision } = this.project;
    if (this.listed?.revision !== revision) {
      const sql =
        "SELECT id, path, language, hash, size, mtime, lines, is_test AS isTest, skipped FROM files ORDER BY path";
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
    if (this.seed) this.store.seedFrom(this.seed);
    const stored = this.store.hashes();
    this.store.replace(
      [],
      [...stored.keys()].filter((known) => !files.has(known)),
    );
    const changed = [...files.values()].filter((file) => stored.get(file.path) !== stampOf(file));
    const chunk = this.chunker();
    const pace = pacer(signal);
    for (let done = 0; done < changed.length;) {
      const batch: { source: ChunkSource; contents: ChunkContent[] }[] = [];
      for (let size = 0; size < batchCharacters && done < changed.length; size += changed[done++]!.size) {
        batch.push(await chunk(changed[done]!));
      }
      this.store.replace(batch);
      progress(done, changed.length);
      await pace();
    }
    this.revision = revision;
  }

  private chunker(): (file: FileRow) => Promise<{ source: ChunkSource; contents: ChunkContent[] }> {
    const { db } = this.project;
    const definitions = db.prepare(`
      SELECT id, parent_id AS parentId, label, name, symbol_id AS symbolId, coalesce(doc_line, start_line) AS startLine,
        end_line AS endLine, coalesce(signature, '') AS signature, substr(docstring, 1, 120) AS summary,
        is_test AS isTest, is_exported AS isExported
      FROM nodes WHERE file_id = ? AND origin IS NULL AND label NOT IN ('File', 'Package')`);
    const imports = db.prepare(`
      SELECT (SELECT count(*) FROM external_imports WHERE file_id = ?1) + (
        SELECT count(DISTINCT target.file_id) FROM files JOIN edges ON source_id = files.node_id
        JOIN nodes target ON target.id = target_id WHERE files.id = ?1 AND type = 'IMPORTS') AS n`);
    return async (file) => {
      const text = this.project.readSource(file.path);
      const isDocumentation = documentation.test(file.path) && !/requirements|CMakeLists/.test(file.path);
      const source: ChunkSource = {
        path: file.path,
        hash: text === undefined ? "" : stampOf(file),
        language: file.language ?? path.posix.extname(file.path).slice(1).toLowerCase(),
        lines: file.lines,
        isTest: file.isTest === 1,
        isDocumentation,
        isGenerated: generatedPath.test(file.path) || generatedHeader.test(text?.slice(0, headerCharacters) ?? ""),
        isExample: !isDocumentation && examplePath.test(file.path),
        imports: Number(imports.get(file.id)!.n),
      };
      const outline = definitions.all(file.id) as unknown as ChunkedDefinition[];
      const readable = await languageOf(file.path)?.readableText?.();
      const searched = !text || text.includes("\0") ? "" : (readable?.(text) ?? text);
      return { source, contents: chunkFile(searched, outline, isDocumentation) };
    };
  }
}

function stampOf(file: FileRow): string {
  return `${file.hash} ${file.skipped}`;
}
