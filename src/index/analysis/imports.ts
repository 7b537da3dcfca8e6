import type { GraphView } from "./graph-view";

export interface FileImport {
  from: string;
  to: string;
  line: number;
}

/** Imports that product code makes. */
export function importsBetweenFiles(view: GraphView): FileImport[] {
  return view.rows(
    `SELECT DISTINCT a.path AS "from", b.path AS "to", e.line FROM edges e
     JOIN nodes s ON s.id = e.source_id JOIN files a ON a.id = s.file_id
     JOIN nodes t ON t.id = e.target_id JOIN files b ON b.id = t.file_id
     WHERE e.type = 'IMPORTS' AND e.tier <> 'inferred' AND a.id <> b.id AND NOT a.is_test ORDER BY 1, 3`,
  );
}

/** The imports that run when their file is loaded. One of types only, or inside a function, is how a cycle is avoided. */
export class LoadOrder {
  private readonly leaving: Map<string, FileImport[]>;
  private readonly eager = new Map<string, FileImport[]>();

  constructor(
    private readonly view: GraphView,
    imports: FileImport[],
  ) {
    this.leaving = Map.groupBy(imports, ({ from }) => from);
  }

  importsOf(path: string): FileImport[] {
    if (!this.eager.has(path)) {
      const lines = this.view.linesOf(path);
      const statementAt = (line: number): string =>
        lines
          .slice(0, line)
          .findLast((text) => /\b(import|export|require|from)\b/.test(text) && !/^\s*\}/.test(text)) ?? "";
      const isDeferred = this.view.analysisOf(path).isDeferredImport ?? ((text) => /^\s/.test(text));
      this.eager.set(
        path,
        (this.leaving.get(path) ?? []).filter(({ line }) => !isDeferred(statementAt(line))),
      );
    }
    return this.eager.get(path)!;
  }

  /** The shortest chain of files from the one that `start` imports back to the one that makes it, if there is one. */
  cycleThrough(start: FileImport): string[] | undefined {
    const ways = new Map(this.importsOf(start.from).includes(start) ? [[start.to, [start.from, start.to]]] : []);
    for (const [path, way] of ways) {
      if (path === start.from) return way;
      for (const { to } of this.importsOf(path)) if (!ways.has(to)) ways.set(to, [...way, to]);
    }
    return undefined;
  }
}
