import type { Chunk, Extent } from "../chunks/chunk";
import type { ProjectChunks } from "../chunks/project-chunks";
import type { ProjectSignals } from "../history/project-signals";
import type { CodeGraph } from "../retrieval/code-graph";
import type { EmbeddingOrder } from "../store/vector-index";

const millisecondsPerDay = 86_400_000;
/** A definition that is not a function and has more pieces than this is a table of data. */
const maxPartsOfCode = 3;

/** Embeds first the code that is likeliest to be asked for: open, lately changed or much used. */
export class LikeliestFirst implements EmbeddingOrder {
  version = 0;
  private openFiles = new Set<string>();

  constructor(
    private readonly chunks: ProjectChunks,
    private readonly graph: CodeGraph,
    private readonly signals: ProjectSignals,
  ) {}

  setOpenFiles(paths: string[]): void {
    this.openFiles = new Set(paths);
    this.version++;
  }

  sort(keys: string[], extent: Extent): string[] {
    const priorityOf = this.prioritiser();
    const priorities = new Map(keys.map((key) => [key, -Infinity]));
    for (const chunk of this.chunks.store.withKeys(extent, keys)) {
      const key = chunk.keys[extent];
      priorities.set(key, Math.max(priorities.get(key)!, priorityOf(chunk)));
    }
    return keys.toSorted((a, b) => priorities.get(b)! - priorities.get(a)! || 0);
  }

  private prioritiser(): (chunk: Chunk) => number {
    const files = this.chunks.files();
    const uses = this.graph.allUses();
    // A checkout gives all files one time, so only those that were written well after most others count as edited.
    const checkedOut = Float64Array.from(files.values(), ({ mtime }) => mtime).sort()[files.size >> 1]! + 600_000;
    return (chunk) => {
      const { source, symbolId, type, parts, part, isTest } = chunk;
      if (this.openFiles.has(source.path)) return 100;
      const mtime = files.get(source.path)?.mtime ?? 0;
      const edited = mtime > checkedOut ? (Date.now() - mtime) / millisecondsPerDay : Infinity;
      const days = Math.min(edited, this.signals.ofFile(chunk)?.ageDays ?? Infinity);
      const isTable = type !== "function" && type !== "section" && parts > maxPartsOfCode;
      const rank = source.isGenerated || isTable ? -3 : isTest ? -2 : part || type === "block" ? -1 : 0;
      return (
        20 * rank + 6 * Math.exp(-Math.max(0, days) / 30) + Math.log1p(uses.get(`${source.path} ${symbolId}`) ?? 0)
      );
    };
  }
}
