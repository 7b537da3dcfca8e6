import { ToolError } from "../../base/errors";
import { languageById } from "../../languages";
import type { EditedFile, UnfinishedChange } from "../graph/drafts/unfinished-change";
import type { IndexedProject, OperationContext, Stage } from "../graph/extension";
import { pageOf, type PageInfo, type PageRequest } from "../graph/queries/paging";
import { lookupError, lookupSymbol } from "../graph/queries/symbols";
import { describeUses } from "../graph/queries/unresolved-text";
import { searchedUses } from "../graph/queries/unresolved-uses";
import { describeArchitecture, type Architecture } from "./architecture";
import { derive, findBridges, type Bridges } from "./bridges/bridges";
import { FactCache } from "./bridges/fact-cache";
import { outdatedClients } from "./bridges/outdated-clients";
import { bridgesOf, type BridgePair } from "./cross-language";
import type { Document, DocumentRequest } from "./docs/document";
import { DocumentWriter } from "./docs/writer";
import { FolderLinks } from "./folders/links";
import { GraphView, type Entity } from "./graph-view";
import { recordedRuns, recordRun, type RecordedRun } from "./history/runs";
import type { TraceInput } from "./history/trace-input";
import { deriveTraces, ingestTraces, type Ingested } from "./history/traces";
import { planMigration, type MigrationPlan } from "./migration/plan";
import { dependencies, impact, neighbours, trace } from "./modes/calls";
import { complexity, stats } from "./modes/measures";
import type { AnalysisMode, Report } from "./modes/report";
import { resolvedTests, testGaps, testImpact, testMapping, testQuality } from "./modes/tests";
import type { PatternFinding } from "./patterns/anti-patterns";
import { findConventions, type Convention } from "./patterns/conventions";
import { findPatterns, type PatternOptions } from "./patterns/patterns";
import { reviewChanges, type Review, type ReviewRequest } from "./review/review";
import { scanSecurity, type SecurityScan } from "./taint/scan";
import { countBy } from "./tally";
import { entityNamed, symbolNamed } from "./targets";
import { testEdges } from "./tests/links";
import { changedParts, type ChangedHunk, type ChangedPart, type TextChange } from "./tests/functions";
import { TestReachability } from "./tests/reach";
import { recordTests, type Reached, type Recording } from "./tests/recording";
import { TestSelector, type Selection } from "./tests/selection";

type StageContext = Parameters<Stage["run"]>[0];

/** One project's analyses. Its public methods are the extension's operations and stages. */
export class Analysis {
  private readonly cache: FactCache;
  private readonly folders: FolderLinks;
  private readonly selector = new TestSelector();
  private knownBridges?: { revision: number; value: Bridges };
  private knownReach?: { generation: number; value: TestReachability };

  constructor(private readonly project: IndexedProject) {
    this.cache = new FactCache(project.indexFolder);
    this.folders = new FolderLinks(project, async (other, signal) =>
      analysisOf(other).bridges(await GraphView.open(other), signal),
    );
  }

  linkFolders(signal: AbortSignal): Promise<void> {
    return this.folders.update(signal);
  }

  async deriveBridges({ signal, progress }: StageContext): Promise<void> {
    const view = await GraphView.open(this.project);
    const { nodes, edges } = derive(view, await this.bridges(view, signal, progress));
    await this.project.replaceDerived("bridges", nodes, edges);
    await deriveTraces(view);
  }

  async deriveTests({ signal }: StageContext): Promise<void> {
    await this.project.replaceDerived("tests", [], testEdges(await this.view(signal)));
  }

  async analyzeCode(
    args: { mode: AnalysisMode; target?: string; depth: number } & PageRequest,
    { signal }: OperationContext,
  ): Promise<Report & PageInfo> {
    const { mode, target, depth } = args;
    if (mode === "test_mapping") await this.project.settled("tests", signal);
    const view = /^(stats|complexity)$/.test(mode) ? await GraphView.open(this.project) : await this.view(signal);
    const needed = (): string => {
      if (target) return target;
      throw new ToolError(`Mode ${mode} needs a target: a symbol, or path:symbol.`);
    };
    const reports: Record<AnalysisMode, () => Promise<Report> | Report> = {
      callers: () => neighbours(view, "callers", needed()),
      callees: () => neighbours(view, "callees", needed()),
      trace: () => trace(view, needed(), depth),
      dependencies: () => dependencies(view, needed()),
      stats: () => stats(view, target),
      complexity: () => complexity(view, target),
      impact: () => impact(view, needed(), depth),
      test_mapping: () => testMapping(view, target),
      test_gaps: async () => testGaps(view, await this.reach(view, signal), target),
      test_impact: async () => testImpact(view, this.selector, () => this.reach(view, signal), target, signal),
      test_quality: async () => testQuality(view, await this.reach(view, signal), target),
    };
    const report = await reports[mode]();
    if (target && (mode === "callers" || mode === "impact" || mode === "test_impact")) {
      const lookup = lookupSymbol(this.project.db, target);
      const doubts = lookup.kind === "found" && describeUses(await searchedUses(this.project, lookup.symbol, signal));
      if (doubts) report.notes = [...(report.notes ?? []), doubts];
    }
    return { ...report, ...pageOf(report.items, args) };
  }

  /** The tests for a change, most likely to fail first. `quick` follows only resolved calls where coverage is lacking. */
  async selectTests(
    { changes, quick }: { changes: TextChange[]; quick?: boolean },
    { signal }: OperationContext,
  ): Promise<Selection & { parts: ChangedPart[]; hunks: ChangedHunk[] }> {
    const reach = quick ? undefined : async () => this.reach(await this.view(signal), signal);
    const view = await GraphView.open(this.project);
    const changed = await changedParts(view, changes);
    return { ...changed, ...(await this.selector.select(view, { parts: changed.parts, reach, signal })) };
  }

  async recordTests(recording: Recording, { signal }: OperationContext): Promise<Reached> {
    return recordTests(await GraphView.open(this.project), recording, signal);
  }

  async findPatterns(
    args: PatternOptions & { includeFramework: boolean; recordRun: boolean } & PageRequest,
    { signal }: OperationContext,
  ): Promise<
    {
      findings: PatternFinding[];
      counts: Record<string, number>;
      belowThreshold: number;
      conventions: Convention[];
    } & PageInfo
  > {
    const view = await this.view(signal);
    const bridges = await this.bridges(view, signal);
    const { includeOrphaned, includeAntiPatterns, confidenceThreshold } = args;
    const options = { includeOrphaned, includeAntiPatterns, confidenceThreshold };
    const { findings, belowThreshold } = await findPatterns(view, this.cache, options, signal);
    if (args.recordRun) await recordRun(this.project, "find_patterns", options, findings);
    const conventions = args.includeFramework
      ? findConventions(view, bridges).filter(({ confidence }) => confidence >= confidenceThreshold)
      : [];
    const counts = countBy(findings, "rule");
    const { items, ...page } = pageOf(findings, args);
    return { findings: items, counts, belowThreshold, conventions, ...page };
  }

  async scanSecurity(
    args: { includeTests: boolean; recordRun: boolean } & PageRequest,
    { signal }: OperationContext,
  ): Promise<SecurityScan & PageInfo> {
    const view = await this.view(signal);
    const scan = await scanSecurity(view, await this.bridges(view, signal), args.includeTests, signal);
    if (args.recordRun)
      await recordRun(this.project, "scan_security", { includeTests: args.includeTests }, scan.findings);
    const { items, ...page } = pageOf(scan.findings, args);
    return { ...scan, findings: items, ...page };
  }

  async analysisRuns(args: { tool?: string } & PageRequest): Promise<{ runs: RecordedRun[] } & PageInfo> {
    const { items, ...page } = pageOf(await recordedRuns(this.project, args.tool), args);
    return { runs: items, ...page };
  }

  async reviewChanges(request: ReviewRequest, { signal }: OperationContext): Promise<Review> {
    const view = await this.view(signal);
    return reviewChanges(view, request, () => this.reach(view, signal), signal);
  }

  async generateDocs(request: DocumentRequest, { signal }: OperationContext): Promise<Document> {
    const view = await this.view(signal);
    return new DocumentWriter(view, await this.bridges(view, signal), request).write();
  }

  async planMigration(
    args: { symbolNames: string[]; targetLanguage: string },
    { signal }: OperationContext,
  ): Promise<MigrationPlan> {
    const view = await this.view(signal);
    const named = args.symbolNames.map((name) => entityNamed(view, name));
    const requested = named.flatMap((entity) =>
      entity.label === "File" ? view.definitionsIn(entity.path).filter(({ parentId }) => parentId === null) : entity,
    );
    if (requested.length === 0) throw new ToolError(`${args.symbolNames.join(", ")} defines nothing to migrate.`);
    const testsOf = (entity: Entity): number =>
      resolvedTests(
        view,
        [entity, ...view.membersOf(entity)].map(({ id }) => id),
      ).length;
    const { migration } = await languageById(args.targetLanguage)!.analysis!();
    return planMigration(view, requested, args.targetLanguage, migration!, testsOf);
  }

  async crossLanguage(
    args: { symbol: string } & PageRequest,
    { signal }: OperationContext,
  ): Promise<{ symbol: string; pairs: BridgePair[]; routes: string[] } & PageInfo> {
    const view = await this.view(signal);
    const symbol = symbolNamed(this.project.db, args.symbol);
    const { pairs, routes } = bridgesOf(view, symbol);
    const { items, ...page } = pageOf(pairs, args);
    return { symbol: symbol.label === "Route" ? symbol.name : symbol.symbolId, pairs: items, routes, ...page };
  }

  outdatedClients(file: EditedFile, { signal }: OperationContext): Promise<UnfinishedChange[]> {
    const bridgesIn = async (other: IndexedProject): Promise<Bridges> =>
      analysisOf(other).bridges(await GraphView.open(other), signal);
    return outdatedClients(this.project, this.cache, bridgesIn, file, signal);
  }

  async architecture(_args: object, { signal }: OperationContext): Promise<Architecture> {
    const view = await this.view(signal);
    return describeArchitecture(view, await this.bridges(view, signal));
  }

  async ingestTraces(input: TraceInput, { signal }: OperationContext): Promise<Ingested> {
    const view = await this.view(signal);
    return ingestTraces(view, await this.bridges(view, signal), input, (name) => {
      const lookup = lookupSymbol(this.project.db, name);
      return lookup.kind === "found"
        ? (view.entity(lookup.symbol.id) ?? `${name} is not code.`)
        : lookupError(name, lookup).forModel;
    });
  }

  /** The graph, once it has its routes and bridges. */
  private async view(signal: AbortSignal): Promise<GraphView> {
    await this.project.settled("bridges", signal);
    return GraphView.open(this.project);
  }

  private async bridges(view: GraphView, signal: AbortSignal, progress?: StageContext["progress"]): Promise<Bridges> {
    const { revision } = view;
    if (this.knownBridges?.revision !== revision)
      this.knownBridges = { revision, value: await findBridges(view, this.cache, signal, progress) };
    return this.knownBridges.value;
  }

  private async reach(view: GraphView, signal: AbortSignal): Promise<TestReachability> {
    const { generation } = this.project;
    if (this.knownReach?.generation !== generation)
      this.knownReach = { generation, value: await TestReachability.of(view, signal) };
    return this.knownReach.value;
  }
}

const analyses = new WeakMap<IndexedProject, Analysis>();

/** One for each open project, since the folders of a workspace ask each other's. */
export function analysisOf(project: IndexedProject): Analysis {
  if (!analyses.has(project)) analyses.set(project, new Analysis(project));
  return analyses.get(project)!;
}
