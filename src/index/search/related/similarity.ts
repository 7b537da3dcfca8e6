import { linesOf } from "../../../base/lines";
import { pacer } from "../../../base/pacer";
import type { DerivedEdge, IndexedProject } from "../../graph/extension";
import { rounded } from "../history/signals";
import type { Progress } from "../shared-job";
import { stageNames } from "../stage-names";
import { fingerprintOf } from "./fingerprint";
import { findPairs, strongest, type Pair, type FingerprintedFunction } from "./pairs";

interface ParsedFile {
  id: number;
  path: string;
  hash: string;
  language: string;
  isTest: number;
  lastFunction: number | null;
}

/** Derives SIMILAR_TO and SEMANTICALLY_RELATED. After its first run, only the functions of changed files are compared. */
export class SimilarityEdges {
  private files = new Map<string, FingerprintedFunction[]>();
  private pairs: Pair[] = [];

  constructor(private readonly project: IndexedProject) {}

  async derive(signal: AbortSignal, progress: Progress): Promise<void> {
    const pace = pacer(signal);
    const sql = `SELECT id, path, hash, language, is_test AS isTest,
      (SELECT max(id) FROM nodes WHERE file_id = files.id AND label IN ('Function', 'Method')) AS lastFunction
      FROM files WHERE skipped IS NULL ORDER BY path`;
    const rows = this.project.db.prepare(sql).all() as unknown as ParsedFile[];
    const files = new Map<string, FingerprintedFunction[]>();
    const fresh = new Set<FingerprintedFunction>();
    for (const [done, file] of rows.entries()) {
      // A file that changed and changed back has its old hash, but may have new nodes.
      const key = `${file.id} ${file.hash} ${file.lastFunction}`;
      const fingerprints = this.files.get(key) ?? this.fingerprintsOf(file);
      files.set(key, fingerprints);
      if (this.files.has(key)) continue;
      for (const fingerprint of fingerprints) fresh.add(fingerprint);
      progress(done, rows.length);
      await pace();
    }
    const living = new Set([...files.values()].flat());
    const kept = this.pairs.filter(({ a, b }) => living.has(a) && living.has(b));
    this.pairs = [...kept, ...(fresh.size ? await findPairs([...living], fresh, pace) : [])];
    this.files = files;
    await this.project.replaceDerived(stageNames.similarity, [], strongest(this.pairs).map(edgeOf));
  }

  private fingerprintsOf(file: ParsedFile): FingerprintedFunction[] {
    const sql = `SELECT id AS nodeId, start_line AS startLine, end_line AS endLine, is_test AS isTest FROM nodes
      WHERE file_id = ? AND label IN ('Function', 'Method')`;
    const functions = this.project.db.prepare(sql).all(file.id) as unknown as FingerprintedFunction[];
    const lines = functions.length ? linesOf(this.project.readSource(file.path) ?? "") : [];
    return functions.flatMap(({ nodeId, startLine, endLine, isTest }) => {
      const fingerprint = fingerprintOf(lines.slice(startLine - 1, endLine).join("\n"), file.path);
      const { path, language } = file;
      const place = { nodeId, path, language, startLine, endLine, isTest: Boolean(isTest || file.isTest) };
      return fingerprint ? Object.assign(fingerprint, place) : [];
    });
  }
}

function edgeOf({ type, a, b, score }: Pair): DerivedEdge {
  const confidence = rounded(score);
  return { type, source: a.nodeId, target: b.nodeId, tier: "inferred", confidence, properties: { score: confidence } };
}
