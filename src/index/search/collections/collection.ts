import path from "node:path";
import { ToolError } from "../../../base/errors";
import { pacer } from "../../../base/pacer";
import type { Chunk, ChunkContent, ChunkSource } from "../chunks/chunk";
import { chunkDocument } from "../chunks/chunker";
import type { ModelSource } from "../embedding/source";
import { allOf, conditionTests, unknownKey } from "../filters";
import { SharedJob } from "../shared-job";
import { parseRanking } from "../ranking/presets";
import { filterArgs, type Filters, type SearchRequest, type SearchResult } from "../request";
import { candidatesFor, hitOf, pageOfMatches } from "../retrieval/hits";
import type { Corpus } from "../retrieval/corpus";
import { retrieve } from "../retrieval/retriever";
import { ChunkStore } from "../store/chunk-store";
import { VectorIndex } from "../store/vector-index";
import type { VectorTableLocation } from "../store/vector-table";
import type { DocumentStore, Metadata } from "./documents";

/** The search side of a collection: passages and vectors, all derived from its documents. */
export class Collection {
  readonly corpus: Corpus;
  private revision?: string;

  readonly update = new SharedJob(
    () => this.revision === this.documents.revision,
    (signal) => this.cutPassages(signal),
  );

  constructor(
    readonly documents: DocumentStore,
    derivedFolder: string,
    readonly location: VectorTableLocation,
    models: ModelSource,
  ) {
    const chunks = new ChunkStore(path.join(derivedFolder, "passages.sqlite"));
    const vectors = new VectorIndex(chunks, models, () => location);
    this.corpus = {
      chunks,
      vectors,
      isProse: true,
      fetchModel: (signal) => models.model(signal),
      fillVectors: (signal) => vectors.fill.finish(signal),
    };
  }

  async search(request: SearchRequest, signal: AbortSignal): Promise<SearchResult> {
    const { subject } = request;
    const forCode = Object.keys(filterArgs).filter(
      (name) => name !== "filter" && request[name as keyof Filters] !== undefined,
    );
    if (parseRanking(request.rerank).name !== "relevance") forCode.push("rerank");
    if (forCode.length || subject.kind === "everything") {
      throw new ToolError(
        `${forCode.join(", ") || "This"} is for a project's code. In a collection, use \`filter\` on the metadata.`,
      );
    }
    const accept = allOf(conditionTests(request, (key) => this.field(key)));
    await this.update.finish(signal);
    const wanted = candidatesFor(request, true);
    const found = await retrieve(this.corpus, subject, {
      wanted,
      accept,
      signal,
    });
    const { similarityOf, mode, coverage, notes } = found;
    const { items, ...paging } = await pageOfMatches(found, "source", request, (matches) => matches);
    const results = items.map((match) => ({
      ...hitOf(match, similarityOf?.(match.chunk), request.metaOnly ? undefined : this.corpus.chunks),
      documentId: match.chunk.source.path,
      metadata: this.documents.metadata(match.chunk.source.path),
    }));
    return { results, rerank: "relevance", ...paging, mode, coverage, notes };
  }

  async close(): Promise<void> {
    await Promise.all([this.update.close(), this.corpus.vectors.close()]);
    this.corpus.chunks.close();
    this.documents.close();
  }

  /** `id`, or a path into the metadata, with or without `metadata.` before it. */
  private field(key: string): (chunk: Chunk) => unknown {
    const known = [...Object.keys(this.documents.about?.schema?.properties ?? {}), ...this.documents.metadataKeys()];
    if (key === "id" && !known.includes(key)) return ({ source }) => source.path;
    const steps = known.includes(key) ? [key] : key.replace(/^metadata\./, "").split(".");
    if (!known.includes(steps[0]!)) {
      const keys = [...new Set(["id", ...known])];
      throw unknownKey(key, keys, `This collection has ${keys.join(", ")}.`);
    }
    return ({ source }) =>
      steps.reduce<unknown>(
        (value, step) => (value as Metadata | undefined)?.[step],
        this.documents.metadata(source.path),
      );
  }

  private async cutPassages(signal: AbortSignal): Promise<void> {
    const { revision } = this.documents;
    const { chunks } = this.corpus;
    const [wanted, stored] = [this.documents.hashes(), chunks.hashes()];
    chunks.replace(
      [],
      [...stored.keys()].filter((id) => !wanted.has(id)),
    );
    const changed = [...wanted].filter(([id, hash]) => stored.get(id) !== hash);
    const pace = pacer(signal);
    while (changed.length) {
      chunks.replace(changed.splice(0, 50).map(([id, hash]) => this.passagesOf(id, hash)));
      await pace();
    }
    this.revision = revision;
  }

  private passagesOf(id: string, hash: string): { source: ChunkSource; contents: ChunkContent[] } {
    const contents = chunkDocument(this.documents.text(id));
    const lines = contents.at(-1)?.endLine ?? 0;
    return {
      source: {
        path: id,
        hash,
        language: "",
        lines,
        isTest: false,
        isDocumentation: true,
        isGenerated: false,
        isExample: false,
        imports: 0,
      },
      contents,
    };
  }
}
