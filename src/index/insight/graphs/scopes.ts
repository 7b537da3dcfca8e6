import { ToolError } from "../../../base/errors";
import { didYouMean, similarNames } from "../../../base/similar";
import type { Database } from "../../../base/sqlite";
import { count } from "../../../base/words";
import { languagesNamed } from "../../../languages";
import type { Graph, GraphNode } from "../../../protocol/graph";
import { symbolNamed } from "../../analysis/targets";
import type { IndexedProject } from "../../graph/extension";
import { requireFile } from "../../graph/queries/find";
import { callTypes } from "../../graph/queries/links";
import {
  isDefinition,
  normalizePath,
  similarSymbols,
  symbolsIn,
  symbolsWhere,
  type GraphSymbol,
} from "../../graph/queries/symbols";
import { describeCalls, measure } from "../counts";
import { folderOf } from "../layout/cards";
import { among, fileLinks } from "./files";
import type { Sketch } from "./sketch";
import { neighbourhood } from "./symbols";

export interface ScopeArgs {
  scope: "project" | "file" | "module" | "symbol" | "feature";
  target?: string;
  depth?: number;
  maxNodes: number;
  maxLinks: number;
  relationshipTypes?: string[];
  languages?: string[];
}

export const fileEdgeTypes = ["IMPORTS", "DATA_FLOWS"];
const symbolEdgeTypes = [...callTypes, "CALL_REFERENCE", "INHERITS", "IMPLEMENTS"];

/** What `visualize` draws. */
export function graphOfScope(project: IndexedProject, args: ScopeArgs): Graph {
  const { sketch, ...about } = sketchOf(project, args);
  return sketch.finish(about, { ...args, accepts: args.languages && inLanguages(project.db, args.languages) });
}

function sketchOf(project: IndexedProject, args: ScopeArgs): { sketch: Sketch; title: string; summary: string } {
  const { db } = project;
  const { scope, target = "", relationshipTypes: types } = args;
  const around = (start: GraphSymbol[], depth: number): Sketch =>
    neighbourhood(db, start, types ?? symbolEdgeTypes, { depth: args.depth ?? depth, expanded: [] });
  switch (scope) {
    case "symbol": {
      const symbol = symbolNamed(db, target);
      return {
        sketch: around([symbol], 2),
        title: symbol.symbolId,
        summary: describeCalls(measure(project, symbol).counts),
      };
    }
    case "file": {
      const file = requireFile(db, target);
      const symbols = symbolsIn(db, file.path);
      return { sketch: around([...symbols, file], 1), title: file.path, summary: count(symbols.length, "symbol") };
    }
    case "feature": {
      const symbols = symbolsAbout(db, target);
      return { sketch: around(symbols, 1), title: target, summary: count(symbols.length, "matching symbol") };
    }
    case "module":
    case "project": {
      const links = fileLinks(db, types ?? fileEdgeTypes);
      const paths = filesUnder([...links.files.keys()], normalizePath(target));
      const title = scope === "project" ? "Files of the project" : target;
      return { sketch: among(links, paths, true), title, summary: count(paths.length, "file") };
    }
  }
}

function filesUnder(paths: string[], folder: string): string[] {
  if (!folder) return paths;
  const under = paths.filter((path) => path.startsWith(`${folder}/`) || path === folder);
  const found = under.length ? under : paths.filter((path) => path.includes(`/${folder}/`));
  if (found.length) return found;
  const near = similarNames(folder, [...new Set(paths.map(folderOf))]);
  throw new ToolError(`No folder with code is named ${folder}.${didYouMean(near)}`);
}

/** The symbols whose name, path or documentation holds every word. Those that are named for it come first. */
function symbolsAbout(db: Database, words: string): GraphSymbol[] {
  const found = symbolsWhere(
    db,
    `${isDefinition} AND n.label != 'Section' AND NOT f.is_test AND NOT EXISTS (SELECT 1 FROM json_each(?1)
       WHERE n.symbol_id || ' ' || f.path || ' ' || coalesce(n.docstring, '') NOT GLOB value)
     ORDER BY (SELECT count(*) FROM json_each(?1) WHERE n.symbol_id GLOB value) DESC, f.path, n.start_line`,
    JSON.stringify(words.split(/\s+/).map(anyCaseGlob)),
  );
  if (found.length) return found;
  const hint = didYouMean(similarSymbols(db, words)) || " Try fewer words.";
  throw new ToolError(`No symbol's name, path or documentation holds "${words}".${hint}`);
}

/** Matches any text that holds the word. SQLite's own `lower` and `LIKE` know the letter case of ASCII only. */
function anyCaseGlob(word: string): string {
  const classes = word.replace(/[\p{L}*?[]/gu, (mark) => {
    const forms = [mark, mark.toLowerCase(), mark.toUpperCase()].filter(({ length }) => length === mark.length);
    return `[${forms.join("")}]`;
  });
  return `*${classes}*`;
}

function inLanguages(db: Database, wanted: string[]): (node: GraphNode) => boolean {
  const files = db.all<{ path: string; language: string }>("SELECT path, language FROM files WHERE language NOT NULL");
  const present = new Set(files.map(({ language }) => language));
  const idsOf = (name: string): string[] => languagesNamed(name).map(({ id }) => id);
  const names = wanted.flatMap(idsOf);
  const absent = wanted.find((name) => !idsOf(name).some((id) => present.has(id)));
  if (absent)
    throw new ToolError(`The project has no ${absent} files. Its languages are ${[...present].sort().join(", ")}.`);
  const paths = new Set(files.filter(({ language }) => names.includes(language)).map(({ path }) => path));
  return ({ path }) => paths.has(path);
}
