import { lazy } from "../../base/async";
import type { IndexedProject, IndexExtension, OperationContext, Stage } from "../graph/extension";
import type { SymbolMatch } from "./code-search";
import type { Collections } from "./collections/collections";
import type { FileRange } from "./history/project-signals";
import type { ProjectSearch } from "./project-search";
import type { SearchRequest } from "./request";
import { stageNames } from "./stage-names";

type ArgsOf<Method extends keyof Collections> = Parameters<Collections[Method]>[0];

/** Search in the index process. This module only names the work; each part is loaded when it is first used. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the client's types are inferred from it
export const searchExtension = (project: IndexedProject) => {
  const search = async (): Promise<ProjectSearch> => (await import("./project-search")).searchOf(project);
  /** With its chunks matching the graph. */
  const current = async (signal: AbortSignal): Promise<ProjectSearch> => {
    const opened = await search();
    if (!opened.chunks.update.isDone) {
      // Git reads the history on another core meanwhile.
      await opened.signals.history.commits.finishWithin(0, signal);
      await project.settled(stageNames.chunks, signal);
      await opened.chunks.update.finish(signal);
    }
    return opened;
  };
  const collections = lazy(async () => {
    const { Collections } = await import("./collections/collections");
    return project.part(() => new Collections(project));
  });

  const collectionOperations = {
    createCollection: async (args: ArgsOf<"create">) => (await collections()).create(args),
    listCollections: async (_args: object) => (await collections()).list(),
    collectionInfo: async (args: ArgsOf<"info">, { signal }: OperationContext) =>
      (await collections()).info(args, signal),
    addDocuments: async (args: ArgsOf<"add">, context: OperationContext) => (await collections()).add(args, context),
    deleteDocuments: async (args: ArgsOf<"remove">, { signal }: OperationContext) =>
      (await collections()).remove(args, signal),
    deleteCollection: async (args: ArgsOf<"drop">) => (await collections()).drop(args),
    searchCollection: async (args: ArgsOf<"search">, { signal }: OperationContext) =>
      (await collections()).search(args, signal),
  };

  return {
    operations: {
      ...collectionOperations,
      searchHealth: async (_args: object, { signal }: OperationContext) => {
        const [{ checkSearch }, { modelsOf }] = await Promise.all([import("./health"), import("./embedding/source")]);
        return checkSearch(modelsOf(project), signal);
      },
      searchChunks: async (request: SearchRequest, { signal }: OperationContext) =>
        (await current(signal)).search(request, signal),
      rerankSymbols: async (args: { symbols: SymbolMatch[]; rerank: string }, { signal }: OperationContext) =>
        (await current(signal)).rerankSymbols(args, signal),
      searchStatus: async (_args: object, { signal }: OperationContext) => (await current(signal)).status(),
      completeVectors: async (_args: object, { signal }: OperationContext) => {
        await project.settled(stageNames.model, signal);
        await project.settled(stageNames.embeddings, signal);
      },
      embedFirst: async ({ paths }: { paths: string[] }) => (await search()).embeddingOrder.setOpenFiles(paths),
      signalMetrics: async (_args: object, { signal }: OperationContext) =>
        (await current(signal)).signals.metrics(signal),
      gitSignals: async (args: { places: FileRange[] }, { signal }: OperationContext) =>
        (await search()).signals.gitSignals(args, signal),
      coChanges: async (args: { paths: string[] }, { signal }: OperationContext) =>
        (await search()).signals.coChanges(args, signal),
    },
    standalone: [...Object.keys(collectionOperations), "searchHealth", "embedFirst"],
    stages: stagesOf(project, search, current),
    status: async () => (await search()).status(),
  } satisfies IndexExtension;
};

function stagesOf(
  project: IndexedProject,
  search: () => Promise<ProjectSearch>,
  current: (signal: AbortSignal) => Promise<ProjectSearch>,
): Stage[] {
  const similarity = lazy(async () => new (await import("./related/similarity")).SimilarityEdges(project));
  return [
    {
      name: stageNames.chunks,
      run: async ({ signal, progress }) => (await search()).chunks.update.finish(signal, progress),
    },
    { name: stageNames.history, run: async ({ signal }) => (await search()).deriveCoChanges(signal) },
    {
      name: stageNames.hunks,
      run: async ({ signal, progress }) => (await search()).signals.history.hunks.finish(signal, progress),
    },
    {
      name: stageNames.similarity,
      filesOnly: true,
      waitsForQuiet: true,
      run: async ({ signal, progress }) => (await similarity()).derive(signal, progress),
    },
    {
      name: stageNames.blame,
      run: async ({ signal, progress }) => {
        // Blame can take minutes, all of them in git, and vectors matter more. Their stages report their own failures.
        const embedding = project.settled(stageNames.model, signal);
        embedding.then(() => project.settled(stageNames.embeddings, signal)).catch(() => undefined);
        await (await search()).signals.history.blame.finish(signal, progress);
      },
    },
    {
      name: stageNames.model,
      embeds: true,
      run: async ({ signal, progress }) => {
        const { models } = await search();
        if (models.needsDownload()) await models.model(signal, progress);
      },
    },
    {
      name: stageNames.embeddings,
      embeds: true,
      run: async ({ signal, progress }) => (await current(signal)).vectors.fill.finish(signal, progress),
    },
  ];
}
