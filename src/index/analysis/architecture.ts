import { posix } from "node:path";
import { findCycles } from "../graph/queries/cycles";
import { routeName, type Bridges } from "./bridges/bridges";
import { cite, type Cited, type GraphView } from "./graph-view";
import { importsBetweenFiles } from "./imports";
import { findConventions, type Convention } from "./patterns/conventions";
import { countBy, linesIn, tally } from "./tally";

export interface Folder {
  path: string;
  fileCount: number;
  lines: number;
  /** Other folders, most imported first. */
  imports: string[];
}

export interface Architecture {
  name: string;
  languages: { language: string; fileCount: number; lines: number }[];
  testFiles: number;
  folders: Folder[];
  /** Most imported first. */
  packages: string[];
  entryPoints: Cited[];
  patterns: Convention[];
  mostCalled: (Cited & { callers: number })[];
  importCycles: number;
  bridges: Record<string, number>;
  middleware: Bridges["middleware"];
  endpoints: {
    route: string;
    framework: string;
    handler: string;
    path: string;
    line: number;
    middleware: string[];
    clients: number;
  }[];
  models: Bridges["models"];
}

const mostFolders = 16;

export function describeArchitecture(view: GraphView, bridges: Bridges): Architecture {
  const all = view.codeFiles();
  const files = all.filter(({ isTest }) => !isTest);
  const isProduct = ({ path }: { path: string }): boolean => !view.files.get(path)?.isTest;
  const handlers = new Set(bridges.routes.map(({ handler }) => handler.id));
  const clients = Map.groupBy(
    bridges.crossings.filter(({ from }) => !from.inTestFile),
    ({ route }) => route,
  );
  const mostCalled = view.rows<{ id: number; callers: number }>(
    `SELECT target_id AS id, count(DISTINCT source_id) AS callers FROM edges e JOIN nodes n ON n.id = e.target_id
     JOIN files f ON f.id = n.file_id WHERE type = 'CALLS' AND tier <> 'inferred' AND NOT f.is_test
     GROUP BY target_id ORDER BY callers DESC, n.symbol_id LIMIT 15`,
  );
  return {
    name: posix.basename(view.project.root.replaceAll("\\", "/")),
    languages: [...Map.groupBy(files, ({ language }) => language!)]
      .map(([language, own]) => ({ language, fileCount: own.length, lines: linesIn(own) }))
      .sort((a, b) => b.lines - a.lines),
    testFiles: all.length - files.length,
    folders: foldersOf(view, files),
    packages: byFrequency(files.flatMap(({ path }) => view.packagesOf(path))),
    entryPoints: view
      .where("n.is_entry_point AND NOT f.is_test")
      .filter(({ id }) => !handlers.has(id))
      .map(cite),
    patterns: findConventions(view, bridges),
    mostCalled: mostCalled.flatMap(({ id, callers }) =>
      view.entity(id) ? [{ ...cite(view.entity(id)!), callers }] : [],
    ),
    importCycles: findCycles(view.project.db, "file").length,
    bridges: countBy(bridges.crossings, "bridge"),
    middleware: bridges.middleware.filter(isProduct),
    endpoints: bridges.routes
      .filter(isProduct)
      .toSorted((a, b) => a.url.localeCompare(b.url) || a.method.localeCompare(b.method))
      .map((route) => {
        const { symbol: handler, path, line } = cite(route.handler);
        const { framework, middleware } = route;
        return {
          route: routeName(route),
          framework,
          handler,
          path,
          line: route.handler.label === "File" ? route.line : line,
          middleware,
          clients: clients.get(route)?.length ?? 0,
        };
      }),
    models: bridges.models.filter(isProduct),
  };
}

function byFrequency(names: string[]): string[] {
  return [...tally(names)].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

/** The project's main folders, at the first depth that tells its parts apart. */
function foldersOf(view: GraphView, files: { path: string; lines: number }[]): Folder[] {
  const at = (depth: number) => (path: string) => path.split("/").slice(0, -1).slice(0, depth).join("/") || ".";
  const largestShare = (depth: number): number =>
    Math.max(0, ...[...Map.groupBy(files, ({ path }) => at(depth)(path)).values()].map(({ length }) => length)) /
    files.length;
  const folderOf = at([1, 2, 3].find((depth) => largestShare(depth) <= 0.6) ?? 3);
  const imports = Map.groupBy(importsBetweenFiles(view), ({ from }) => folderOf(from));
  return [...Map.groupBy(files, ({ path }) => folderOf(path))]
    .map(([path, own]) => ({
      path,
      fileCount: own.length,
      lines: linesIn(own),
      imports: byFrequency((imports.get(path) ?? []).map(({ to }) => folderOf(to))).filter((other) => other !== path),
    }))
    .sort((a, b) => b.lines - a.lines)
    .slice(0, mostFolders);
}
