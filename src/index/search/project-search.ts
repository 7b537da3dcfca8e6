import os from "node:os";
import path from "node:path";
import type { DerivedEdge, IndexedProject } from "../graph/extension";
import { ProjectChunks } from "./chunks/project-chunks";
import { rerankSymbols, searchCode, type SymbolMatch } from "./code-search";
import { LikeliestFirst } from "./embedding/likeliest-first";
import { modelsOf, type ModelSource } from "./embedding/source";
import { ProjectSignals } from "./history/project-signals";
import type { SearchRequest, SearchResult } from "./request";
import { CodeGraph } from "./retrieval/code-graph";
import type { Corpus } from "./retrieval/corpus";
import { lancedbUri } from "./settings";
import { stageNames } from "./stage-names";
import { VectorIndex } from "./store/vector-index";
import { tablePrefix, type VectorTableLocation } from "./store/vector-table";

const openSearch = (project: IndexedProject): ProjectSearch => new ProjectSearch(project, modelsOf(project));

/** The project's one set of search stores, whichever extension asks for it first. */
export function searchOf(project: IndexedProject): ProjectSearch {
  return project.part(openSearch);
}

/** A project's chunks, vectors and history. */
export class ProjectSearch {
  readonly chunks: ProjectChunks;
  readonly signals: ProjectSignals;
  readonly vectors: VectorIndex;
  readonly embeddingOrder: LikeliestFirst;
  readonly corpus: Corpus;

  constructor(
    private readonly project: IndexedProject,
    readonly models: ModelSource,
  ) {
    this.chunks = new ProjectChunks(project);
    this.signals = new ProjectSignals(project, this.chunks);
    const graph = new CodeGraph(project, this.chunks.store);
    this.embeddingOrder = new LikeliestFirst(this.chunks, graph, this.signals);
    this.vectors = new VectorIndex(this.chunks.store, models, () => this.vectorLocation(), this.embeddingOrder);
    this.corpus = {
      chunks: this.chunks.store,
      vectors: this.vectors,
      isProse: false,
      fetchModel: (signal) => project.settled(stageNames.model, signal),
      fillVectors: async (signal) => {
        await project.settled(stageNames.embeddings, signal);
        // The stage rests while files and settings do, and cannot know that an endpoint's model was replaced.
        if (project.embeds) await this.vectors.fill.finish(signal);
      },
      graph,
      churnOf: (chunk) => this.signals.churnOf(chunk),
    };
  }

  async search(request: SearchRequest, signal: AbortSignal): Promise<SearchResult> {
    const result = await searchCode(this.corpus, this.signals, request, signal);
    const { coverage } = result;
    const isPending = coverage ? coverage.embedded < coverage.total : this.models.downloading !== undefined;
    return isPending ? { ...result, vectorsPending: true } : result;
  }

  rerankSymbols(
    args: { symbols: SymbolMatch[]; rerank: string },
    signal: AbortSignal,
  ): Promise<{ order: number[]; notes: string[] }> {
    return rerankSymbols(this.corpus, this.signals, args, signal);
  }

  async deriveCoChanges(signal: AbortSignal): Promise<void> {
    await this.signals.history.commits.finish(signal);
    const rows = this.project.db.prepare("SELECT path, node_id FROM files").all();
    const nodes = new Map(rows.map((row) => [String(row.path), Number(row.node_id)]));
    const edges = [...this.signals.history.coChanges().values()].flat().flatMap((pair): DerivedEdge[] => {
      const [source, target] = [nodes.get(pair.file), nodes.get(pair.partner)];
      if (!source || !target || pair.file > pair.partner) return [];
      const properties = { co_changes: pair.support, coupling_score: pair.couplingScore };
      return [
        { type: "FILE_CHANGES_WITH", source, target, tier: "inferred", confidence: pair.couplingScore, properties },
      ];
    });
    await this.project.replaceDerived(stageNames.history, [], edges);
  }

  /** Lines for `index_status`. It starts no download and no embedding. */
  async status(): Promise<{ chunks: number; embeddings: string; history: string }> {
    const { history } = this.signals;
    await this.signals.prepare({ commits: false }, AbortSignal.timeout(60_000));
    const commits = history.snapshot ? `${history.snapshot.commits.length} commits read.` : "";
    return {
      chunks: this.chunks.store.size,
      embeddings: await this.vectors.describe(),
      history: [commits, ...history.notes()].join(" ").trim(),
    };
  }

  async close(): Promise<void> {
    await this.vectors.close();
    await this.signals.history.close();
    await this.chunks.close();
  }

  private vectorLocation(): VectorTableLocation {
    const uri = this.project.setting(lancedbUri).trim();
    const { root, indexFolder } = this.project;
    // A working tree belongs to one machine, so its table is never shared, wherever it is kept.
    return uri
      ? { uri, prefix: tablePrefix("code", `${os.hostname()}:${root}`), shared: false }
      : { uri: path.join(indexFolder, "search", "vectors"), prefix: "code_", shared: false };
  }
}
