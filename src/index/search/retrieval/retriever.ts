import { messageOf, ToolError } from "../../../base/errors";
import { count } from "../../../base/words";
import { NeedsOwnIndex } from "../../graph/project";
import { readQuery } from "../query/query";
import type { SearchSubject } from "../request";
import { withTimeout } from "../shared-job";
import type { Vectors } from "../store/vector-index";
import { byExamples, exampleChunk } from "./by-examples";
import { byQuery } from "./by-query";
import type { Corpus, RetrievalOptions, Retrieved } from "./corpus";

/** How long a query waits for vectors that are on their way. One that can use nothing else waits longer. */
const timeoutMs = { hybrid: 4000, semantic: 30_000 };
/** A hybrid query does not wait for more vectors than can be made in that time. */
const worthWaitingFor = 500;
const widening = 4;

/** Searches with the vectors that there are, and says what is missing. */
export async function retrieve(
  corpus: Corpus,
  subject: Exclude<SearchSubject, { kind: "everything" }>,
  options: RetrievalOptions,
): Promise<Retrieved> {
  const asked = subject.kind === "query" ? subject.mode : "semantic";
  const example = subject.kind === "examples" ? exampleChunk(corpus, subject.chunkId) : undefined;
  const query = readQuery(subject.kind === "query" ? subject.query : "");
  query.asksForTests ||= options.wantsTests ?? false;
  const search = async (vectors?: Vectors, wanted = options.wanted): Promise<Retrieved> => {
    options.signal.throwIfAborted();
    const { isCut, ...found } = await corpus.vectors.models.aheadOfBackground(
      subject.kind === "query"
        ? byQuery(corpus, query, vectors ? asked : "lexical", vectors, { ...options, wanted })
        : byExamples(corpus, subject, example, vectors, { ...options, wanted }),
    );
    return isCut ? { ...found, wider: () => search(vectors, wanted * widening) } : found;
  };
  if (asked === "lexical") return search();
  try {
    const vectors = await usableVectors(corpus, asked, options.signal);
    const coverage = corpus.vectors.coverage(vectors);
    if (coverage.embedded === coverage.total) return { ...(await search(vectors)), coverage };
    const share = `${Math.floor((100 * coverage.embedded) / coverage.total)}% of ${count(coverage.total, "chunk")}`;
    const rest = asked === "hybrid" || !coverage.embedded ? "found by their words only" : "not searched";
    const note = `Vectors cover ${share} so far; the rest are ${rest}.`;
    return { ...(await search(coverage.embedded ? vectors : undefined)), coverage, notes: [note] };
  } catch (error) {
    options.signal.throwIfAborted();
    if (error instanceof NeedsOwnIndex) throw error;
    corpus.vectors.invalidate();
    return { ...(await search()), notes: [`Lexical search only. ${messageOf(error)}`] };
  }
}

async function usableVectors(corpus: Corpus, mode: keyof typeof timeoutMs, signal: AbortSignal): Promise<Vectors> {
  const { models } = corpus.vectors;
  if (models.needsDownload()) {
    if (mode === "semantic" || !models.downloading) await withTimeout(timeoutMs[mode], signal, corpus.fetchModel);
    if (models.downloading) throw new ToolError(`The embedding model is downloading (${models.downloading}).`);
    if (models.needsDownload()) {
      throw new ToolError(models.failure ?? "The embedding model is not downloaded; `codebuddy index` fetches it.");
    }
  }
  const vectors = await withTimeout(timeoutMs.semantic, signal, (limited) => corpus.vectors.open(limited));
  if (!vectors) throw new ToolError("The embedding model or the vector store did not answer in time.");
  const missing = (): number => {
    const { embedded, total } = corpus.vectors.coverage(vectors);
    return total - embedded;
  };
  if (missing()) await vectors.table.refresh();
  if (missing()) {
    const isWorthIt = mode === "semantic" || missing() <= worthWaitingFor;
    await withTimeout(isWorthIt ? timeoutMs[mode] : 0, signal, corpus.fillVectors);
  }
  return vectors;
}
