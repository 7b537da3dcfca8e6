import { existsSync } from "node:fs";
import { abortable, lazy } from "../../base/async";
import { messageOf } from "../../base/errors";
import { isDamage } from "../../base/sqlite";
import { coverage } from "./coverage";
import type { CypherResult } from "./cypher/run";
import type { Cursor } from "./drafts/signatures";
import type { EditedFile } from "./drafts/unfinished-change";
import type { IndexExtension, OperationContext } from "./extension";
import { reindex, status, type ReindexArgs, type StatusArgs } from "./maintenance";
import { NeedsOwnIndex, type Project } from "./project";
import { resolvedCalls, usersOfDeclaration } from "./queries/calls";
import { detectChanges, impactedSymbol, importLinks, type DetectChangesArgs } from "./queries/changes";
import { findCycles, type CycleScope } from "./queries/cycles";
import { findSymbol, requireFile, type FindArgs } from "./queries/find";
import { graphSchema } from "./queries/graph-schema";
import { impactOf } from "./queries/impact";
import { callTypes, linksOf, type Direction } from "./queries/links";
import { pageOf, type PageRequest } from "./queries/paging";
import { pathMatcher } from "./queries/path-pattern";
import { searchCode, type SearchCodeArgs } from "./queries/search-code";
import type { SearchGraphArgs } from "./queries/search-graph";
import { SourceLines } from "./queries/source-lines";
import { lookupSymbol, withMembers, type GraphSymbol } from "./queries/symbols";
import { Tracer, type Side } from "./queries/trace";
import { searchedUses, unresolvedUses } from "./queries/unresolved-uses";
import { readMeta } from "./store/database";
import { recordsFileOf } from "./store/location";
import { derivedBy } from "./vocabulary";

export interface TraceArgs extends PageRequest {
  symbol: string;
  direction: Direction | "both";
  depth: number;
  /** Leaves out calls that cross a process, and so need not wait for them to be derived. */
  callsOnly?: boolean;
  /** Pages through the possible ones too, in place of giving the first few. */
  allPossible?: boolean;
}

export interface Surroundings {
  callers?: Side;
  callees?: Side;
  overrides: string[];
  /** How many symbols refer to it without a call, if none calls it. */
  otherUses: number;
  unresolved?: ReturnType<typeof unresolvedUses>;
}

/** In parsed files. */
const largeProject = 3000;
const bridgesPending =
  "Calls over HTTP, queues and processes have not been derived yet, and may be missing. Updating the index derives them.";

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the client's types are inferred from it
export const graphExtension = (project: Project) => {
  const { db } = project;
  const lines = new SourceLines(project);

  const signatures = lazy(async () => new (await import("./drafts/signatures")).DraftSignatures(project));

  let bridgedAt: number | undefined;

  /** Whether calls across processes have been derived. Once they are, they stay so until a file changes. */
  function isBridged(): boolean {
    const { revision } = project;
    if (bridgedAt !== revision && project.stages.isComplete({ name: derivedBy.HANDLES! })) bridgedAt = revision;
    return bridgedAt === revision;
  }

  /** Calls that were seen at run time may lead anywhere, and are put into the graph with those across processes. */
  const tracesFile = recordsFileOf(project, "traces");
  const deriveCalls = (types: string[], signal: AbortSignal): Promise<string[]> =>
    derive(existsSync(tracesFile) ? callTypes : types, signal);

  /** Waits for the stages behind these labels and edge types, and says which could not deliver. */
  async function derive(names: (string | undefined)[], signal: AbortSignal): Promise<string[]> {
    const wanted = new Set(names.map((name) => name?.toLowerCase()));
    const stages = Object.entries(derivedBy).flatMap(([name, stage]) =>
      wanted.has(name.toLowerCase()) ? [stage] : [],
    );
    const warnings: string[] = [];
    for (const stage of new Set(stages)) {
      await project.settled(stage, signal).catch((error: unknown) => {
        if (signal.aborted || error instanceof NeedsOwnIndex || isDamage(error)) throw error;
        warnings.push(`Edges of the stage "${stage}" may be missing: ${messageOf(error)}`);
      });
    }
    return warnings;
  }

  function around(symbol: GraphSymbol, tracer: Tracer, args: TraceArgs, signal: AbortSignal): Surroundings {
    const side = (direction: Direction): Side | undefined =>
      [direction, "both"].includes(args.direction) ? tracer.side(symbol, direction, args.depth, args) : undefined;
    const [callers, callees] = [side("inbound"), side("outbound")];
    const isMember = symbol.symbolId !== symbol.name;
    const overridden = isMember && callers ? linksOf(db, [symbol.id], "outbound", ["OVERRIDE"]) : [];
    const otherUses =
      callers?.total === 0
        ? linksOf(db, [symbol.id], "inbound", ["CALL_REFERENCE", "USAGE", "INHERITS", "IMPLEMENTS"]).length
        : 0;
    const unresolved = callers && unresolvedUses(project, symbol, callers.total, signal);
    return { callers, callees, overrides: overridden.map((link) => link.symbol.symbolId), otherUses, unresolved };
  }

  const operations = {
    ready: () => ({ generation: project.generation }),
    reindex: (args: ReindexArgs, context: OperationContext) => reindex(project, args, context),
    status: (args: StatusArgs, context: OperationContext) => status(project, args, context),
    async coverage(args: { paths: string[]; scopes: string[]; refresh?: boolean }, { signal }: OperationContext) {
      if (!project.lender && (args.refresh ?? !project.revision)) await abortable(project.refresh(), signal);
      return coverage(project, args);
    },

    lookup: ({ symbol }: { symbol: string }) => lookupSymbol(db, symbol),
    findSymbol: (args: FindArgs) => findSymbol(db, lines, args),
    searchCode: (args: SearchCodeArgs, { signal }: OperationContext) => searchCode(project, lines, args, signal),

    async trace(args: TraceArgs, { signal }: OperationContext) {
      const types = args.callsOnly ? ["CALLS"] : callTypes;
      const lookup = lookupSymbol(db, args.symbol);
      if (lookup.kind !== "found") return lookup;
      await project.linkFolders(signal);
      const tracer = new Tracer(db, lines, types);
      // Deriving calls across processes takes far longer than a trace, so it is waited for only where it can matter.
      const matters =
        !isBridged() &&
        (args.direction !== "inbound" ||
          existsSync(tracesFile) ||
          tracer.mayBeCalledFromAfar(lookup.symbol, args.depth));
      const hasCallers = (): boolean =>
        args.direction === "outbound" || tracer.side(lookup.symbol, "inbound", 1, args).total > 0;
      // In a large project that takes many seconds, and is waited for only by an answer that would be "none".
      const isLarge =
        matters &&
        !args.callsOnly &&
        db.get(`SELECT 1 FROM files WHERE skipped IS NULL LIMIT 1 OFFSET ${largeProject}`) !== undefined &&
        hasCallers();
      const warnings = !matters ? [] : isLarge ? [bridgesPending] : await deriveCalls(types, signal);
      // The waits ended the read that this operation began in.
      const { unresolved, ...found } = project.database.read(() => around(lookup.symbol, tracer, args, signal));
      return { ...lookup, ...found, unresolved: await unresolved, warnings };
    },

    async tracePaths(
      args: { from: string; to: string; depth: number; callsOnly?: boolean },
      { signal }: OperationContext,
    ) {
      const types = args.callsOnly ? ["CALLS"] : callTypes;
      const warnings = await deriveCalls(types, signal);
      const [from, to] = [lookupSymbol(db, args.from), lookupSymbol(db, args.to)];
      if (from.kind !== "found") return { ...from, asked: args.from };
      if (to.kind !== "found") return { ...to, asked: args.to };
      const paths = new Tracer(db, lines, types).paths(from.symbol, to.symbol, args.depth);
      return { kind: "found" as const, from: from.symbol, to: to.symbol, ...paths, warnings };
    },

    async impact(args: PageRequest & { symbol: string; depth: number }, { signal }: OperationContext) {
      const warnings = await derive(["HANDLES"], signal);
      const lookup = lookupSymbol(db, args.symbol);
      if (lookup.kind !== "found") return lookup;
      const { dependents, possible, ...rest } = impactOf(db, [lookup.symbol], args.depth);
      const { items, ...page } = pageOf(dependents, args);
      return {
        ...lookup,
        ...rest,
        ...page,
        dependents: items.map((it) => impactedSymbol(it, "inbound")),
        followedOverrides: dependents.some(({ type, through }) => through || type === "OVERRIDE"),
        possible: possible.map((link) => impactedSymbol({ ...link, depth: 1 }, "inbound")),
        unresolved: await searchedUses(project, lookup.symbol, signal),
        warnings,
      };
    },

    async detectChanges(args: DetectChangesArgs, { signal }: OperationContext) {
      const warnings = args.scope === "files" ? [] : await derive(["HANDLES"], signal);
      const found = await detectChanges(project, args, signal);
      return { ...found, warnings: [...warnings, ...found.warnings] };
    },

    findCycles(args: PageRequest & { scope: CycleScope; pathPattern?: string }) {
      const matches = pathMatcher(args.pathPattern);
      const cycles = findCycles(db, args.scope)
        .map((cycle, at) => ({ cycleId: at + 1, scope: args.scope, ...cycle, length: cycle.members.length }))
        .filter(({ members }) => members.some(({ path }) => matches(path)));
      const { items, ...page } = pageOf(cycles, args);
      return { cycles: items, ...page };
    },

    async searchGraph(args: SearchGraphArgs, { signal }: OperationContext) {
      const countsEdges = !args.relationship && (args.min_degree ?? args.max_degree) !== undefined;
      const warnings = await derive([args.label, args.relationship, countsEdges ? "HANDLES" : undefined], signal);
      return { ...(await import("./queries/search-graph")).searchGraph(db, args), warnings };
    },

    async graphSchema(_args: object, { signal }: OperationContext) {
      const warnings = await derive(["HANDLES", "TESTS"], signal);
      const stages = project.lender
        ? []
        : (await project.allStages()).filter((stage) => !project.stages.isComplete(stage));
      const pending = Object.keys(derivedBy).filter((name) => stages.some((stage) => stage.name === derivedBy[name]));
      return { ...graphSchema(db), pending, warnings };
    },

    async cypher(
      args: PageRequest & { query: string },
      { signal }: OperationContext,
    ): Promise<CypherResult & { warnings: string[] }> {
      const { prepareCypher } = await import("./cypher/run");
      const query = prepareCypher(args.query);
      const warnings = await derive(query.needs, signal);
      const result = query.run(project.database.file, args);
      return { ...result, warnings: [...warnings, ...result.warnings] };
    },

    imports(args: PageRequest & { filePath: string; direction: Direction }) {
      const file = requireFile(db, args.filePath);
      const links = importLinks(project, withMembers(db, file), args.direction).filter(
        ({ path }) => path !== file.path,
      );
      const sql =
        "SELECT name FROM external_imports WHERE file_id = (SELECT id FROM files WHERE path = ?) ORDER BY name";
      const external =
        args.direction === "outbound" ? db.all<{ name: string }>(sql, file.path).map(({ name }) => name) : [];
      const { items, ...page } = pageOf(links, args);
      return { path: file.path, commit: readMeta(db, "head")?.commit, results: items, external, ...page };
    },

    async callersOf(args: { path: string; name: string; line: number }, { signal }: OperationContext) {
      await project.linkFolders(signal);
      return usersOfDeclaration(project, args, signal);
    },

    strandedUsers: async ({ before }: { before: { path: string; text: string }[] }, { signal }: OperationContext) =>
      (await import("./queries/stranded")).strandedUsers(project, before, signal),

    outdatedCallers: async (file: EditedFile, { signal }: OperationContext) =>
      (await import("./drafts/outdated-callers")).outdatedCallers(project, file, signal),
    signaturesInScope: async (cursor: Cursor) => (await signatures()).inScope(cursor),
    signaturesOfReceiver: async (cursor: Cursor) => (await signatures()).ofReceiver(cursor),

    exportCalls: (_args: object) => resolvedCalls(db),
  };
  return { operations, standalone: ["reindex", "status", "coverage"] } satisfies IndexExtension;
};
