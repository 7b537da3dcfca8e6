import { routeName, type Bridges } from "../bridges/bridges";
import { cite, isCallable, type Cited, type Entity, type GraphView } from "../graph-view";

/** A framework or a design pattern that the project uses, with places that show it. */
export interface Convention {
  name: string;
  count: number;
  confidence: number;
  examples: Cited[];
}

const shapes: [name: string, confidence: number, test: (entity: Entity, view: GraphView) => boolean][] = [
  ["Singletons", 0.8, (it) => it.label === "Method" && /^get_?instance$/i.test(it.name)],
  ["Repositories", 0.7, (it) => it.label === "Class" && /.(Repository|Dao|DAO)$/.test(it.name)],
  ["Services", 0.7, (it) => it.label === "Class" && /.Service$/.test(it.name)],
  ["Factories", 0.7, (it) => (it.label === "Class" || isCallable(it)) && /.(Factory|_factory)$/.test(it.name)],
  [
    "Builders",
    0.7,
    (it, view) =>
      it.label === "Class" && /.Builder$/.test(it.name) && view.membersOf(it).some(({ name }) => /^build$/i.test(name)),
  ],
  ["Adapters", 0.65, (it) => it.label === "Class" && /.Adapter$/.test(it.name)],
  ["Observers", 0.65, (it) => it.label === "Class" && /.(Observer|Listener|Subscriber|Emitter)$/.test(it.name)],
];

export function findConventions(view: GraphView, { routes, middleware, models, channels }: Bridges): Convention[] {
  const found = [
    ...routes.map((route) => ({
      group: `${route.framework} routes`,
      symbol: routeName(route),
      path: route.path,
      line: route.line,
    })),
    ...middleware.map(({ framework, name, path, line }) => ({
      group: `${framework} middleware`,
      symbol: name,
      path,
      line,
    })),
    ...models.map(({ framework, name, path, line }) => ({ group: `${framework} models`, symbol: name, path, line })),
    ...channels.flatMap(({ broker, topic, consumers }) =>
      consumers.map(({ path, line }) => ({ group: `${broker} consumers`, symbol: topic, path, line })),
    ),
  ].filter(({ path }) => !view.files.get(path)?.isTest);
  const extracted = [...Map.groupBy(found, ({ group }) => group)].map(([name, members]) => ({
    name,
    count: members.length,
    confidence: 0.95,
    examples: members.slice(0, 3).map(({ symbol, path, line }) => ({ symbol, path, line })),
  }));
  const definitions = view.where("f.is_test = 0 AND n.label IN ('Function', 'Method', 'Class')");
  const idioms = [...new Set(view.analyses.values())].flatMap((analysis) =>
    (analysis.idioms ?? []).map(({ name, confidence, test }): (typeof shapes)[number] => [
      name,
      confidence,
      (it) => view.analysisOf(it.path) === analysis && test(it, () => view.packagesOf(it.path)),
    ]),
  );
  const byShape = [...idioms, ...shapes].flatMap(([name, confidence, test]) => {
    const members = definitions.filter((entity) => test(entity, view));
    return members.length ? [{ name, count: members.length, confidence, examples: members.slice(0, 3).map(cite) }] : [];
  });
  return [...extracted, ...byShape];
}
