import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { Queue } from "../../../base/async";
import { messageOf, ToolError } from "../../../base/errors";
import { sha256 } from "../../../base/hash";
import { didYouMean, similarNames } from "../../../base/similar";
import type { ModelSource } from "../embedding/source";
import { tablePrefix, VectorTable } from "../store/vector-table";
import { Collection } from "./collection";
import { DocumentStore, type CollectionHeader, type StoredDocument } from "./documents";
import { SharedStore } from "./shared-store";

export interface OpenCollection {
  collection: Collection;
  /** Its file, or the URI at which it is shared. */
  location: string;
  notes: string[];
  write(change: { put?: StoredDocument[]; remove?: string[] }): Promise<void>;
  drop(): Promise<void>;
}

/** The prefix keeps a name such as `aux` from being a device on Windows. */
const fileName = /^collection-(.+)\.sqlite$/;

/** Where collections are kept: the user's own in their data folder, and a team's at the LanceDB URI, if one is set. */
export class CollectionCatalog {
  private readonly opened = new Map<string, { collection: Collection; identity: string }>();
  private readonly opening = new Queue();
  private shared?: { uri: string; store: SharedStore };

  constructor(
    private readonly folder: string,
    private readonly uri: () => string,
    private readonly models: ModelSource,
  ) {}

  /** In lower case, as names are compared. */
  async names(): Promise<{ names: string[]; notes: string[] }> {
    const own = namesIn(this.folder);
    if (!this.uri()) return { names: own, notes: [] };
    try {
      return { names: [...new Set([...own, ...(await (await this.sharedStore()).names())])].sort(), notes: [] };
    } catch (error) {
      const names = [...new Set([...own, ...namesIn(this.copiesFolder())])].sort();
      return { names, notes: [`Shared collections are read from this machine's last copy. ${messageOf(error)}`] };
    }
  }

  async create(about: CollectionHeader): Promise<void> {
    const name = about.name.toLowerCase();
    const exists = new ToolError(`The collection ${about.name} exists already. Add to it, or choose another name.`);
    if (this.uri()) {
      if ((await this.names()).names.includes(name)) throw exists;
      return (await this.sharedStore()).create(name, about);
    }
    const documents = new DocumentStore(fileIn(this.folder, name));
    try {
      if (!documents.create(about)) throw exists;
    } finally {
      documents.close();
    }
  }

  open(given: string): Promise<OpenCollection> {
    return this.opening.run(async () => {
      const name = given.toLowerCase();
      if (namesIn(this.folder).includes(name)) return this.openOwn(name);
      const { names, notes } = await this.names();
      if (names.includes(name)) return this.openShared(name, notes);
      const hint = didYouMean(similarNames(name, names));
      const advice = hint ? {} : { model: "list_collections names those that exist." };
      throw new ToolError([`There is no collection "${given}".${hint}`, ...notes].join(" "), { advice });
    });
  }

  async close(): Promise<void> {
    for (const file of [...this.opened.keys()]) await this.forget(file);
    this.shared?.store.close();
  }

  private async openOwn(name: string): Promise<OpenCollection> {
    const collection = await this.collectionIn(this.folder, name, undefined);
    return {
      collection,
      location: collection.documents.file,
      notes: [],
      write: async (change) => collection.documents.write(change),
      drop: () => this.remove(this.folder, name),
    };
  }

  private async openShared(name: string, notes: string[]): Promise<OpenCollection> {
    const [uri, folder] = [this.uri(), this.copiesFolder()];
    const collection = await this.collectionIn(folder, name, uri);
    if (!notes.length) await (await this.sharedStore()).pull(name, collection.documents);
    return {
      collection,
      location: uri,
      notes,
      write: async (change) => (await this.sharedStore()).write(name, collection.documents, change),
      drop: async () => {
        await (await this.sharedStore()).drop(name);
        await this.remove(folder, name);
        await VectorTable.dropAll(collection.location);
      },
    };
  }

  private async collectionIn(folder: string, name: string, uri: string | undefined): Promise<Collection> {
    const file = fileIn(folder, name);
    // Another window may have deleted it and made it anew, and writes to the old file would go nowhere.
    const known = this.opened.get(file);
    if (known?.identity === identityOf(file)) return known.collection;
    await this.forget(file);
    const derived = derivedFolder(folder, name);
    const location = { uri: uri ?? path.join(derived, "vectors"), prefix: tablePrefix("vectors", name), shared: !!uri };
    const collection = new Collection(new DocumentStore(file), derived, location, this.models);
    this.opened.set(file, { collection, identity: identityOf(file) });
    return collection;
  }

  private async remove(folder: string, name: string): Promise<void> {
    await this.forget(fileIn(folder, name));
    rmSync(fileIn(folder, name), { force: true, maxRetries: 3 });
    rmSync(derivedFolder(folder, name), { recursive: true, force: true, maxRetries: 3 });
  }

  private async forget(file: string): Promise<void> {
    const known = this.opened.get(file);
    this.opened.delete(file);
    await known?.collection.close();
  }

  private copiesFolder(): string {
    return path.join(this.folder, "shared", sha256(this.uri()).slice(0, 12));
  }

  private async sharedStore(): Promise<SharedStore> {
    const uri = this.uri();
    if (this.shared?.uri !== uri) this.shared = { uri, store: await SharedStore.open(uri) };
    return this.shared.store;
  }
}

function fileIn(folder: string, name: string): string {
  return path.join(folder, `collection-${name}.sqlite`);
}

function derivedFolder(folder: string, name: string): string {
  return path.join(folder, "derived", `collection-${name}`);
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).flatMap((file) => fileName.exec(file)?.[1] ?? []) : [];
}

function identityOf(file: string): string {
  return String(statSync(file, { throwIfNoEntry: false, bigint: true })?.ino);
}
