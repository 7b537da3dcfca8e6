import { posix } from "node:path";
import type { DerivedEdge, DerivedNode } from "../../../graph/extension";
import type { GraphView } from "../../graph-view";
import type { BridgeFacts } from "../../../../languages/shared/bridges/facts";

const plain = (name: string): string => name.toLowerCase().replace(/[-_.]/g, "");

/** CONFIGURES edges: from an environment variable, a configuration file and a declared dependency to what uses them. */
export function linkConfiguration(
  view: GraphView,
  files: Map<string, BridgeFacts>,
): { nodes: DerivedNode[]; edges: DerivedEdge[] } {
  const nodes: DerivedNode[] = [];
  const edges: DerivedEdge[] = [];
  const type = "CONFIGURES";
  const importers = Map.groupBy(
    view.rows<{ name: string; path: string; id: number }>(
      "SELECT name, path, node_id AS id FROM external_imports JOIN files ON files.id = file_id",
    ),
    ({ name }) => plain(name),
  );
  for (const [path, facts] of files) {
    for (const { name, line } of facts.environment) {
      const [key, reader] = [`env ${name}`, view.at(path, line)];
      nodes.push({ key, label: "Resource", name, properties: { kind: "environment" } });
      if (reader) edges.push({ type, source: key, target: reader.id, line, tier: "structural", confidence: 1 });
    }
    const folder = posix.dirname(`/${path}`).replace(/\/?$/, "/");
    for (const name of facts.dependencies) {
      const key = `dependency ${path} ${name}`;
      nodes.push({ key, label: "Resource", name, path, properties: { kind: "dependency" } });
      for (const { id } of importers.get(plain(name))?.filter((file) => `/${file.path}`.startsWith(folder)) ?? [])
        edges.push({ type, source: key, target: id, tier: "import_based", confidence: 0.95 });
    }
  }
  return { nodes, edges: [...edges, ...keyEdges(view, files)] };
}

/** Only a key of several words is telling enough to be matched with a symbol by name. */
function keyEdges(view: GraphView, files: Map<string, BridgeFacts>): DerivedEdge[] {
  const keys = [...files].flatMap(([path, { configKeys }]) =>
    configKeys.filter(({ name }) => /[a-z][A-Z]|[-_]\w/.test(name)).map((key) => ({ ...key, path })),
  );
  if (keys.length === 0) return [];
  const variables = view.rows<{ id: number; name: string }>(
    "SELECT id, name FROM nodes WHERE label IN ('Variable', 'Function')",
  );
  const byName = Map.groupBy(variables, ({ name }) => plain(name));
  return keys.flatMap(({ name, path, line }) => {
    const matches = byName.get(plain(name)) ?? [];
    const source = view.files.get(path)!.nodeId;
    const edge = {
      type: "CONFIGURES",
      source,
      line,
      tier: "inferred",
      confidence: 0.5,
      properties: { key: name },
    } as const;
    return matches.length > 3 ? [] : matches.map(({ id }) => ({ ...edge, target: id }));
  });
}
