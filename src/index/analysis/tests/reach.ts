import { pacer } from "../../../base/pacer";
import { familyOf, languageOf } from "../../../languages";
import { mentionsIn } from "../../../languages/shared/mentions";
import { hasLibraryBase } from "../../graph/queries/implicit-calls";
import { isCallable, type Entity, type GraphView } from "../graph-view";

const implicitlyCalled = /^(__\w+__|constructor|\[.*\]|toJSON|toString|valueOf|then)$/;
const setUp = /^(setUp|tearDown|asyncSetUp|setup|teardown|before|after)/;

/** Tests themselves, without the suites that hold them. */
export function testsAmong(entities: Entity[]): Entity[] {
  const marked = entities.filter((entity) => entity.isTest && entity.label !== "File");
  const suites = new Set(marked.map(({ parentId }) => parentId));
  return marked.filter((entity) => isCallable(entity) && !suites.has(entity.id));
}

/**
 * Which code may run when a test does. To the graph's resolved edges it adds what resolution cannot show: dispatch to
 * overrides, methods called on values of unknown type, methods that the language or a library calls, and fixtures.
 */
export class TestReachability {
  private readonly entities: Map<number, Entity>;
  private readonly next = new Map<number, Set<number>>();
  private readonly previous = new Map<number, Set<number>>();
  /** The name by which a test asks for each fixture. */
  private readonly fixtures = new Map<number, string>();
  readonly tests: Entity[];

  private constructor(private readonly view: GraphView) {
    this.entities = new Map(view.where("f.language IS NOT NULL").map((entity) => [entity.id, entity]));
    this.tests = testsAmong([...this.entities.values()]);
  }

  static async of(view: GraphView, signal: AbortSignal): Promise<TestReachability> {
    const reach = new TestReachability(view);
    for (const { source, target } of view.links(["CALLS", "CALL_REFERENCE", "USAGE", "DATA_FLOWS", "INHERITS"]))
      reach.join(source, target);
    reach.findFixtures();
    for (const { source, target } of view.links(["OVERRIDE"])) reach.join(target, source);
    const named = [...reach.entities.values()].filter((entity) => !entity.isTest && entity.label !== "File");
    const members = Map.groupBy(named, (entity) => reach.fixtures.get(entity.id) ?? entity.name);
    const pace = pacer(signal);

    for (const { path } of view.codeFiles()) {
      await pace();
      reach.addUnresolved(path, members);
    }
    for (const { path } of view.codeFiles()) {
      await pace();
      reach.addImplicit(path);
    }
    return reach;
  }

  /** The tests that may run any of these. */
  testsReaching(ids: number[]): Entity[] {
    const reaching = closure(ids, this.previous);
    return this.tests.filter(({ id }) => reaching.has(id));
  }

  /** A node, and all that may lead to it. */
  callersOf(id: number): number[] {
    return [...closure([id], this.previous)];
  }

  /** All that any test may run. */
  reachedByTests(): Set<number> {
    return closure(
      this.tests.map(({ id }) => id),
      this.next,
    );
  }

  private join(from: number, to: number): void {
    this.next.set(from, (this.next.get(from) ?? new Set<number>()).add(to));
    this.previous.set(to, (this.previous.get(to) ?? new Set<number>()).add(from));
  }

  private addUnresolved(path: string, byName: Map<string, Entity[]>): void {
    const { view } = this;
    const family = familyOf(languageOf(path));
    const owners: (Entity | undefined)[] = [];
    for (const entity of view.definitionsIn(path))
      for (let line = entity.startLine; line <= entity.endLine; line++) owners[line] = entity;
    const lines = view.linesOf(path);
    for (const { word, line, kind } of mentionsIn(path, lines.join("\n"))) {
      const namesakes = kind === "import" ? undefined : byName.get(word);
      const from = namesakes && (owners[line] ?? view.fileEntity(path));
      if (!from || (from.line === line && from.name === word)) continue;

      if (view.linksAt(path, line).some(({ target }) => this.entities.get(target)?.name === word)) continue;
      for (const target of namesakes) {
        const isMember = target.parentId !== null && this.entities.get(target.parentId)?.label === "Class";
        const mayMean =
          kind === "member"
            ? isMember && (!target.inTestFile || target.path === path)
            : this.fixtures.has(target.id) && view.analysisOf(target.path).fixtures!.isVisible(target.path, path);
        if (mayMean && family === familyOf(languageOf(target.path))) this.join(from.id, target.id);
      }
    }
  }

  private findFixtures(): void {
    for (const { path, isTest } of this.view.codeFiles()) {
      const { fixtures } = this.view.analysisOf(path);
      if (!fixtures || !isTest) continue;
      const lines = this.view.linesOf(path);
      for (const { id, name, startLine, line } of this.view.definitionsIn(path)) {
        const asked = fixtures.nameOf(lines.slice(startLine - 1, line - 1).join(""), name);
        if (asked) this.fixtures.set(id, asked);
      }
    }
  }

  private addImplicit(path: string): void {
    const { view } = this;
    const file = view.files.get(path)!;
    const { fixtures } = view.analysisOf(path);
    const lines = file.isTest ? view.linesOf(path) : [];
    for (const entity of view.definitionsIn(path)) {
      const owner = this.entities.get(entity.parentId ?? -1);
      // A test runs after what its suite and its file set up.
      if (entity.isTest) this.join(entity.id, owner?.id ?? file.nodeId);
      else if (fixtures?.isAutomatic(lines.slice(entity.startLine - 1, entity.line).join(""))) {
        for (const test of this.tests)
          if (owner ? test.parentId === owner.id : fixtures.isVisible(path, test.path)) this.join(test.id, entity.id);
      } else if (!owner) {
        if (file.isTest && setUp.test(entity.name)) this.join(file.nodeId, entity.id);
      } else if (
        owner.label !== "Class" ||
        implicitlyCalled.test(entity.name) ||
        (file.isTest && (!owner.isTest || setUp.test(entity.name)))
      ) {
        this.join(owner.id, entity.id);
      } else if (
        (!entity.name.startsWith("_") || !this.previous.has(entity.id)) &&
        hasLibraryBase(view.project.db, owner)
      ) {
        this.join(owner.id, entity.id);
      }
    }
  }
}

function closure(start: number[], neighbours: Map<number, Set<number>>): Set<number> {
  const found = new Set(start);
  for (const id of found) for (const neighbour of neighbours.get(id) ?? []) found.add(neighbour);
  return found;
}
