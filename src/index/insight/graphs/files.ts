import { list, type Database } from "../../../base/sqlite";
import { isCodeFile } from "../../../languages";
import type { GraphEdge, GraphNode } from "../../../protocol/graph";
import { Sketch } from "./sketch";
import type { Expansion } from "./symbols";

/** The code files, and the edges between them, whose ends are paths. */
export interface FileLinks {
  files: Map<string, GraphNode>;
  edges: GraphEdge[];
}

export function codeFiles(db: Database): { path: string; isTest: number }[] {
  const sql = "SELECT path, is_test AS isTest FROM files WHERE language NOT NULL AND node_id NOT NULL ORDER BY path";
  return db.all<{ path: string; isTest: number }>(sql).filter(({ path }) => isCodeFile(path));
}

export function fileLinks(db: Database, types: string[]): FileLinks {
  const files = codeFiles(db);
  const edges = db.all<GraphEdge & { confidence: number }>(
    `SELECT sf.path AS source, tf.path AS target, e.type, e.tier, e.line, count(*) AS count, max(e.confidence) AS confidence
     FROM edges e JOIN nodes s ON s.id = e.source_id JOIN files sf ON sf.id = s.file_id
     JOIN nodes t ON t.id = e.target_id JOIN files tf ON tf.id = t.file_id
     WHERE e.type IN ${list} AND e.tier != 'inferred' AND sf.id != tf.id GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
    JSON.stringify(types),
  );
  const nodes = new Map(
    files.map(({ path, isTest }): [string, GraphNode] => [
      path,
      { id: path, name: path, kind: "File", path, line: 1, ...(isTest === 1 && { isTest: true }) },
    ]),
  );
  return {
    files: nodes,
    edges: edges
      .filter(({ source, target }) => nodes.has(source) && nodes.has(target))
      .map(({ confidence: _, ...edge }) => ({ ...edge, line: edge.line ?? undefined })),
  };
}

/** These files, and with `neighbours` those that they are linked to. */
export function among({ files, edges }: FileLinks, paths: string[], neighbours: boolean): Sketch {
  const sketch = new Sketch();
  const inside = new Set(paths);
  for (const path of paths) sketch.add({ ...files.get(path)! });
  for (const edge of edges) sketch.join(edge);
  sketch.rankByDegree();
  for (const edge of neighbours ? edges : []) {
    if (inside.has(edge.source) === inside.has(edge.target)) continue;
    for (const path of [edge.source, edge.target]) sketch.add({ ...files.get(path)! });
    sketch.join(edge);
  }
  return sketch;
}

/** A file, what imports it and what it imports. */
export function around({ files, edges }: FileLinks, file: GraphNode, { depth, expanded }: Expansion): Sketch {
  const sketch = new Sketch();
  const root = sketch.add({ ...file, id: file.path, level: 0 });
  const sides = [
    { sign: -1, far: "source" as const, links: Map.groupBy(edges, ({ target }) => target), frontier: [root] },
    { sign: 1, far: "target" as const, links: Map.groupBy(edges, ({ source }) => source), frontier: [root] },
  ];
  for (let step = 1; sides.some(({ frontier }) => frontier.length); step++) {
    for (const { sign, far, links, frontier } of sides) {
      for (const from of frontier.splice(0)) {
        for (const edge of links.get(from.id) ?? []) {
          const isNew = !sketch.get(edge[far]);
          if (step > depth && !expanded.includes(from.id)) from.expandable ||= isNew;
          else if (isNew) frontier.push(sketch.add({ ...files.get(edge[far])!, level: sign * step }));
        }
      }
    }
  }
  for (const edge of edges) sketch.join(edge);
  return sketch;
}

/** How many modules one step of depth may add. */
const modulesPerDepth = 12;

/** The project as folders. The largest are taken apart for as long as the picture stays small. */
export function modules({ files, edges }: FileLinks, { depth, expanded }: Expansion): Sketch {
  /** A module is `folder/` with all below it, `folder/*` with only its own files, or a file. */
  const partsOf = (module: string, paths: string[]): Map<string, string[]> =>
    Map.groupBy(paths, (path) => {
      if (module.endsWith("*") || paths.every((it) => !it.includes("/", module.length))) return path;
      const slash = path.indexOf("/", module.length);
      return slash < 0 ? `${module}*` : path.slice(0, slash + 1);
    });
  const shown = new Map([["", [...files.keys()]]]);
  const split = (accepts: (module: string, parts: number) => boolean): boolean => {
    const largestFirst = [...shown].filter(([id]) => !files.has(id)).sort((a, b) => b[1].length - a[1].length);
    for (const [module, paths] of largestFirst) {
      const parts = partsOf(module, paths);
      if (!accepts(module, parts.size)) continue;
      shown.delete(module);
      for (const [part, inside] of parts) shown.set(inside.length === 1 ? inside[0]! : part, inside);
      return true;
    }
    return false;
  };
  const isMostOfIt = (module: string): boolean => !module.endsWith("*") && shown.get(module)!.length > files.size / 2;
  while (
    split((module, parts) => shown.size + parts - 1 <= depth * modulesPerDepth || (isMostOfIt(module) && parts <= 40))
  );
  while (split((module) => module === "" || expanded.includes(module)));

  const sketch = new Sketch();
  const moduleOf = new Map<string, string>();
  for (const [id, paths] of shown) {
    for (const path of paths) moduleOf.set(path, id);
    const folder = { id, name: id, kind: "Folder", path: id.replace(/\/?\*?$/, ""), line: 0, size: paths.length };
    sketch.add({ ...(files.get(id) ?? { ...folder, expandable: true }) });
  }
  for (const edge of edges) {
    const [source, target] = [moduleOf.get(edge.source)!, moduleOf.get(edge.target)!];
    sketch.join({ ...edge, source, target, line: source === edge.source ? edge.line : undefined });
  }
  sketch.rankByDegree();
  return sketch;
}
