import { posix } from "node:path";
import { count } from "../../../base/words";
import { cite, type GraphView } from "../graph-view";
import { importsBetweenFiles, LoadOrder } from "../imports";
import { productEntities, type Change, type Remark } from "./change";

/** Cycles and breaches of the project's layering, from the imports that the change adds. */
export function architectureRemarks(view: GraphView, change: Change): Remark[] {
  const imports = importsBetweenFiles(view);
  const changed = new Map(change.files.map((file) => [file.path, file]));
  const added = imports.filter(({ from, line }) => {
    const file = changed.get(from);
    if (!file?.ranges.some(([start, end]) => start <= line && line <= end)) return false;
    // A line that only gained a name imports a module that the file already had.
    const statement = view
      .linesOf(from)
      .slice(line - 1, line + 30)
      .join("\n");
    const module =
      /^\s*from\s+\S+\s+import\s(?!.*["'])/.exec(statement)?.[0].trim() ??
      /^\s*import\s+[\w.]+\s*$|["'][^"'\n]+["']/m.exec(statement)?.[0].trim();
    return !module || /^from\s+\.+\s/.test(module) || !file.oldText.includes(module);
  });
  const order = new LoadOrder(view, imports);
  const established = Map.groupBy(
    imports.filter((edge) => !added.includes(edge)),
    ({ from, to }) => partsOf(from, to).join(" "),
  );
  return added.flatMap((edge): Remark[] => {
    const { from, to, line } = edge;
    const cycle = order.cycleThrough(edge);
    const [own, other] = partsOf(from, to);
    const opposite = established.get(`${other} ${own}`)?.length ?? 0;
    const place = { path: from, line, targetFile: to };
    if (cycle)
      return [
        {
          ...place,
          kind: "cycle",
          files: cycle,
          message: `new import cycle: ${cycle.join(" → ")}`,
        },
      ];
    if (view.files.get(to)?.isTest && !/(^|\/)(bench\w*|scripts|examples)\//.test(from))
      return [{ ...place, kind: "boundary", message: `product code now imports the test file ${to}` }];
    if (own === other || opposite < 2 || established.has(`${own} ${other}`)) return [];
    return [
      {
        ...place,
        kind: "boundary",
        message: `${own} now imports ${other}; until now ${count(opposite, "import")} ran the other way and none this way`,
      },
    ];
  });
}

/** The two sibling folders in which two paths part. */
function partsOf(from: string, to: string): [string, string] {
  const [a, b] = [from, to].map((path) => posix.dirname(path).split("/")) as [string[], string[]];
  const depth = a.findIndex((segment, place) => segment !== b[place]) + 1 || a.length + 1;
  return [a.slice(0, depth).join("/"), b.slice(0, depth).join("/")];
}

export function duplicateRemarks(view: GraphView, change: Change): Remark[] {
  const ids = productEntities(change).map(({ entity }) => entity.id);
  const isChanged = new Set(ids);
  const links = [
    ...view.linksOf(ids, "source", ["SIMILAR_TO"]),
    ...view.linksOf(ids, "target", ["SIMILAR_TO"]).filter(({ source }) => !isChanged.has(source)),
  ];
  return links.flatMap(({ source, target }) => {
    const [own, twin] = (isChanged.has(source) ? [source, target] : [target, source]).map((id) => view.entity(id));
    return own && twin
      ? [{ ...cite(own), twin: cite(twin), message: `nearly the same as ${twin.symbolId} ${twin.path}:${twin.line}` }]
      : [];
  });
}
