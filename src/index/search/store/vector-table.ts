import type { Connection, Table } from "@lancedb/lancedb";
import { sha256 } from "../../../base/hash";
import { compact, connect, loadLance, oneOf, tableNames } from "./lance";

export interface VectorTableLocation {
  uri: string;
  /** The start of the table's name. The model's id follows it, so two models never share a table. */
  prefix: string;
  /** Other people may use it at the same time, perhaps with another model. */
  shared: boolean;
}

export interface Neighbour {
  key: string;
  similarity: number;
}

/** Below this, comparing with every vector is about as quick as an index. */
const rowsBeforeIndex = 4000;
const probedPartitions = 32;
/** For vectors of length 1 it orders as the cosine does. With `dot`, LanceDB's index puts them all in one partition. */
const distanceType = "l2";

export function tablePrefix(kind: string, owner: string): string {
  return `${kind}_${sha256(owner).slice(0, 16)}_`;
}

/** One model's vectors, by content hash, in LanceDB. */
export class VectorTable {
  keys = new Set<string>();
  /** Grows whenever `keys` changes. */
  version = 0;

  private constructor(
    private readonly connection: Connection,
    private readonly table: Table,
    private readonly location: VectorTableLocation,
    private readonly dimensions: number,
  ) {}

  static async open(location: VectorTableLocation, model: { id: string; dimensions: number }): Promise<VectorTable> {
    const connection = await connect(location.uri);
    const name = location.prefix + model.id;
    const names = await tableNames(connection);
    if (!location.shared) {
      for (const other of names)
        if (other.startsWith(location.prefix) && other !== name) await connection.dropTable(other);
    }
    const open = async (exists: boolean): Promise<VectorTable> => {
      const { schema } = await toArrow(new Map(), model.dimensions);
      const table = await (exists
        ? connection.openTable(name)
        : connection.createEmptyTable(name, schema, { existOk: true }));
      const vectors = new VectorTable(connection, table, location, model.dimensions);
      await vectors.readKeys();
      return vectors;
    };
    try {
      return await open(names.includes(name));
    } catch (error) {
      if (location.shared) throw error;
      // A damaged table is filled again from the cache.
      await connection.dropTable(name);
      return open(false);
    }
  }

  static async dropAll(location: VectorTableLocation): Promise<void> {
    const connection = await connect(location.uri);
    for (const name of await tableNames(connection))
      if (name.startsWith(location.prefix)) await connection.dropTable(name);
    connection.close();
  }

  /** Takes in what other windows or people wrote. */
  async refresh(): Promise<void> {
    const before = await this.table.version();
    await this.table.checkoutLatest();
    if ((await this.table.version()) !== before) await this.readKeys();
  }

  async add(vectors: Map<string, Float32Array>): Promise<void> {
    if (!vectors.size) return;
    await this.table.add(await toArrow(vectors, this.dimensions));
    for (const key of vectors.keys()) this.keys.add(key);
    this.version++;
  }

  async remove(keys: string[]): Promise<void> {
    for (let start = 0; start < keys.length; start += 2000) {
      await this.table.delete(oneOf("key", keys.slice(start, start + 2000)));
    }
    for (const key of keys) this.keys.delete(key);
    this.version++;
  }

  /** Compacts, and builds the vector index once the size calls for it. */
  async maintain(): Promise<void> {
    // First, since compacting writes an index anew and leaves the old copies on disk.
    await compact(this.table, this.location.shared);
    if (this.keys.size >= rowsBeforeIndex) {
      const [index] = await this.table.listIndices();
      const stats = index && (await this.table.indexStats(index.name));
      if (!stats || stats.numUnindexedRows > stats.numIndexedRows / 2) {
        const { Index } = await loadLance();
        const numPartitions = Math.round(Math.sqrt(this.keys.size));
        const config = Index.ivfFlat({ distanceType, numPartitions, sampleRate: 32, maxIterations: 10 });
        await this.table.createIndex("vector", { config, replace: true });
      }
    }
  }

  async hasIndex(): Promise<boolean> {
    return (await this.table.listIndices()).length > 0;
  }

  /** The nearest vectors, best first. With `among` or `exact`, the approximate index is passed by. */
  async nearest(
    vector: Float32Array,
    limit: number,
    options: { among?: string[]; exact?: boolean } = {},
  ): Promise<Neighbour[]> {
    if (!this.keys.size || options.among?.length === 0) return [];
    const search = async (): Promise<Neighbour[]> => {
      let query = this.table.vectorSearch(vector).distanceType(distanceType).select(["key", "_distance"]).limit(limit);
      if (options.among) query = query.where(oneOf("key", options.among));
      query = options.among || options.exact ? query.bypassVectorIndex() : query.nprobes(probedPartitions);
      const rows = await query.toArrow();
      const distances = rows.getChild("_distance")?.toArray() as Float32Array;
      const keys = [...(rows.getChild("key") ?? [])] as string[];
      return keys.map((key, row) => ({ key, similarity: 1 - distances[row]! / 2 }));
    };
    // Another window may have compacted away the version that this one was reading.
    return search().catch(() => this.refresh().then(search));
  }

  close(): void {
    this.table.close();
    this.connection.close();
  }

  private async readKeys(): Promise<void> {
    const rows = await this.table.query().select(["key"]).toArrow();
    this.keys = new Set([...(rows.getChild("key") ?? [])] as string[]);
    this.version++;
  }
}

/** Builds the columns directly: LanceDB's conversion from objects is some fifty times slower. */
async function toArrow(vectors: Map<string, Float32Array>, dimensions: number): Promise<import("apache-arrow").Table> {
  const arrow = await import("apache-arrow");
  const values = new Float32Array(vectors.size * dimensions);
  [...vectors.values()].forEach((vector, row) => values.set(vector, row * dimensions));
  const type = new arrow.FixedSizeList(dimensions, new arrow.Field("item", new arrow.Float32(), true));
  const child = arrow.makeData({ type: new arrow.Float32(), data: values });
  return new arrow.Table({
    key: arrow.vectorFromArray([...vectors.keys()], new arrow.Utf8()),
    vector: arrow.makeVector(arrow.makeData({ type, length: vectors.size, child })),
  });
}
