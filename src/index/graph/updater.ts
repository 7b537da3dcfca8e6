import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../../base/errors";
import { isDamage, type Database } from "../../base/sqlite";
import { familiesConfiguredBy, languageOf, manifestOf } from "../../languages";
import type { FileFacts, ResolvedFile, Resolver } from "../../languages/shared/facts";
import { createResolver } from "../../languages/shared/resolve";
import { skipFile, withWords, type ParsedFile, type ParseJob } from "./parsing/parse-file";
import { ParserCrash, ParserTimeout, type Parsers } from "./parsing/parser-pool";
import { loadScip, scipStamp, type ScipFacts } from "./parsing/scip-file";
import { mayHoldCode } from "./parsing/unparsed-files";
import { indexes } from "./schema.sql";
import { writeMeta } from "./store/database";
import { FactsStore } from "./store/facts-store";
import type { FileRecord, FileRecords } from "./store/files";
import { GraphWriter } from "./store/graph-writer";
import { storedFiles } from "./store/project-files";

export interface UpdatePlan {
  changed: string[];
  removed: string[];
  /** Resolve every file again, changed or not. */
  resolveAll: boolean;
  maxBytes: number;
  encoding?: string;
  /** When not empty, other source files are not parsed. */
  extensions: string[];
  signal: AbortSignal;
  progress(step: "parsing" | "resolving", done: number, total: number): void;
}

export interface UpdateCounts {
  parsed: number;
  removed: number;
  resolved: number;
}

type FileChange = Parameters<Resolver["update"]>[0][number];

/** Parsed files that may wait to be stored. It bounds memory, and keeps every worker busy past one slow file. */
const parseAhead = 256;
const turnMs = 20;
/** Trying such a file again holds up an answer for the whole time limit, so it is seldom done. */
const timeoutRetryMs = 3_600_000;

/**
 * Brings the graph up to date with changed files, inside the caller's transaction. What it remembers holds only while
 * no other process writes and no transaction fails; after either, the caller makes a new one.
 */
export class Updater {
  private readonly store: FactsStore;
  private knownScip: { stamp: string; withFacts?: ScipFacts } | undefined;
  private resolver: Resolver | undefined;

  constructor(
    private readonly root: string,
    private readonly db: Database,
    readonly files: FileRecords,
    private readonly parsers: Parsers,
  ) {
    this.store = new FactsStore(db);
  }

  async apply(plan: UpdatePlan): Promise<UpdateCounts> {
    const fromNothing = this.files.size === 0;
    // When most files changed, comparing each with what it was costs more than resolving them all.
    const everything = fromNothing || plan.resolveAll || plan.changed.length > Math.max(200, this.files.size / 2);
    const writer = new GraphWriter(this.db, this.files, this.store);
    const changes: FileChange[] = [];
    const saved = new Set<number>();
    const record = (file: string, parsed: ParsedFile | undefined): void => {
      const known = this.files.get(file);
      if (!everything && (known || parsed))
        changes.push({ path: file, existed: !!known, before: known && this.store.facts(known.id) });
      if (parsed)
        saved.add(writer.saveFile(parsed, parsed.json ? (JSON.parse(parsed.json) as FileFacts) : undefined).id);
      else if (known) writer.removeFile(known);
    };
    for (const file of plan.removed) record(file, undefined);
    const parsed = await this.parseAll(plan, record);
    this.parsers.shrink();
    writer.nameProject(path.basename(this.root));

    if (everything) this.resolver = undefined;
    const resolver = (this.resolver ??= await createResolver(storedFiles(this.root, this.files, this.store)));
    const affected = everything ? undefined : this.store.dependentsOf(await resolver.update(changes));
    const wanted = affected && new Set([...saved, ...writer.orphaned, ...affected]);
    const toResolve = [...this.files.values()].filter(({ id, skipped }) => !skipped && (wanted?.has(id) ?? true));
    let turnEnd = 0;
    for (const [done, file] of toResolve.entries()) {
      if (performance.now() > turnEnd) {
        plan.progress("resolving", done, toResolve.length);
        if (done) await nextTurn(undefined, { signal: plan.signal });
        turnEnd = performance.now() + turnMs;
      }
      writer.saveResolution(file, this.resolve(resolver, file, saved.has(file.id)), !saved.has(file.id));
    }
    writer.finish();
    if (fromNothing) this.db.exec(indexes);
    return { parsed, removed: plan.removed.length, resolved: toResolve.length };
  }

  /** Parses and resolves these files and stores nothing, so that the first real update finds its code and data loaded. */
  async rehearse(files: string[], plan: Pick<UpdatePlan, "maxBytes" | "extensions">): Promise<void> {
    this.resolver ??= await createResolver(storedFiles(this.root, this.files, this.store));
    this.store.dependentsOf([""]);
    for (const file of files) {
      await this.parse(this.jobFor(file, plan));
      this.resolver.resolve(file);
    }
  }

  /** Stores files in the order of their paths, whichever worker is first, so that a build is the same every time. */
  private async parseAll(plan: UpdatePlan, record: (file: string, parsed?: ParsedFile) => void): Promise<number> {
    const jobs = plan.changed.toSorted().map((file) => this.jobFor(file, plan));
    const toRead = jobs.filter(({ kind }) => kind !== "unsupported" && kind !== "filtered");
    this.parsers.expect(toRead.length);
    const started = new Map(toRead.slice(0, parseAhead).map((job) => [job, this.parse(job)]));
    for (const job of jobs) {
      if (job.kind === "unsupported" || job.kind === "filtered") record(job.path, skipFile(job, job.kind));
    }
    let parsed = 0;
    for (const [done, job] of toRead.entries()) {
      plan.signal.throwIfAborted();
      plan.progress("parsing", done, toRead.length);
      const ahead = toRead[done + parseAhead];
      if (ahead) started.set(ahead, this.parse(ahead));
      const read = await started.get(job);
      const file = read && job.kind === "text" ? ((await this.scip())?.(read) ?? read) : read;
      started.delete(job);
      record(job.path, file);
      if (file?.json) parsed++;
    }
    return parsed;
  }

  private async scip(): Promise<ScipFacts | undefined> {
    const stamp = scipStamp(this.root);
    if (this.knownScip?.stamp !== stamp) {
      const { withFacts, problem = "" } = await loadScip(this.root);
      this.knownScip = { stamp, withFacts };
      writeMeta(this.db, "scipProblem", problem);
    }
    return this.knownScip.withFacts;
  }

  private jobFor(
    file: string,
    { maxBytes, encoding, extensions }: Pick<UpdatePlan, "maxBytes" | "encoding" | "extensions">,
  ): ParseJob {
    const job = { root: this.root, path: file, maxBytes, encoding };
    if (!languageOf(file)) {
      if (familiesConfiguredBy(file).length || manifestOf(file)?.packageName) return { ...job, kind: "configuration" };
      return { ...job, kind: mayHoldCode(file) ? "text" : "unsupported" };
    }
    const wanted = !extensions.length || extensions.some((extension) => file.toLowerCase().endsWith(extension));
    return { ...job, kind: wanted ? "source" : "filtered" };
  }

  private parse(job: ParseJob): Promise<ParsedFile | undefined> {
    return this.parsers.parse(job).catch((error: unknown) => {
      if (!(error instanceof ParserCrash)) throw error;
      const file = skipFile(job, "failed", error.message);
      return (
        file && withWords(job, { ...file, retryAt: error instanceof ParserTimeout ? Date.now() + timeoutRetryMs : 0 })
      );
    });
  }

  /** A file that the resolver cannot cope with keeps its definitions, and coverage says that its edges are missing. */
  private resolve(resolver: Resolver, file: FileRecord, isNew: boolean): ResolvedFile {
    try {
      const resolved = resolver.resolve(file.path);
      if (!isNew) this.db.run("UPDATE files SET problem = NULL WHERE id = ? AND problem IS NOT NULL", file.id);
      return resolved;
    } catch (error) {
      if (isDamage(error)) throw error;
      this.db.run("UPDATE files SET problem = ? WHERE id = ?", messageOf(error), file.id);
      return { edges: [], externalImports: [], unresolved: [], dependencies: [] };
    }
  }
}
