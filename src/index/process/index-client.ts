import { messageOf } from "../../base/errors";
import type { Disposable, Event } from "../../base/events";
import type { HealthCheck } from "../../base/health";
import { count } from "../../base/words";
import type { Host } from "../../host/host";
import type { Setting } from "../../host/settings";
import { realPath, relativeInside } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import type { Answer } from "../graph/answer";
import type { SettingValues } from "../graph/project-settings";
import type { Progress } from "../graph/update-scheduler";
import type {
  ArgsOf,
  CallOptions,
  Index,
  IndexProgress,
  IndexTarget,
  KnownProject,
  Operations,
  ResultOf,
  TargetProject,
} from "./contract";
import { RecentAnswers } from "./recent-answers";
import { ProjectRegistry } from "./registry";
import { Supervisor } from "./supervisor";
import { Targets, withoutPrefix, withPrefix } from "./targets";

export function describeProgress({ step, done, total }: Progress): string {
  return total ? `${step} ${done}/${total}` : step;
}

export class IndexClient implements Index {
  readonly registry: ProjectRegistry;
  readonly onProgress: Event<IndexProgress>;
  readonly rootsLackingVectors = new Set<string>();
  private readonly process: Supervisor;
  private readonly targets: Targets;
  private readonly recent: RecentAnswers<ResultOf<"factsAt">>;
  private readonly settingsListener: Disposable;
  private settings: SettingValues;
  private settingsChanged = false;
  private started = false;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    /** The settings that code in the index process may ask for. */
    forwarded: Setting<unknown>[],
  ) {
    this.registry = new ProjectRegistry(host.dataHome);
    this.targets = new Targets(workspace, this.registry, host.dataHome);
    this.process = new Supervisor(host);
    this.onProgress = this.process.onProgress;
    const readSettings = (): SettingValues => ({
      ...Object.fromEntries(forwarded.map((setting) => [setting.key, host.settings.get(setting)])),
      "files.encoding": host.settings.fileEncoding(workspace.root),
    });
    this.settings = readSettings();
    this.settingsListener = host.settings.onDidChange(() => {
      const before = JSON.stringify(this.settings);
      this.settings = readSettings();
      this.settingsChanged ||= JSON.stringify(this.settings) !== before;
    });
    this.process.onCrash(() => this.recover());
    this.recent = new RecentAnswers((path) => workspace.absolute(path));
    const { onTouched, onProgress, onCrash } = this.process;
    for (const onChange of [onTouched, onProgress, onCrash]) onChange(() => this.recent.forget());
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  get lastCrash(): string | undefined {
    return this.process.lastCrash;
  }

  get unavailable(): string | undefined {
    return this.process.unavailable?.message;
  }

  async call<Name extends keyof Operations>(
    name: Name,
    args: ArgsOf<Name>,
    { target, paths = [], signal, onProgress, withoutIndex }: CallOptions,
  ): Promise<Answer<ResultOf<Name>>> {
    const [place] = (await this.places(target, paths)) as [TargetProject];
    const { root, prefix } = place;
    const { settings } = this;
    const indexing = name === "reindex";
    if (indexing) this.process.forgiveCrashes();
    const listener = this.onProgress(({ root: about, progress }) => {
      if (about === root && progress) onProgress?.(describeProgress(progress));
    });
    try {
      const request = {
        kind: "ask" as const,
        root,
        operation: name,
        args: withoutPrefix(args, paths, prefix),
        settings,
        adoptSettings: indexing || (place.inWorkspace && (this.host.editor !== undefined || this.settingsChanged)),
        refresh: target?.refresh ?? !this.autoRefreshIsOff,
        withoutIndex,
        siblings: place.inWorkspace ? this.siblingsOf(root) : [],
        open: indexing ? { own: true, seed: (args as ArgsOf<"reindex">).seedFromWorktree } : undefined,
      };
      const answer = await this.process.request(request, signal, onProgress);
      if ((answer.result as ResultOf<"searchChunks"> | undefined)?.vectorsPending) this.rootsLackingVectors.add(root);
      return { ...answer, result: withPrefix(answer.result, prefix) as ResultOf<Name> };
    } finally {
      void listener.dispose();
    }
  }

  factsAt(word: ArgsOf<"factsAt">, options: CallOptions): Promise<Answer<ResultOf<"factsAt">>> {
    const key = JSON.stringify([word, options.target]);
    return this.recent.get(
      key,
      () => this.call("factsAt", word, { ...options, paths: [word.path] }),
      ({ result }) => !result?.isPartial,
    );
  }

  places(target?: IndexTarget, paths?: string[]): Promise<TargetProject[]> {
    return this.targets.resolve(target, paths);
  }

  /** A folder inside another is already part of that one's graph. */
  private siblingsOf(root: string): { name: string; root: string }[] {
    const isApart = (other: string): boolean =>
      relativeInside(root, other) === undefined && relativeInside(other, root) === undefined;
    return this.workspace.roots.flatMap(({ name, path }) => (isApart(path) ? { name, root: path } : []));
  }

  projects(): Promise<KnownProject[]> {
    return this.targets.known();
  }

  async start(signal: AbortSignal): Promise<void> {
    if (this.autoRefreshIsOff) return;
    this.started = true;
    const failures: unknown[] = [];
    for (const { path: root } of this.workspace.roots) {
      const request = { kind: "follow" as const, root, settings: this.settings, adoptSettings: true };
      await this.process.request(request, signal).catch((error: unknown) => failures.push(error));
    }
    if (failures.length) throw failures[0];
  }

  async clear(root: string, signal: AbortSignal): Promise<boolean> {
    this.process.forgiveCrashes();
    const request = { kind: "clear" as const, root, settings: this.settings, adoptSettings: false };
    return (await this.process.request(request, signal)).result as boolean;
  }

  filesChanged(files: string[]): void {
    this.recent.forget();
    const places = files.flatMap((file) => this.workspace.locate(realPath(file)) ?? []);
    for (const [root, changed] of Map.groupBy(places, (place) => place.root.path)) {
      this.process.filesChanged(
        root,
        changed.map(({ relative }) => relative),
      );
    }
  }

  async checkHealth(): Promise<HealthCheck[]> {
    const graph = await this.checkGraph();
    const options = { signal: AbortSignal.timeout(60_000), target: { refresh: false } };
    const search = await this.call("searchHealth", {}, options).catch((error: unknown) => ({
      result: { name: "Search", status: "broken" as const, detail: messageOf(error) },
    }));
    return [...graph, search.result];
  }

  private async checkGraph(): Promise<HealthCheck[]> {
    const name = "Code index";
    try {
      const { result } = await this.call(
        "status",
        {},
        { signal: AbortSignal.timeout(60_000), target: { refresh: false } },
      );
      if (result.status === "not_indexed") return [{ name, status: "ok", detail: "not built yet; it is on first use" }];
      if (result.failure) return [{ name, status: "broken", detail: result.failure, fix: "Run codebuddy index." }];
      return [{ name, status: "ok", detail: `${count(result.files, "file")}, ${count(result.symbols, "symbol")}` }];
    } catch (error) {
      const fix = "It needs Node 22.16 or later (VS Code 1.101), and a data folder that can be written.";
      return [{ name, status: "broken", detail: messageOf(error), fix }];
    }
  }

  dispose(): Promise<void> {
    void this.settingsListener.dispose();
    return this.process.close();
  }

  private get autoRefreshIsOff(): boolean {
    return /^(1|true)$/i.test(this.host.env.CODEBUDDY_NO_AUTO_REFRESH ?? "");
  }

  /** Where the workspace is being kept fresh, a new process takes over at once rather than at the next query. */
  private recover(): void {
    if (!this.started) return;
    if (this.unavailable) this.host.notify("error", this.unavailable);
    else this.start(new AbortController().signal).catch((error: unknown) => this.host.log("warn", messageOf(error)));
  }
}
