import type { Connection, Table } from "@lancedb/lancedb";
import { ToolError } from "../../../base/errors";
import { compact, connect, oneOf, tableNames } from "../store/lance";
import {
  collectionFormat,
  type CollectionHeader,
  type DocumentStore,
  type Metadata,
  type StoredDocument,
} from "./documents";

const prefix = "documents_";
/** No document has an empty id, so that row describes the collection. */
const aboutId = "";

type Row = Record<"id" | "text" | "metadata", string>;

function toRow({ id, text, metadata }: StoredDocument): Row {
  return { id, text, metadata: JSON.stringify(metadata) };
}

/** Collections at a LanceDB URI that a team shares. Each reader searches a local copy, which follows the table. */
export class SharedStore {
  private constructor(private readonly connection: Connection) {}

  static async open(uri: string): Promise<SharedStore> {
    return new SharedStore(await connect(uri));
  }

  async names(): Promise<string[]> {
    return (await tableNames(this.connection)).flatMap((name) =>
      name.startsWith(prefix) ? name.slice(prefix.length) : [],
    );
  }

  async create(name: string, about: CollectionHeader): Promise<void> {
    const row = toRow({ id: aboutId, text: "", metadata: { format: collectionFormat, about } });
    (await this.connection.createTable(prefix + name, [row])).close();
  }

  drop(name: string): Promise<void> {
    return this.connection.dropTable(prefix + name);
  }

  pull(name: string, copy: DocumentStore): Promise<void> {
    return this.withTable(name, (table) => pull(table, copy));
  }

  /** Changes the table first, so that nothing is ever only in a copy. */
  write(name: string, copy: DocumentStore, change: { put?: StoredDocument[]; remove?: string[] }): Promise<void> {
    return this.withTable(name, async (table) => {
      if (change.remove?.length) await table.delete(oneOf("id", change.remove));
      if (change.put?.length) {
        await table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(change.put.map(toRow));
      }
      const version = await table.version();
      const nobodyElseWrote = copy.mirrored === stateOf(copy.about!, version - 1);
      if (nobodyElseWrote) copy.write({ ...change, mirrored: stateOf(copy.about!, version) });
      await compact(table, true);
      await pull(table, copy);
    });
  }

  close(): void {
    this.connection.close();
  }

  private async withTable(name: string, work: (table: Table) => Promise<void>): Promise<void> {
    const table = await this.connection.openTable(prefix + name);
    try {
      await work(table);
    } finally {
      table.close();
    }
  }
}

function stateOf(about: CollectionHeader, version: number): string {
  return `${about.createdAt} ${version}`;
}

async function pull(table: Table, copy: DocumentStore): Promise<void> {
  const [first] = (await table
    .query()
    .where(oneOf("id", [aboutId]))
    .toArray()) as Row[];
  const { format, about } = JSON.parse(first?.metadata ?? "{}") as { format?: number; about?: CollectionHeader };
  if (!about || format !== collectionFormat) {
    throw new ToolError(`The table ${table.name} is not a collection that this CodeBuddy can read. Update CodeBuddy.`);
  }
  const mirrored = stateOf(about, await table.version());
  if (copy.mirrored === mirrored) return;
  const rows = ((await table.query().toArray()) as Row[]).filter(({ id }) => id !== aboutId);
  const put = rows.map(({ id, text, metadata }) => ({ id, text, metadata: JSON.parse(metadata) as Metadata }));
  copy.write({ about, put, mirrored });
}
