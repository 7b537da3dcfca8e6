// Each folder of a workspace has its own graph. Code in another folder appears in it as nodes that stand for that code.
import { Queue } from "../../../base/async";
import {
  otherFolders,
  pathInSibling,
  type DerivedEdge,
  type DerivedNode,
  type IndexedProject,
} from "../../graph/extension";
import { dependencyTypes } from "../../graph/queries/impact";
import { linksOf, walk, type Link } from "../../graph/queries/links";
import { symbolsById } from "../../graph/queries/symbols";
import { routeName, type Bridges } from "../bridges/bridges";
import { RouteTable } from "../bridges/link/requests";
import { usesBetween, type CrossEdge } from "./uses";

type BridgesOf = (project: IndexedProject, signal: AbortSignal) => Promise<Bridges>;

/** As far as `impact` looks for tests. */
const dependentsDepth = 10;

export class FolderLinks {
  private readonly queue = new Queue();
  private written: { revisions: string; edges: number } | undefined;

  constructor(
    private readonly project: IndexedProject,
    private readonly bridgesOf: BridgesOf,
  ) {}

  update(signal: AbortSignal): Promise<void> {
    return this.queue.run(async () => {
      const { project } = this;
      const siblings = await project.siblings(signal);
      const revisions = [project.revision, ...siblings.map((it) => `${it.name} ${it.project.revision}`)].join();
      // A process that has this folder open alone removes the edges.
      if (this.written?.revisions === revisions && this.written.edges === this.storedEdges()) return;
      const nodes: DerivedNode[] = [];
      const edges: DerivedEdge[] = [];
      for (const sibling of siblings) {
        const key = (id: number): string => `${sibling.name} ${id}`;
        const outgoing = await this.edgesBetween(project, sibling.project, signal);
        const incoming = await this.edgesBetween(sibling.project, project, signal);
        const upstream = upstreamOf(
          sibling.project,
          incoming.map(({ source }) => source),
        );
        for (const edge of outgoing) edges.push({ ...edge, target: key(edge.target) });
        for (const edge of incoming) edges.push({ ...edge, source: key(edge.source) });
        for (const { symbol, origin, type, tier, confidence, sites } of upstream)
          edges.push({ type, source: key(symbol.id), target: key(origin), line: sites[0]?.line, tier, confidence });
        const ids = [
          ...outgoing.map((it) => it.target),
          ...incoming.map((it) => it.source),
          ...upstream.map((it) => it.symbol.id),
        ];
        for (const { id, label, name, symbolId, path, startLine, isTest } of symbolsById(
          sibling.project.db,
          ids,
        ).values())
          nodes.push({
            key: key(id),
            label,
            name,
            symbolId,
            isTest,
            line: startLine,
            properties: { path: pathInSibling(sibling, path) },
          });
      }
      await project.replaceDerived(otherFolders, nodes, edges);
      this.written = { revisions, edges: this.storedEdges() };
    });
  }

  private storedEdges(): number {
    return this.project.db.get<{ n: number }>("SELECT count(*) AS n FROM edges WHERE origin = ?", otherFolders)!.n;
  }

  private async edgesBetween(
    user: IndexedProject,
    provider: IndexedProject,
    signal: AbortSignal,
  ): Promise<CrossEdge[]> {
    const { outgoing } = await this.bridgesOf(user, signal);
    const { routes } = await this.bridgesOf(provider, signal);
    const table = new RouteTable(routes.filter(({ handler }) => !handler.inTestFile));
    const requests = outgoing.flatMap(({ from, line, endpoint }) =>
      table.match(endpoint).map(({ route, tier, confidence }) => {
        const properties = { bridge: "http", via: routeName(route) };
        return { type: "DATA_FLOWS", source: from.id, target: route.handler.id, line, tier, confidence, properties };
      }),
    );
    return [...(await usesBetween(user, provider, signal)), ...requests];
  }
}

/** The links by which a folder's own code depends on these nodes, so that impact goes on past the border. */
function upstreamOf({ db }: IndexedProject, start: number[]): Link[] {
  const links: Link[] = [];
  walk([...new Set(start)], dependentsDepth, (ids) => {
    const found = linksOf(db, ids, "inbound", dependencyTypes).filter(
      ({ symbol, tier }) => tier !== "inferred" && !symbol.path.startsWith("../"),
    );
    for (const link of found) links.push(link);
    return found;
  });
  return links;
}
