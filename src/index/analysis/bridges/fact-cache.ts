import path from "node:path";
import { pacer } from "../../../base/pacer";
import { Database, isDamage } from "../../../base/sqlite";
import type { GraphView } from "../graph-view";
import { extractFacts } from "../../../languages/shared/bridges/extract";
import { isDataFile } from "../../../languages/shared/bridges/text";
import { emptyFacts, type BridgeFacts } from "../../../languages/shared/bridges/facts";

/** A cache of another version is filled again. Raise it when extraction changes. */
const formatVersion = 3;
const schema = "CREATE TABLE facts (path TEXT PRIMARY KEY, hash TEXT NOT NULL, facts TEXT NOT NULL)";
const largestDataFile = 500_000;

interface Entry {
  hash: string;
  facts: BridgeFacts;
}

/** What linking needs of the cache. */
export type FactSource = Pick<FactCache, "refresh" | "withNames" | "save">;

/** Each file's bridge facts, in memory and on disk, by the file's hash. Several processes may share the disk's copy. */
export class FactCache {
  private readonly entries = new Map<string, Entry>();
  private readonly unsaved = new Set<string>();
  private readonly file: string;

  constructor(indexFolder: string) {
    this.file = path.join(indexFolder, "analysis", "bridges.db");
  }

  /** Brings every file's facts up to date, and gives them. */
  async refresh(
    view: GraphView,
    signal: AbortSignal,
    progress?: (done: number, total: number) => void,
  ): Promise<Map<string, BridgeFacts>> {
    const data = [...view.files.values()].filter((file) => isDataFile(file.path) && file.size < largestDataFile);
    const files = [...view.codeFiles(), ...data];
    const isStale = ({ path, hash }: { path: string; hash: string }): boolean => this.entries.get(path)?.hash !== hash;
    if (this.entries.size === 0) this.load();
    for (const known of this.entries.keys()) if (!view.files.has(known)) this.set(known, undefined);
    const stale = files.filter(isStale);
    const pace = pacer(signal);
    try {
      for (const [done, file] of stale.entries()) {
        await pace();
        progress?.(done, stale.length);
        const facts = await extractFacts(file.path, view.project.readSource(file.path) ?? "");
        this.set(file.path, { hash: file.hash, facts });
      }
    } finally {
      this.save();
    }
    return new Map(files.map((file) => [file.path, this.entries.get(file.path)?.facts ?? emptyFacts()]));
  }

  /** A file's facts with its names, for which it is parsed now if it held no clue of its own. */
  async withNames(view: GraphView, file: string): Promise<BridgeFacts> {
    const entry = this.entries.get(file);
    if (!entry || entry.facts.parsed) return entry?.facts ?? emptyFacts();
    // Only the names are taken, so that what a file declares never depends on who happens to import it.
    const { bindings, reexports } = await extractFacts(file, view.project.readSource(file) ?? "", true);
    const facts = { ...entry.facts, parsed: true, bindings, reexports };
    this.set(file, { hash: entry.hash, facts });
    return facts;
  }

  save(): void {
    if (this.unsaved.size === 0) return;
    this.using((db) =>
      db.transaction(() => {
        for (const file of this.unsaved) {
          const entry = this.entries.get(file);
          if (entry) db.run("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", file, entry.hash, compact(entry.facts));
          else db.run("DELETE FROM facts WHERE path = ?", file);
        }
      }),
    );
    this.unsaved.clear();
  }

  private set(file: string, entry: Entry | undefined): void {
    if (entry) this.entries.set(file, entry);
    else this.entries.delete(file);
    this.unsaved.add(file);
  }

  private load(): void {
    this.using((db) => {
      for (const row of db.all<{ path: string; hash: string; facts: string }>("SELECT * FROM facts"))
        this.entries.set(row.path, { hash: row.hash, facts: { ...emptyFacts(), ...JSON.parse(row.facts) } });
    });
  }

  /** The disk's copy only saves time: a damaged one is thrown away, and one that cannot be written is done without. */
  private using(work: (db: Database) => void): void {
    let db: Database | undefined;
    try {
      db = Database.derived(this.file, formatVersion, schema, { timeoutMs: 2000 });
      work(db);
    } catch (error) {
      if (isDamage(error) || error instanceof SyntaxError) db?.discard();
    } finally {
      db?.close();
    }
  }
}

function compact(facts: BridgeFacts): string {
  const filled = Object.entries(facts).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return JSON.stringify(Object.fromEntries(filled));
}
