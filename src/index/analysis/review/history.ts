import { count, some } from "../../../base/words";
import { impactOfNodes } from "../../graph/queries/impact";
import { namesSecurity } from "../../search/chunks/words";
import { gitSignalsOf } from "../../search/history/of-project";
import { cite, isCallable, type Entity, type GraphView } from "../graph-view";
import { oldVersionOf, productEntities, type Change, type Remarks } from "./change";

const mostWeighed = 300;

export async function riskRemarks(view: GraphView, change: Change, signal: AbortSignal): Promise<Remarks> {
  const changed = productEntities(change);
  const weighed = changed.slice(0, mostWeighed);
  const { places, notes } = await gitSignalsOf(view.project).gitSignals(
    { places: weighed.map(({ entity }) => entity) },
    signal,
  );
  const remarks = weighed.flatMap(({ file, entity }, place) => {
    const { dependents, routes } = impactOfNodes(view.project.db, [entity.id], 3);
    const users = dependents.filter(({ symbol }) => !view.files.get(symbol.path)?.isTest).length;
    const [now, before] = [entity.complexity ?? 0, oldVersionOf(file, entity)?.complexity];
    const reasons = [
      users >= 5 && count(users, "dependent"),
      routes.length > 0 &&
        `serves ${routes.length > 2 ? count(routes.length, "route") : routes.map(({ name }) => name).join(" and ")}`,
      now > 10 && `complexity ${now}${before && before !== now ? ` (was ${before})` : ""}`,
      namesSecurity(`${entity.path} ${entity.name}`) && "security-sensitive name",
      ...(places[place]?.risks ?? []),
    ].filter((reason) => reason !== false);
    const weight = reasons.length + Math.log10(1 + users);
    return reasons.length
      ? [{ weight, remark: { ...cite(entity), dependents: users, reasons, message: reasons.join(", ") } }]
      : [];
  });
  const cut =
    changed.length > mostWeighed
      ? [`Only the first ${mostWeighed} of ${changed.length} changed symbols were weighed for risk.`]
      : [];
  return {
    remarks: remarks.sort((a, b) => b.weight - a.weight).map(({ remark }) => remark),
    notes: [...notes, ...cut],
  };
}

export async function missingPartners(view: GraphView, change: Change, signal: AbortSignal): Promise<Remarks> {
  const { partners, notes } = await gitSignalsOf(view.project).coChanges(
    { paths: change.files.map(({ path }) => path) },
    signal,
  );
  const missing = partners.filter(
    ({ partner, confidence }) => confidence >= 0.5 && !change.allPaths.has(partner) && view.files.has(partner),
  );
  const remarks = missing
    .sort((a, b) => b.confidence - a.confidence || b.support - a.support)
    .map(({ file, partner, support, confidence }) => {
      const message = `${partner} changed with it in ${Math.round(confidence * 100)}% of its commits (${support}), but not now`;
      return { path: file, file, missingPartner: partner, support, confidence, message };
    });
  return { remarks, notes };
}

/** A file whose functions change in separate groups is doing separate jobs. */
export async function cohesionRemarks(view: GraphView, change: Change, signal: AbortSignal): Promise<Remarks> {
  const functions = change.files.flatMap(({ path }) =>
    view.files.get(path)?.isTest ? [] : view.definitionsIn(path).filter(isCallable),
  );
  const { commits, notes } = await gitSignalsOf(view.project).commitsTouching({ places: functions }, signal);
  const commitsOf = new Map(functions.map((entity, place) => [entity, commits[place] ?? []]));
  const remarks = [...Map.groupBy(functions, ({ path }) => path)].flatMap(([path, own]) => {
    const clusters = clustersOf(own, commitsOf).map((cluster) => cluster.map(({ symbolId }) => symbolId));
    const listed = clusters.map((names) => `[${some(names, 4)}]`).join(" ");
    return clusters.length > 1
      ? [{ path, clusters, message: `its functions change in ${clusters.length} separate groups: ${listed}` }]
      : [];
  });
  return { remarks, notes };
}

/** Functions belong together when they share at least two commits, and half of the fewer's. */
function clustersOf(functions: Entity[], commitsOf: Map<Entity, string[]>): Entity[][] {
  const areCoupled = (a: Entity, b: Entity): boolean => {
    const [ours, theirs] = [commitsOf.get(a)!, commitsOf.get(b)!];
    const shared = ours.filter((commit) => theirs.includes(commit)).length;
    return shared >= 2 && shared * 2 > Math.min(ours.length, theirs.length);
  };
  const left = new Set(functions.filter((entity) => commitsOf.get(entity)!.length >= 2));
  const clusters: Entity[][] = [];
  for (const first of left) {
    const cluster = [first];
    left.delete(first);
    for (const member of cluster)
      for (const other of left) if (areCoupled(member, other) && left.delete(other)) cluster.push(other);
    if (cluster.length > 1) clusters.push(cluster);
  }
  return clusters;
}
