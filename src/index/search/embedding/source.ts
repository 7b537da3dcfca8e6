import { abortable } from "../../../base/async";
import { messageOf, ToolError } from "../../../base/errors";
import { isHubName } from "../../../base/hugging-face";
import type { IndexedProject } from "../../graph/extension";
import type { Setting } from "../../../host/settings";
import type { Progress } from "../shared-job";
import { loadLance } from "../store/lance";
import { chooseEmbedding, type EmbeddingChoice } from "./embedder";
import { EmbeddingModel } from "./model";
import { localModelFiles } from "./model-files";

interface Opening {
  choice: string;
  model: Promise<EmbeddingModel>;
  opened?: EmbeddingModel;
  download?: { bytes: number; total?: number };
  failure?: { error: unknown; at: number };
}

/** After a failure, queries go without vectors for this long before the model is tried again. */
const retryAfterMs = 30_000;

const openModels = (project: IndexedProject): ModelSource =>
  new ModelSource(
    <T>(wanted: Setting<T>): T => project.setting(wanted),
    project.dataHome,
    process.env,
    () => project.inForeground,
  );

/** The one model that a project's code and the collections searched from it share. */
export function modelsOf(project: IndexedProject): ModelSource {
  return project.part(openModels);
}

/** The embedding model that the settings name: opened on first use, and again when they change. */
export class ModelSource {
  private opening?: Opening;
  private readonly retired: Promise<EmbeddingModel>[] = [];
  private readonly stop = new AbortController();
  private onDownload?: Progress;
  private searches: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly setting: <T>(setting: Setting<T>) => T,
    private readonly dataHome: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly inForeground: () => boolean,
  ) {}

  get choice(): EmbeddingChoice {
    return chooseEmbedding(this.setting, this.dataHome, this.env);
  }

  /** The model, if it is open already. */
  get opened(): EmbeddingModel | undefined {
    return this.current()?.opened;
  }

  get failure(): string | undefined {
    const failure = this.current()?.failure;
    return failure && messageOf(failure.error);
  }

  /** How far a download that is under way has come, such as `40%`. */
  get downloading(): string | undefined {
    const opening = this.current();
    if (!opening || opening.opened || opening.failure || !this.needsDownload()) return undefined;
    const { bytes = 0, total } = opening.download ?? {};
    return `${total ? Math.floor((100 * bytes) / total) : 0}%`;
  }

  needsDownload(): boolean {
    const { choice } = this;
    return (
      choice.provider === "local" &&
      !this.opened &&
      isHubName(choice.model) &&
      !localModelFiles(choice.model, choice.modelsFolder)
    );
  }

  /** Opens the model, downloading it if need be. `progress` counts kilobytes. */
  model(signal: AbortSignal, progress?: Progress): Promise<EmbeddingModel> {
    const { choice } = this;
    if (choice.provider === "off") throw new ToolError("Embeddings are off (codebuddy.search.embeddings.provider).");
    if (progress) this.onDownload = progress;
    const current = this.current();
    if (current && (!current.failure || Date.now() - current.failure.at < retryAfterMs)) {
      return abortable(current.model, signal);
    }
    this.retire();
    const onProgress = (bytes: number, total?: number): void => {
      opening.download = { bytes, total };
      this.onDownload?.(bytes >> 10, (total ?? bytes) >> 10);
    };
    // Without the vector library there is no use for a model, so that is tried before a download.
    const model = loadLance().then(() =>
      EmbeddingModel.open(choice, this.dataHome, {
        env: this.env,
        inForeground: this.inForeground(),
        signal: this.stop.signal,
        onProgress,
      }),
    );
    const opening: Opening = (this.opening = { choice: JSON.stringify(choice), model });
    model.then(
      (opened) => (opening.opened = opened),
      (error: unknown) => (opening.failure = { error, at: Date.now() }),
    );
    return abortable(model, signal);
  }

  /** Makes the next use ask the model who it is again, as after an answer that did not fit. */
  invalidate(model: EmbeddingModel): void {
    if (this.opening?.opened === model) this.retire();
  }

  /** Holds background embedding back while `search` runs, since both need the same thread. */
  aheadOfBackground<T>(search: Promise<T>): Promise<T> {
    this.searches = Promise.allSettled([this.searches, search]).then(() => undefined);
    return search;
  }

  readonly yieldToSearches = async (): Promise<void> => void (await this.searches);

  async close(): Promise<void> {
    this.stop.abort();
    this.retire();
    await Promise.allSettled(this.retired.splice(0).map(async (model) => (await model).close()));
  }

  private current(): Opening | undefined {
    return this.opening?.choice === JSON.stringify(this.choice) ? this.opening : undefined;
  }

  /** A search may still be using it, so it is closed only once two more have followed it. */
  private retire(): void {
    if (this.opening && !this.opening.failure) this.retired.push(this.opening.model);
    if (this.retired.length > 2)
      this.retired
        .shift()!
        .then((model) => model.close())
        .catch(() => undefined);
    this.opening = undefined;
  }
}
