import type { IndexedProject } from "../../graph/extension";
import type { Chunk } from "../chunks/chunk";
import type { ChunkStore } from "../store/chunk-store";

export interface Neighbour {
  chunk: Chunk;
  /** From 0 to 1. */
  strength: number;
  /** The seed that gave it the most. */
  seed: Chunk;
}

export type Direction = "callees" | "callers";
type Link = [node: number, confidence: number];

const linkTypes = "('CALLS', 'CALL_REFERENCE', 'USAGE', 'INHERITS', 'IMPLEMENTS', 'OVERRIDE')";
/** Code with more links than this is used everywhere, and says nothing about any one user. */
const maxLinks = 100;
const secondStepSeeds = 12;
const maxNeighbours = 40;
const maxInheritanceDepth = 5;

/** What ranking asks of the call graph. */
export class CodeGraph {
  private revision?: number;
  private links = new Map<string, Link[]>();

  constructor(
    private readonly project: IndexedProject,
    private readonly store: ChunkStore,
  ) {}

  /** How often a definition is used. */
  usesOf(chunk: Chunk): number {
    const sql = "SELECT count(*) AS n FROM edges WHERE target_id = ? AND origin IS NULL";
    return this.nodesOf(chunk).reduce((sum, node) => sum + this.project.db.get<{ n: number }>(sql, node)!.n, 0);
  }

  /** How often each definition is used, by `path symbolId`. */
  allUses(): Map<string, number> {
    const sql = `SELECT path || ' ' || symbol_id, uses FROM (SELECT target_id, count(*) AS uses FROM edges GROUP BY 1)
      JOIN nodes ON nodes.id = target_id JOIN files ON files.id = file_id WHERE uses > 1`;
    return new Map(this.project.db.tuples<[string, number]>(sql));
  }

  /** The names of a class's bases, the nearest first. */
  baseNamesOf(chunk: Chunk): string[] {
    const sql = `SELECT nodes.id, name FROM edges JOIN nodes ON nodes.id = target_id
      WHERE source_id = ? AND type IN ('INHERITS', 'IMPLEMENTS')`;
    const names: string[] = [];
    for (let depth = 0, level = this.nodesOf(chunk); depth < maxInheritanceDepth; depth++) {
      const bases = level.flatMap((node) => this.project.db.all<{ id: number; name: string }>(sql, node));
      names.push(...bases.map(({ name }) => name));
      level = bases.map(({ id }) => id);
    }
    return names;
  }

  /**
   * Spreads the strength of `seeds` along the graph for some steps. A node passes on less the more links it has, and
   * gets less the more others lead to it, so that helpers which everything calls do not come first.
   */
  spread(seeds: Map<Chunk, number>, direction: Direction, steps: number): Neighbour[] {
    if (this.revision !== this.project.revision) [this.revision, this.links] = [this.project.revision, new Map()];
    type Reached = { strength: number; seed: Chunk; strongest: number };
    const opposite = direction === "callees" ? "callers" : "callees";
    const total = new Map<number, Reached>();
    const strongest = (reached: Map<number, Reached>, count: number): [number, Reached][] =>
      [...reached].sort((a, b) => b[1].strength - a[1].strength).slice(0, count);
    const add = (to: Map<number, Reached>, node: number, strength: number, seed: Chunk): void => {
      const known = to.get(node) ?? { strength: 0, seed, strongest: 0 };
      if (strength > known.strongest) Object.assign(known, { seed, strongest: strength });
      known.strength += strength;
      to.set(node, known);
    };
    let front = new Map<number, Reached>();
    for (const [seed, strength] of seeds) for (const node of this.nodesOf(seed)) add(front, node, strength, seed);
    for (let step = 0; step < steps; step++) {
      const next = new Map<number, Reached>();
      for (const [node, { strength, seed }] of strongest(front, step ? secondStepSeeds : Infinity)) {
        const links = this.linksOf(node, direction);
        for (const [other, confidence] of links.length < maxLinks ? links : []) {
          const share = confidence / Math.sqrt(links.length * Math.max(1, this.linksOf(other, opposite).length));
          add(next, other, strength * share, seed);
          add(total, other, (strength * share) / (step + 1), seed);
        }
      }
      front = next;
    }
    return strongest(total, maxNeighbours).flatMap(([node, { strength, seed }]) => {
      const chunk = this.chunkOf(node);
      return chunk ? { chunk, strength: Math.sqrt(Math.min(1, strength)), seed } : [];
    });
  }

  /** Calls from tests are left out of the callers, or a well-tested function would count as a helper. */
  private linksOf(node: number, direction: Direction): Link[] {
    const key = `${direction} ${node}`;
    let links = this.links.get(key);
    if (!links) {
      const ends =
        direction === "callees"
          ? "target_id, confidence FROM edges WHERE source_id = ?"
          : "source_id, confidence FROM edges JOIN nodes ON nodes.id = source_id WHERE NOT is_test AND target_id = ?";
      const sql = `SELECT ${ends} AND NOT is_repeat AND edges.origin IS NULL AND type IN ${linkTypes} LIMIT ${maxLinks}`;
      this.links.set(key, (links = this.project.db.tuples<Link>(sql, node)));
    }
    return links;
  }

  private nodesOf({ source, symbolId }: Chunk): number[] {
    const sql = "SELECT nodes.id FROM nodes WHERE symbol_id = ? AND +file_id = (SELECT id FROM files WHERE path = ?)";
    return symbolId ? this.project.db.tuples<[number]>(sql, symbolId, source.path).flat() : [];
  }

  private chunkOf(node: number): Chunk | undefined {
    const sql = "SELECT path, symbol_id AS symbolId FROM nodes JOIN files ON files.id = file_id WHERE nodes.id = ?";
    const found = this.project.db.get<{ path: string; symbolId: string }>(sql, node);
    return found?.symbolId ? this.store.withSymbol(found.path, found.symbolId) : undefined;
  }
}
