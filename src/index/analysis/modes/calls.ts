import { count } from "../../../base/words";
import { impactOf } from "../../graph/queries/impact";
import { calleesOf, callersOf, callLinks, linksOf, walk, type Link } from "../../graph/queries/links";
import { fileSymbol, withMembers, withNamesakes } from "../../graph/queries/symbols";
import type { GraphView } from "../graph-view";
import { partNamed, symbolNamed } from "../targets";
import { citeSymbol, type Item, type Report } from "./report";

function itemOf({ symbol, tier, confidence, type, sites }: Link, more = ""): Item {
  const detail = [type === "CALLS" ? "" : type, tier === "inferred" ? "possible" : tier, more]
    .filter(Boolean)
    .join(", ");
  return { ...citeSymbol(symbol), type, tier, confidence, sites, detail };
}

const distinctIn = (links: Link[]): number => new Set(links.map(({ symbol }) => symbol.id)).size;

export function neighbours(view: GraphView, mode: "callers" | "callees", target: string): Report {
  const { db } = view.project;
  const symbol = symbolNamed(db, target);
  const ids = withNamesakes(db, symbol).map(({ id }) => id);
  const { certain, possible } = (mode === "callers" ? callersOf : calleesOf)(db, ...ids);
  const bridged = linksOf(db, ids, mode === "callers" ? "inbound" : "outbound", ["DATA_FLOWS"]);
  const [near, far] = mode === "callers" ? (["target", "source"] as const) : (["source", "target"] as const);
  const traced = new Map(
    view
      .linksOf(ids, near, ["CALLS", "DATA_FLOWS"])
      .filter(({ properties }) => properties?.includes('"runtime"'))
      .map((link) => [link[far], Number(JSON.parse(link.properties!).count)]),
  );
  const asides = [
    possible.length && `${distinctIn(possible)} possible`,
    bridged.length && `${distinctIn(bridged)} across a bridge`,
  ].filter(Boolean);
  const lines = ({ sites }: Link): string =>
    sites.length ? `called at line ${[...new Set(sites.map(({ line }) => line))].join(", ")}` : "";
  return {
    headline: `${symbol.symbolId} has ${count(distinctIn(certain), mode.slice(0, -1))}${asides.length ? `, and ${asides.join(" and ")}` : ""}.`,
    summary: {
      ...citeSymbol(symbol),
      [mode]: distinctIn(certain),
      possible: distinctIn(possible),
      bridged: distinctIn(bridged),
    },
    items: [...certain, ...bridged, ...possible].map((link) => {
      const runtimeCalls = traced.get(link.symbol.id);
      const more = [lines(link), runtimeCalls && `seen ${count(runtimeCalls, "time")} at run time`];
      return { ...itemOf(link, more.filter(Boolean).join(", ")), runtimeCalls };
    }),
  };
}

export function trace(view: GraphView, target: string, depth: number): Report {
  const { db } = view.project;
  const symbol = symbolNamed(db, target);
  const { steps, cut } = walk([symbol.id], depth, (ids) => callLinks(db, ids, "outbound", ["CALLS", "DATA_FLOWS"]));
  const children = Map.groupBy(
    steps.filter((step) => step.symbol.id !== symbol.id),
    ({ origin }) => origin,
  );
  const below = (id: number): Item[] =>
    (children.get(id) ?? []).flatMap((step) => [
      { ...itemOf(step), depth: step.depth, indent: step.depth - 1 },
      ...below(step.symbol.id),
    ]);
  const items = below(symbol.id);
  return {
    headline: `${symbol.symbolId} leads to ${count(items.length, "symbol")} within ${count(depth, "call")}. Each is shown once.`,
    summary: { ...citeSymbol(symbol), reached: items.length, depth },
    items,
    notes: cut ? ["The calls may go deeper: raise depth."] : [],
  };
}

export function impact(view: GraphView, target: string, depth: number): Report {
  const { db } = view.project;
  const symbol = symbolNamed(db, target);
  const { dependents, possible, files, routes, tests, deeper } = impactOf(db, [symbol], depth);
  const counts = [
    count(dependents.length, "dependent"),
    count(files.length, "file"),
    count(routes.length, "route"),
    count(tests.length, "test"),
  ];
  return {
    headline: `A change to ${symbol.symbolId} reaches ${counts.join(", ")}.`,
    summary: {
      ...citeSymbol(symbol),
      dependents: dependents.length,
      files: files.length,
      routes: routes.length,
      tests: tests.length,
      depth,
    },
    items: [
      ...dependents.map((step) => ({ ...itemOf(step, `depth ${step.depth}`), depth: step.depth })),
      ...possible.map((link) => itemOf(link)),
    ],
    notes: deeper ? [`There are more dependents beyond depth ${depth}.`] : [],
  };
}

export function dependencies(view: GraphView, target: string): Report {
  const { db } = view.project;
  const { name, paths, subject } = partNamed(view, target);
  if (subject && subject.label !== "File") {
    const inside = withMembers(db, symbolNamed(db, target));
    const links = linksOf(db, inside, "outbound", [
      "CALLS",
      "CALL_REFERENCE",
      "USAGE",
      "INHERITS",
      "IMPLEMENTS",
      "DATA_FLOWS",
    ]);
    const outside = [
      ...new Map(
        links.filter(({ symbol }) => !inside.includes(symbol.id)).map((link) => [link.symbol.id, link]),
      ).values(),
    ];
    return {
      headline: `${name} depends on ${count(outside.length, "symbol")}.`,
      summary: { dependencies: outside.length },
      items: outside.map((link) => itemOf(link)),
    };
  }
  const own = new Set(paths);
  const ids = paths.flatMap((path) => withMembers(db, fileSymbol(db, path)!));
  const filesAt = (direction: "inbound" | "outbound"): string[] =>
    [...new Set(linksOf(db, ids, direction, ["IMPORTS"]).map(({ symbol }) => symbol.path))].filter(
      (path) => !own.has(path),
    );
  const [imports, importers] = [filesAt("outbound"), filesAt("inbound")];
  const packages = [...new Set(paths.flatMap((path) => view.packagesOf(path)))].sort();
  return {
    headline: `${name} imports ${count(imports.length, "file")} and ${count(packages.length, "package")}, and is imported by ${count(importers.length, "file")}.`,
    summary: { imports: imports.length, packages: packages.length, importedBy: importers.length },
    items: [
      ...imports.map((path) => ({ path, relation: "imports", detail: "imported" })),
      ...packages.map((symbol) => ({ symbol, relation: "package", detail: "package" })),
      ...importers.map((path) => ({ path, relation: "imported_by", detail: "imports it" })),
    ],
  };
}
