import { setTimeout as delay } from "node:timers/promises";
import { list } from "../../base/sqlite";
import type { Counts, GraphNode } from "../../protocol/graph";
import type { IndexedProject } from "../graph/extension";
import { implicitCall } from "../graph/queries/implicit-calls";
import { withNamesakes, type GraphSymbol } from "../graph/queries/symbols";
import type { Bridges } from "./bridges";
import { measure } from "./counts";
import { nodeOf } from "./graphs/sketch";

/** A link to or from another process or language. */
export interface Crossing {
  direction: "inbound" | "outbound";
  name: string;
  path: string;
  line: number;
  /** Such as `POST /api/orders`. */
  via: string;
}

export interface ChangeSummary {
  risks: string[];
  commits: number;
  ageDays?: number;
  author?: string;
}

/** What the hover shows of a symbol. Lists hold only their first few; `counts` has the totals. */
export interface SymbolFacts {
  path: string;
  symbol: string;
  name: string;
  counts: Counts;
  callers: GraphNode[];
  callees: GraphNode[];
  routes: string[];
  crossings: Crossing[];
  history?: ChangeSummary;
  /** Links across languages are still being derived, so the impact may grow. */
  isPartial: boolean;
  /** For a symbol with no callers, why it may run all the same. */
  implicit?: string;
}

const listed = 3;
const cachedSymbols = 500;
/** How long an answer waits for what is derived behind the graph. The work goes on, for the next one. */
const patienceMs = 100;
/** A commit changes no file, so history is read again after a while. */
const historyLifeMs = 30_000;

/** Answers hovers, from memory for as long as the graph stays the same. */
export class Facts {
  private readonly known = new Map<number, { generation: number; facts: Omit<SymbolFacts, "isPartial"> }>();
  private readonly histories = new Map<number, { readAt: number; revision: number; history?: ChangeSummary }>();
  private readonly closing = new AbortController();

  constructor(
    private readonly project: IndexedProject,
    private readonly bridges: Bridges,
  ) {}

  async of(symbol: GraphSymbol, withHistory: boolean): Promise<SymbolFacts> {
    const waits = [
      !this.bridges.areCurrent && this.bridges.settle(this.closing.signal),
      withHistory && this.readHistory(symbol),
    ].filter(Boolean);
    if (waits.length) await Promise.race([Promise.allSettled(waits), delay(patienceMs)]);
    const { generation } = this.project;
    if (this.known.get(symbol.id)?.generation !== generation) {
      if (this.known.size >= cachedSymbols) this.known.clear();
      this.known.set(symbol.id, { generation, facts: this.gather(symbol) });
    }
    const { history } = this.histories.get(symbol.id) ?? {};
    return { ...this.known.get(symbol.id)!.facts, history, isPartial: !this.bridges.areCurrent };
  }

  close(): void {
    this.closing.abort();
  }

  private gather(symbol: GraphSymbol): Omit<SymbolFacts, "isPartial"> {
    const { db } = this.project;
    const { counts, callers, callees, impact } = measure(this.project, symbol);
    const ids = JSON.stringify(withNamesakes(db, symbol).map(({ id }) => id));
    const crossings = (direction: Crossing["direction"], near: string, far: string): Crossing[] =>
      db.all<Crossing>(
        `SELECT DISTINCT '${direction}' AS direction, n.symbol_id AS name, f.path, coalesce(n.name_line, 1) AS line,
           coalesce(e.properties ->> 'via', '') AS via
         FROM edges e JOIN nodes n ON n.id = e.${far} JOIN files f ON f.id = n.file_id
         WHERE e.${near} IN ${list} AND e.type = 'DATA_FLOWS' AND e.tier != 'inferred' ORDER BY f.path, line`,
        ids,
      );
    const productFirst = (symbols: GraphSymbol[]): GraphNode[] =>
      symbols
        .toSorted((a, b) => Number(a.isTest) - Number(b.isTest))
        .slice(0, listed)
        .map(nodeOf);
    return {
      path: symbol.path,
      symbol: symbol.symbolId,
      name: nodeOf(symbol).name,
      counts,
      implicit:
        counts.callers || symbol.isTest || impact.routes.length ? undefined : implicitCall(this.project, symbol),
      callers: productFirst(callers),
      callees: productFirst(callees),
      routes: impact.routes.map(({ name }) => name),
      crossings: [
        ...crossings("inbound", "target_id", "source_id"),
        ...crossings("outbound", "source_id", "target_id"),
      ],
    };
  }

  /** Gives something to wait for only while nothing is known of the symbol's present lines. */
  private readHistory({ id, path, startLine, endLine }: GraphSymbol): Promise<void> | undefined {
    const { revision } = this.project;
    const before = this.histories.get(id);
    if (before?.revision === revision && Date.now() - before.readAt < historyLifeMs) return undefined;
    if (this.histories.size >= cachedSymbols) this.histories.clear();
    const entry = { ...before, revision, readAt: Date.now() };
    this.histories.set(id, entry);
    const read = async (): Promise<void> => {
      const { signals } = (await import("../search/project-search")).searchOf(this.project);
      const [place] = (await signals.gitSignals({ places: [{ path, startLine, endLine }] }, this.closing.signal))
        .places;
      const own = place?.chunk ?? place?.file;
      entry.history = own && {
        risks: place!.risks,
        commits: own.commitCount,
        ageDays: own.ageDays,
        author: own.blameDominantAuthor,
      };
    };
    // Without its history, the rest of a hover is still worth showing.
    const reading = read().catch(() => undefined);
    return before?.revision === revision ? undefined : reading;
  }
}
