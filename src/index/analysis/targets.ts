import { ToolError } from "../../base/errors";
import { didYouMean } from "../../base/similar";
import type { Database } from "../../base/sqlite";
import {
  lookupError,
  filesMatching,
  lookupSymbol,
  normalizePath,
  similarFiles,
  type GraphSymbol,
} from "../graph/queries/symbols";
import type { Entity, GraphView } from "./graph-view";

/** The one symbol or file that a reference names, by the lookup that every tool uses. */
export function symbolNamed(db: Database, reference: string): GraphSymbol {
  const lookup = lookupSymbol(db, reference);
  if (lookup.kind === "found") return lookup.symbol;
  const files =
    lookup.kind === "absent" && /[/\\]|\.\w{1,4}$/.test(reference) && !reference.includes(":")
      ? similarFiles(db, reference)
      : [];
  throw files.length
    ? new ToolError(`${reference} was not found.${didYouMean(files)}`)
    : lookupError(reference, lookup);
}

export function entityNamed(view: GraphView, reference: string): Entity {
  const symbol = symbolNamed(view.project.db, reference);
  const entity = view.entity(symbol.id);
  if (!entity) throw new ToolError(`${reference} is a ${symbol.label}, not code. Name a function, a class or a file.`);
  return entity;
}

export function filesUnder(view: GraphView, folder: string): string[] {
  const prefix = normalizePath(folder);
  return view
    .codeFiles()
    .map(({ path }) => path)
    .filter((path) => !prefix || path.startsWith(`${prefix}/`));
}

/** A part of the project: all of it, a folder, a file or a symbol. */
export interface ProjectPart {
  name: string;
  paths: string[];
  /** Set for a symbol or a file. */
  subject?: Entity;
  /** Every definition in it. */
  definitions(): Entity[];
}

export function partNamed(view: GraphView, target: string | undefined): ProjectPart {
  const under = filesUnder(view, target ?? "");
  // A folder and a function may share a name. The function is meant, unless a slash says otherwise.
  const isSymbol = target && !/[/\\]/.test(target) && lookupSymbol(view.project.db, target).kind === "found";
  if (!target || (under.length > 0 && !isSymbol && filesMatching(view.project.db, target).length === 0)) {
    return {
      name: target || "the project",
      paths: under,
      definitions: () => under.flatMap((path) => view.definitionsIn(path)),
    };
  }
  const subject = entityNamed(view, target);
  const isInside = (entity: Entity | undefined): boolean =>
    !!entity && (entity.symbolId === subject.symbolId || isInside(view.entity(entity.parentId)));
  const definitions = (): Entity[] =>
    view.definitionsIn(subject.path).filter((entity) => subject.label === "File" || isInside(entity));
  return { name: subject.symbolId, paths: [subject.path], subject, definitions };
}
