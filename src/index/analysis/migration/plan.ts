import { count } from "../../../base/words";
import type { MigrationFacts } from "../../../languages/shared/analysis";
import { constructs } from "../../../languages/shared/constructs";
import { identifiersIn } from "../../../languages/shared/mentions";
import { cite, type Cited, type Entity, type GraphView } from "../graph-view";
import { lengthOf } from "../source";
import { counterpartOf } from "./libraries";

export interface MigrationStep extends Cited {
  /** Symbols that share a number depend on each other, and move together. */
  order: number;
  requested: boolean;
  language: string;
  lines: number;
  complexity: number;
  dependsOn: string[];
  estimatedHours: number;
}

export interface MigrationPlan {
  targetLanguage: string;
  steps: MigrationStep[];
  /** Dependencies that were left out because the plan had grown too large. */
  omitted: number;
  libraries: { library: string; job?: string; replacement?: string; basis: "inferred" | "unknown" }[];
  effort: { basis: "estimated"; hours: [low: number, high: number]; method: string };
  risks: (Cited & { risk: string })[];
  unsupported: (Cited & { construct: string; instead: string })[];
}

const needs = ["CALLS", "CALL_REFERENCE", "USAGE", "INHERITS", "IMPLEMENTS"];
const mostSteps = 300;
const [linesPerHour, hoursPerBranch, hoursPerUnknownLibrary] = [40, 0.1, 2];

export function planMigration(
  view: GraphView,
  requested: Entity[],
  targetLanguage: string,
  to: MigrationFacts,
  testsOf: (entity: Entity) => number,
): MigrationPlan {
  const { dependencies, omitted } = dependenciesOf(view, requested);
  const groups = inDependencyOrder(dependencies);
  const entities = groups.flat().map((id) => view.entity(id)!);
  const languageOf = ({ path }: Entity): string => view.files.get(path)?.language ?? "unknown";
  const steps = groups.flatMap((group, place) =>
    group.map((id): MigrationStep => {
      const entity = view.entity(id)!;
      const complexity =
        entity.label === "Class"
          ? view.membersOf(entity).reduce((sum, member) => sum + (member.complexity ?? 0), 0)
          : (entity.complexity ?? 0);
      return {
        ...cite(entity),
        order: place + 1,
        requested: requested.some((each) => each.id === id),
        language: languageOf(entity),
        lines: lengthOf(entity),
        complexity,
        dependsOn: dependencies.get(id)!.map((other) => view.entity(other)!.symbolId),
        estimatedHours: rounded(lengthOf(entity) / linesPerHour + complexity * hoursPerBranch),
      };
    }),
  );
  const libraries = new Map<string, MigrationPlan["libraries"][number]>();
  const unsupported: MigrationPlan["unsupported"] = [];
  for (const entity of entities) {
    const from = view.analysisOf(entity.path).migration;
    if (from === to) continue;
    const lines = view.linesOf(entity.path);
    const body = lines.slice(entity.startLine - 1, entity.endLine);
    for (const library of librariesUsed(view.packagesOf(entity.path), lines, body)) {
      const counterpart = counterpartOf(library, from, to);
      libraries.set(library, { library, ...counterpart, basis: counterpart ? "inferred" : "unknown" });
    }
    for (const construct of to.lacks) {
      const { name, pattern, instead } = constructs[construct];
      if ("isRare" in constructs[construct] && !from?.has?.includes(construct)) continue;
      const offset = body.findIndex((line) => pattern.test(line));
      if (offset >= 0) unsupported.push({ ...cite(entity), line: entity.startLine + offset, construct: name, instead });
    }
  }
  const unknown = [...libraries.values()].filter(({ basis }) => basis === "unknown").length;
  const hours = steps.reduce((sum, step) => sum + step.estimatedHours, unknown * hoursPerUnknownLibrary);
  const method = `1 hour per ${linesPerHour} lines, ${hoursPerBranch} per point of complexity and ${hoursPerUnknownLibrary} per library without a counterpart, shown from half to double. It is a rule of thumb, not calibrated on real migrations.`;
  return {
    targetLanguage,
    steps,
    omitted,
    libraries: [...libraries.values()],
    effort: { basis: "estimated", hours: [rounded(hours / 2), rounded(hours * 2)], method },
    risks: steps.flatMap((step, place) =>
      risksOf(view, entities[place]!, step, steps, dependencies, targetLanguage, testsOf).map((risk) => ({
        ...cite(entities[place]!),
        risk,
      })),
    ),
    unsupported,
  };
}

const rounded = (hours: number): number => Math.max(0.1, Math.round(hours * 10) / 10);

function withParts(view: GraphView, { path, startLine, endLine, id }: Entity): number[] {
  const inside = view
    .definitionsIn(path)
    .filter((other) => other.parentId !== null && startLine <= other.startLine && other.endLine <= endLine);
  return [id, ...inside.map((other) => other.id)];
}

/** What each symbol needs, outward from those requested. A member that is needed brings its whole class. */
function dependenciesOf(
  view: GraphView,
  requested: Entity[],
): { dependencies: Map<number, number[]>; omitted: number } {
  const asked = new Set(requested.map(({ id }) => id));
  const unitOf = (entity: Entity): Entity => {
    const owner = asked.has(entity.id) ? undefined : view.entity(entity.parentId);
    return owner && owner.label !== "Module" ? unitOf(owner) : entity;
  };
  const dependencies = new Map<number, number[]>();
  const queue = new Set(asked);
  for (const id of queue) {
    if (dependencies.size === mostSteps) break;
    const links = view
      .linksOf(withParts(view, view.entity(id)!), "source", needs)
      .filter(({ tier }) => tier !== "inferred");
    const targets = links.flatMap(({ target }) => view.entity(target) ?? []).filter(({ label }) => label !== "File");
    const needed = new Set(targets.map((target) => unitOf(target).id));
    needed.delete(id);
    dependencies.set(id, [...needed]);
    for (const other of needed) queue.add(other);
  }
  for (const [id, needed] of dependencies)
    dependencies.set(
      id,
      needed.filter((other) => dependencies.has(other)),
    );
  return { dependencies, omitted: queue.size - dependencies.size };
}

function inDependencyOrder(dependencies: Map<number, number[]>): number[][] {
  const reach = new Map([...dependencies.keys()].map((id) => [id, new Set([id])]));
  for (const reached of reach.values())
    for (const id of reached) for (const next of dependencies.get(id)!) reached.add(next);
  // A symbol reaches more than anything that it needs, unless the two need each other.
  const sorted = [...reach.keys()].sort((a, b) => reach.get(a)!.size - reach.get(b)!.size);
  return [
    ...Map.groupBy(sorted, (id) =>
      sorted.find((other) => reach.get(id)!.has(other) && reach.get(other)!.has(id)),
    ).values(),
  ];
}

/** The file's packages that bind a name which the body uses. */
function librariesUsed(packages: string[], lines: string[], body: string[]): string[] {
  const used = identifiersIn(body.join("\n"));
  const statements =
    lines
      .join("\n")
      .match(
        /^[ \t]*(import\s*(type\s*)?\{[^}]*\}.*|from\s+\S+\s+import\s*\([^)]*\)|(import|from|use|using)\b.*|.*\brequire\(.*|(\w+ )?"[^"]+"$)/gm,
      ) ?? [];
  const keywords = /^(import|from|as|use|using|const|let|var|require|type|static)$/;
  return packages.filter((name) =>
    statements.some((statement) => {
      const words = identifiersIn(statement);
      return (
        [...identifiersIn(name)].every((word) => words.has(word)) &&
        [...boundBy(statement)].some((word) => used.has(word) && !keywords.test(word))
      );
    }),
  );
}

/** The words of an import outside its module's name. Go binds the last part of that name. */
function boundBy(statement: string): Set<string> {
  const go = /^\s*(?:import\s+)?"(?:.*\/)?(\w+)"$/.exec(statement)?.[1];
  return identifiersIn(go ?? statement.replace(/["'][^"']*["']|^\s*from\s+\S+/g, ""));
}

function risksOf(
  view: GraphView,
  entity: Entity,
  step: MigrationStep,
  steps: MigrationStep[],
  planned: Map<number, number[]>,
  target: string,
  testsOf: (entity: Entity) => number,
): string[] {
  const isPlanned = (other: Entity | undefined): boolean =>
    !!other && (planned.has(other.id) || isPlanned(view.entity(other.parentId)));
  const users = new Set(view.linksOf(withParts(view, entity), "target", needs).map(({ source }) => source));
  const outside = [...users]
    .map((id) => view.entity(id))
    .filter((user) => user && !user.inTestFile && !isPlanned(user));
  const partners = steps.filter((other) => other.order === step.order && other !== step);
  const risks = [
    step.language === target && `is already ${target}`,
    outside.length > 0 &&
      `has ${count(outside.length, "user")} outside this plan, such as ${outside[0]!.symbolId}, which will need a bridge or their own copy`,
    partners.length > 0 &&
      `is in a cycle with ${partners
        .slice(0, 3)
        .map(({ symbol }) => symbol)
        .join(", ")}`,
    step.complexity > 20 && `has a complexity of ${step.complexity}`,
    step.requested &&
      testsOf(entity) === 0 &&
      "is reached by no test, so nothing checks that the port behaves the same",
    view.linksOf([entity.id], "source", ["HANDLES"]).length > 0 &&
      "handles a route or a message, whose contract must stay the same",
  ];
  return risks.filter((risk) => risk !== false);
}
