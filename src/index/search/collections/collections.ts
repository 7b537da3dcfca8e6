import path from "node:path";
import { messageOf, ToolError } from "../../../base/errors";
import { sha256 } from "../../../base/hash";
import type { IndexedProject, OperationContext } from "../../graph/extension";
import { modelsOf, type ModelSource } from "../embedding/source";
import { withTimeout } from "../shared-job";
import type { SearchRequest, SearchResult } from "../request";
import { lancedbUri } from "../settings";
import type { CollectionHeader, Metadata, StoredDocument } from "./documents";
import { CollectionCatalog } from "./catalog";
import { applySchema, compileSchema, type Violation } from "./metadata-schema";

export interface CollectionInfo extends CollectionHeader {
  documents: number;
  location: string;
  metadataKeys: string[];
  embeddings: string;
  notes: string[];
}

export type AddResult =
  | { kind: "added"; ids: string[]; replaced: number; documents: number; notes: string[] }
  | { kind: "rejected"; violations: Violation[] };

type ListEntry = { name: string; documents: number; typed: boolean } | { name: string; problem: string };

/** How long adding documents waits for their vectors. A search makes those that are still missing. */
const embeddingTimeoutMs = 30_000;

/** The operations on collections of documents that a user added. */
export class Collections {
  private readonly catalog: CollectionCatalog;
  private readonly models: ModelSource;

  constructor(project: IndexedProject) {
    this.models = modelsOf(project);
    const uri = (): string => project.setting(lancedbUri).trim();
    this.catalog = new CollectionCatalog(path.join(project.dataHome, "collections"), uri, this.models);
  }

  async create({ name, schema }: { name: string; schema?: Metadata }): Promise<CollectionHeader> {
    if (!/^[a-z\d][\w-]{0,62}$/i.test(name)) {
      throw new ToolError(
        "A collection's name has 1 to 63 letters, digits, - and _, and starts with a letter or digit.",
      );
    }
    if (schema) compileSchema(schema);
    const about = { name, createdAt: new Date().toISOString(), ...(schema && { schema }) };
    await this.catalog.create(about);
    return about;
  }

  async list(): Promise<{ collections: ListEntry[]; notes: string[] }> {
    const { names, notes } = await this.catalog.names();
    const collections: ListEntry[] = [];
    for (const name of names) {
      try {
        const { about, size } = (await this.catalog.open(name)).collection.documents;
        collections.push({ name: about?.name ?? name, documents: size, typed: !!about?.schema });
      } catch (error) {
        collections.push({ name, problem: messageOf(error) });
      }
    }
    return { collections, notes };
  }

  async info({ name }: { name: string }, signal: AbortSignal): Promise<CollectionInfo> {
    const { collection, location, notes } = await this.catalog.open(name);
    await collection.update.finish(signal);
    const { documents, corpus } = collection;
    return {
      ...(documents.about ?? { name, createdAt: "" }),
      documents: documents.size,
      location,
      metadataKeys: documents.metadataKeys(),
      embeddings: await corpus.vectors.describe(),
      notes,
    };
  }

  async add(
    { name, documents }: { name: string; documents: { id?: string; text: string; metadata?: Metadata }[] },
    { signal, progress }: OperationContext,
  ): Promise<AddResult> {
    const { collection, write } = await this.catalog.open(name);
    const put = documents.map(({ id, text, metadata = {} }): StoredDocument => {
      return { id: (id ?? sha256(text).slice(0, 12)).toWellFormed(), text: text.toWellFormed(), metadata };
    });
    const schema = collection.documents.about?.schema;
    const violations = [...repeatedIds(put), ...(schema ? applySchema(schema, put) : [])];
    if (violations.length) return { kind: "rejected", violations };
    const replaced = put.filter(({ id }) => collection.documents.has(id)).length;
    await write({ put });
    const notes: string[] = [];
    try {
      await collection.update.finish(signal);
      const { fill } = collection.corpus.vectors;
      const isDone = await withTimeout(embeddingTimeoutMs, signal, async (limited) => {
        await fill.finish(limited, (done, total) => progress(`Embedding ${done} of ${total} passages`));
        return true;
      });
      if (!isDone) notes.push("Their vectors are still being made.");
    } catch (error) {
      notes.push(`They are stored, and for now found by their words only. ${messageOf(error)}`);
    }
    return { kind: "added", ids: put.map(({ id }) => id), replaced, documents: collection.documents.size, notes };
  }

  async remove(
    { name, ids }: { name: string; ids: string[] },
    signal: AbortSignal,
  ): Promise<{ deleted: string[]; absent: string[] }> {
    const { collection, write } = await this.catalog.open(name);
    const { deleted = [], absent = [] } = Object.groupBy(new Set(ids), (id) =>
      collection.documents.has(id) ? "deleted" : "absent",
    );
    if (deleted.length) await write({ remove: deleted });
    await collection.update.finish(signal);
    return { deleted, absent };
  }

  async drop({ name }: { name: string }): Promise<{ documents: number }> {
    const { collection, drop } = await this.catalog.open(name);
    const documents = collection.documents.size;
    await drop();
    return { documents };
  }

  async search(
    { name, request }: { name: string; request: SearchRequest },
    signal: AbortSignal,
  ): Promise<SearchResult> {
    const { collection, notes } = await this.catalog.open(name);
    const result = await collection.search(request, signal);
    return { ...result, notes: [...notes, ...result.notes] };
  }

  close(): Promise<void> {
    return this.catalog.close();
  }
}

function repeatedIds(documents: StoredDocument[]): Violation[] {
  const seen = new Set<string>();
  return documents.flatMap(({ id }, documentIndex) => {
    if (!seen.has(id)) return (seen.add(id), []);
    return { documentIndex, documentId: id, field: "id", expected: "an id not used in this batch", received: id };
  });
}
