import { linesOf } from "../../base/lines";
import { list, type SqlValue } from "../../base/sqlite";
import { isCodeFile, languageById, languageOf } from "../../languages";
import type { LanguageAnalysis } from "../../languages/shared/analysis";
import type { Tier } from "../../languages/shared/facts";
import type { Language } from "../../languages/shared/language";
import type { IndexedProject } from "../graph/extension";

export interface IndexedFile {
  id: number;
  path: string;
  language: string | null;
  hash: string;
  size: number;
  lines: number;
  isTest: number;
  skipped: string | null;
  nodeId: number;
}

/** A definition or a file, with what analyses need of it. */
export interface Entity {
  id: number;
  label: string;
  name: string;
  symbolId: string;
  path: string;
  parentId: number | null;
  line: number;
  startLine: number;
  endLine: number;
  signature: string | null;
  docstring: string | null;
  complexity: number | null;
  isExported: number;
  isTest: number;
  inTestFile: number;
  isEntryPoint: number;
}

export interface Link {
  type: string;
  source: number;
  target: number;
  line: number | null;
  column: number | null;
  tier: Tier;
  confidence: number;
  properties: string | null;
}

/** How results name a symbol. */
export interface Cited {
  symbol: string;
  path: string;
  line: number;
}

export function cite({ label, symbolId, path, line }: Entity): Cited {
  return { symbol: label === "File" ? "(top level)" : symbolId, path, line };
}

export function isCallable({ label }: Entity): boolean {
  return label === "Function" || label === "Method";
}

const entities = `SELECT n.id, n.label, n.name, n.symbol_id AS symbolId, f.path, n.parent_id AS parentId,
  coalesce(n.name_line, n.start_line, 1) AS line, coalesce(n.start_line, 1) AS startLine,
  coalesce(n.end_line, f.lines) AS endLine, n.signature, n.docstring, n.complexity, n.is_exported AS isExported,
  n.is_test AS isTest, f.is_test AS inTestFile, n.is_entry_point AS isEntryPoint
  FROM nodes n JOIN files f ON f.id = n.file_id WHERE n.origin IS NULL AND n.label NOT IN ('Section', 'Package')`;
const links = `SELECT e.type, e.source_id AS source, e.target_id AS target, e.line, e.col AS "column", e.tier,
  e.confidence, e.properties FROM edges e`;

const maxFilesOfLines = 200;

/** The graph as one analysis reads it. It remembers what it has read, so it lives no longer than that analysis. */
export class GraphView {
  readonly files: Map<string, IndexedFile>;
  readonly revision: number;
  private readonly byFile = new Map<string, Entity[]>();
  private readonly byId = new Map<number, Entity | undefined>();
  private readonly lines = new Map<string, string[]>();
  private readonly leavingFile = new Map<string, Map<number | null, Link[]>>();

  /** What the project's languages tell the analyses. */
  readonly analyses = new Map<Language, LanguageAnalysis>();

  static async open(project: IndexedProject): Promise<GraphView> {
    const view = new GraphView(project);
    for (const id of new Set(view.codeFiles().map(({ language }) => language))) {
      const language = languageById(id);
      if (language?.analysis) view.analyses.set(language, await language.analysis());
    }
    return view;
  }

  private constructor(readonly project: IndexedProject) {
    this.revision = project.revision;
    const rows = this.rows<IndexedFile>(
      "SELECT id, path, language, hash, size, lines, is_test AS isTest, skipped, node_id AS nodeId FROM files ORDER BY path",
    );
    this.files = new Map(rows.map((file) => [file.path, file]));
  }

  analysisOf(path: string): LanguageAnalysis {
    const language = languageOf(path);
    return (language && this.analyses.get(language)) ?? {};
  }

  rows<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.project.db.all<Row>(sql, ...values);
  }

  /** Parsed files of program code. */
  codeFiles(): IndexedFile[] {
    return [...this.files.values()].filter(({ path, skipped }) => !skipped && isCodeFile(path));
  }

  where(condition: string, ...values: SqlValue[]): Entity[] {
    return this.rows<Entity>(`${entities} AND ${condition} ORDER BY f.path, n.start_line, n.id`, ...values);
  }

  entity(id: number | null): Entity | undefined {
    if (id === null) return undefined;
    if (!this.byId.has(id)) this.byId.set(id, this.where("n.id = ?", id)[0]);
    return this.byId.get(id);
  }

  definitionsIn(path: string): Entity[] {
    let found = this.byFile.get(path);
    if (!found) this.byFile.set(path, (found = this.where("f.path = ? AND n.label <> 'File'", path)));
    return found;
  }

  fileEntity(path: string): Entity | undefined {
    return this.entity(this.files.get(path)?.nodeId ?? null);
  }

  /** The innermost definition around a line, which is the function if there is one; else the file. */
  at(path: string, line: number): Entity | undefined {
    const around = this.definitionsIn(path).filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return around.findLast(isCallable) ?? around.at(-1) ?? this.fileEntity(path);
  }

  membersOf(owner: Entity): Entity[] {
    return this.definitionsIn(owner.path).filter(({ parentId }) => parentId === owner.id);
  }

  /** What resolution found on one line of a file. */
  linksAt(path: string, line: number): Link[] {
    let byLine = this.leavingFile.get(path);
    if (!byLine) {
      const sql = `${links} JOIN nodes n ON n.id = e.source_id WHERE n.file_id = ? AND +e.origin IS NULL`;
      byLine = Map.groupBy(this.rows<Link>(sql, this.files.get(path)?.id ?? -1), (link) => link.line);
      this.leavingFile.set(path, byLine);
    }
    return byLine.get(line) ?? [];
  }

  links(types: string[]): Link[] {
    return this.rows<Link>(`${links} WHERE e.type IN ${list}`, JSON.stringify(types));
  }

  linksOf(ids: number[], end: "source" | "target", types: string[]): Link[] {
    const sql = `${links} WHERE e.${end}_id IN ${list} AND e.type IN ${list}`;
    return this.rows<Link>(sql, JSON.stringify(ids), JSON.stringify(types));
  }

  packagesOf(path: string): string[] {
    const sql = "SELECT name FROM external_imports WHERE file_id = ?";
    return this.rows<{ name: string }>(sql, this.files.get(path)?.id ?? -1).map(({ name }) => name);
  }

  linesOf(path: string): string[] {
    let lines = this.lines.get(path);
    if (!lines) this.lines.set(path, (lines = linesOf(this.project.readSource(path) ?? "")));
    if (this.lines.size > maxFilesOfLines) this.lines.delete(this.lines.keys().next().value!);
    return lines;
  }
}
