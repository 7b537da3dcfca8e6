import type { IndexedProject } from "../extension";
import type { Project } from "../project";
import type { Deleted } from "./deleted";
import { diffSymbols, type ChangedFile, type DiffBase, type WorkingDiff } from "./diff";
import { impactOfNodes, type Dependent } from "./impact";
import { linksOf, type Direction, type Link } from "./links";
import { pageOf, type PageInfo, type PageRequest } from "./paging";
import type { GraphSymbol } from "./symbols";

export interface DetectChangesArgs extends DiffBase, PageRequest {
  scope: "impact" | "files";
  direction: Direction | "both";
  depth: number;
}

export interface ImpactedSymbol
  extends GraphSymbol, Pick<Dependent, "type" | "tier" | "confidence" | "through" | "seenAtRunTime"> {
  hop: number;
  direction: Direction;
  /** Where a dependent uses the changed code, or where a dependency is declared. */
  line: number;
}

export interface DetectedChanges extends PageInfo {
  base: string;
  mergeBase: string;
  changed_files: string[];
  changes: ChangedFile[];
  /** Symbols and files that are gone but still referred to, each with where it was. */
  deleted: { symbolId: string; label: string; path: string; users: ImpactedSymbol[] }[];
  impacted: ImpactedSymbol[];
  impacted_total: number;
  /** The folders that hold impacted symbols, most first. */
  impacted_modules: { path: string; count: number }[];
  routes: GraphSymbol[];
  tests: GraphSymbol[];
  warnings: string[];
}

export function impactedSymbol(
  { symbol, depth, type, tier, confidence, through, sites, seenAtRunTime }: Dependent,
  direction: Direction,
): ImpactedSymbol {
  const line = (direction === "inbound" && sites[0]?.line) || symbol.nameLine;
  return { ...symbol, hop: depth, direction, line, type, tier, confidence, through, seenAtRunTime };
}

/** What a diff removed, and the code that used it at the base. Today's graph has no edge for those uses. */
export async function usersOfDeleted(
  project: IndexedProject,
  diff: WorkingDiff,
  signal: AbortSignal,
): Promise<{ deleted: Deleted[]; users: Link[]; warnings: string[] }> {
  const found = await (await import("./deleted")).deletedButUsed(project, diff, signal);
  return { ...found, users: found.deleted.flatMap(({ users, rerouted }) => [...users, ...rerouted]) };
}

export async function detectChanges(
  project: Project,
  args: DetectChangesArgs,
  signal: AbortSignal,
): Promise<DetectedChanges> {
  const diff = await diffSymbols(project, args, signal);
  const { base, mergeBase, files } = diff;
  const needsBase = args.scope !== "files" && args.direction !== "outbound";
  const { deleted, users, warnings } = needsBase
    ? await usersOfDeleted(project, diff, signal)
    : { deleted: [], users: [], warnings: [] };
  const changed = args.scope === "files" ? [] : files.flatMap(({ symbols }) => symbols);
  const start = changed.map(({ id }) => id);
  const directions: Direction[] = args.direction === "both" ? ["inbound", "outbound"] : [args.direction];
  const impacts = directions.map((direction) => ({
    direction,
    ...impactOfNodes(project.db, start, args.depth, direction, users),
  }));
  const impacted = impacts.flatMap(({ dependents, direction }) =>
    dependents.map((it) => impactedSymbol(it, direction)),
  );
  const folders = Map.groupBy(impacted, ({ path }) => path.replace(/(^|\/)[^/]*$/, "") || ".");
  const { items, ...page } = pageOf(
    impacted.sort((a, b) => a.hop - b.hop),
    args,
  );
  return {
    base,
    mergeBase,
    changed_files: files.map(({ path }) => path),
    changes: files,
    deleted: deleted
      .filter((it) => it.users.length)
      .map(({ symbolId, label, path, users }) => ({
        symbolId,
        label,
        path,
        users: users.map((link) => impactedSymbol({ ...link, depth: 1 }, "inbound")),
      })),
    impacted: items,
    impacted_total: impacted.length,
    impacted_modules: [...folders]
      .map(([path, { length }]) => ({ path, count: length }))
      .sort((a, b) => b.count - a.count),
    routes: impacts[0]!.routes,
    tests: impacts[0]!.tests,
    warnings,
    ...page,
  };
}

/** The files that import a file, or that it imports. */
export function importLinks(
  { db }: IndexedProject,
  ids: number[],
  direction: Direction,
): { path: string; line?: number; tier: string }[] {
  const links = linksOf(db, ids, direction, ["IMPORTS"]);
  const firstPerFile = [...Map.groupBy(links, ({ symbol }) => symbol.path).values()].map((group) => group[0]!);
  return firstPerFile.map(({ symbol, sites, tier }) => ({ path: symbol.path, line: sites[0]?.line, tier }));
}
