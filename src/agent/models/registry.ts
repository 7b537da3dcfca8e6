import { abortable } from "../../base/async";
import { messageOf } from "../../base/errors";
import { Emitter } from "../../base/events";
import { sha256 } from "../../base/hash";
import type { HealthCheck } from "../../base/health";
import type { Host } from "../../host/host";
import type { EffortChoice, ModelChoice, ModelStatus, ProviderInfo } from "../../protocol/models";
import type { Models } from "../chat";
import type { ChatModel } from "./chat-model";
import { explainFailure } from "./failures";
import { ApiKeys } from "./keys";
import { listModels } from "./listing";
import { chosenLocalModel } from "./local/model-file";
import { LocalServer } from "./local/server";
import { ModelError, type Feature } from "./model-error";
import type { ModelInfo } from "./model-info";
import { findProvider, normalizeBaseUrl, providerNamed, providers, type Provider } from "./providers";
import { baseUrlsSetting, modelSetting, providerSetting, reasoningSetting } from "./settings";
import type { Connection, ModelTarget } from "./target";

const discoveryTimeoutMs = 1000;
/** A turn waits this long for the provider's listing, and then goes by the catalogue alone. */
const lookUpTimeoutMs = 3000;
const listingTimeoutMs = 10_000;

const idOf = ({ provider, baseUrl, apiKey }: Connection): string => sha256(`${provider.id} ${baseUrl} ${apiKey}`);

export interface ModelFlags {
  provider?: string;
  model?: string;
  baseUrl?: string;
  reasoning?: EffortChoice;
}

/** Which model is used, and how it is reached. It loads no provider's SDK. */
export class ModelRegistry implements Models {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.event;
  private flags: Omit<ModelFlags, "provider"> & { provider?: Provider } = {};
  private readonly local: LocalServer;
  private readonly keys: ApiKeys;
  private readonly listings = new Map<string, Promise<Map<string, ModelInfo> | undefined>>();
  private readonly refusedFeatures = new Map<string, Set<Feature>>();
  private readonly refusedKeys = new Set<string>();

  constructor(private readonly host: Host) {
    this.local = new LocalServer(host);
    this.keys = new ApiKeys(host);
  }

  /** The command line's flags, which outrank the settings and are not stored. */
  override({ provider, model, baseUrl, reasoning }: ModelFlags): void {
    const id = provider ?? (baseUrl ? "openai-compatible" : undefined);
    this.flags = { provider: id === undefined ? undefined : providerNamed(id), model, baseUrl, reasoning };
  }

  async status(): Promise<ModelStatus> {
    const offered = providers.filter(({ api }) => api !== "editor" || this.host.editor);
    const [infos, current] = await Promise.all([
      Promise.all(offered.map((provider) => this.describe(provider))),
      this.choice().catch(() => undefined),
    ]);
    const { lookUpModel } = await import("./catalogue");
    const isHosted = current && !providerNamed(current.provider).isLocal;
    const efforts = (isHosted ? lookUpModel(current.provider, current.model).efforts : undefined) ?? [
      "none",
      "low",
      "medium",
      "high",
    ];
    return { current, providers: infos, effort: this.effort, efforts };
  }

  async list(id: string | Provider, timeoutMs = listingTimeoutMs): Promise<string[]> {
    const provider = typeof id === "string" ? providerNamed(id) : id;
    if (provider.id === "local") return [chosenLocalModel(this.host)];
    return [...(await this.listing(await this.connect(provider), timeoutMs)).keys()];
  }

  async select({ provider, model }: ModelChoice): Promise<void> {
    await this.host.settings.set(providerSetting, providerNamed(provider).id);
    await this.host.settings.set(modelSetting, model);
    this.changed.fire();
  }

  async setEffort(effort: EffortChoice): Promise<void> {
    await this.host.settings.set(reasoningSetting, effort);
    this.changed.fire();
  }

  async configure(id: string | Provider, given: { apiKey?: string; baseUrl?: string }): Promise<void> {
    const provider = typeof id === "string" ? providerNamed(id) : id;
    const { settings } = this.host;
    const before = await this.migratedAddress(provider);
    const baseUrl =
      given.baseUrl === undefined ? before : this.normalized(provider, given.baseUrl.trim() || provider.baseUrl);
    const isOwnAddress = baseUrl === before || baseUrl === provider.baseUrl;
    const known = await this.keys.find(provider, baseUrl);
    const apiKey = given.apiKey?.trim() || (isOwnAddress || known?.source === "stored" ? known?.key : undefined);
    await this.check({ provider, baseUrl, apiKey });

    if (given.apiKey?.trim() || (!isOwnAddress && !apiKey)) await this.keys.store(provider, baseUrl, apiKey);
    if (baseUrl !== before) {
      const { [provider.id]: _old, ...others } = settings.get(baseUrlsSetting);
      await settings.set(
        baseUrlsSetting,
        baseUrl && baseUrl !== provider.baseUrl ? { ...others, [provider.id]: baseUrl } : others,
      );
    }
    this.changed.fire();
  }

  async removeKey(id: string): Promise<void> {
    const provider = providerNamed(id);
    await this.keys.remove(provider, await this.migratedAddress(provider));
    this.changed.fire();
  }

  async startLocal(signal: AbortSignal): Promise<void> {
    await this.local.endpoint(chosenLocalModel(this.host), signal);
    await this.select({ provider: "local", model: "" });
  }

  dispose(): Promise<void> {
    return this.local.dispose();
  }

  async complete(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    if (!(await this.choice())) return undefined;
    const [model, { requestAnswer }] = await Promise.all([this.open(undefined, signal), import("./request")]);
    const answer = await requestAnswer(model, { system: [], messages: [{ role: "user", text: prompt }], signal });
    return answer.message.text;
  }

  /** The current model, or the one that `reference` names: `provider:model`, or a model of the current provider. */
  async open(reference: string | undefined, signal: AbortSignal): Promise<ChatModel> {
    const target = await this.resolve(reference, signal);
    const id = idOf(target);
    const hasListing = !target.provider.signIn && target.provider.id !== "local";
    if (hasListing && !this.listings.has(id))
      this.listings.set(
        id,
        this.listing(target, lookUpTimeoutMs).catch(() => undefined),
      );
    const [{ ChatModel }, listing] = await abortable(
      Promise.all([import("./chat-model"), this.listings.get(id)]),
      signal,
    );
    const refused = this.refusedFeatures.get(id + target.model) ?? new Set();
    this.refusedFeatures.set(id + target.model, refused);
    return ChatModel.open(target, this.host, {
      listed: listing?.get(target.model) ?? {},
      effort: this.effort === "default" ? undefined : this.effort,
      refused,
      onKeyChecked: (accepted) => this.noteKey(target, accepted),
    });
  }

  async resolve(reference: string | undefined, signal: AbortSignal): Promise<ModelTarget> {
    const [, prefix = "", rest = ""] = /^([^:]+):(.+)$/.exec(reference ?? "") ?? [];
    const named = findProvider(prefix);
    const choice = named ? { provider: named.id, model: rest } : await this.choice();
    if (!choice) throw new ModelError("No model is set up.", "final", "pick-model");
    const provider = providerNamed(choice.provider);
    // Claude Code's agents name only a size. Other providers than Anthropic have no such thing, and keep their model.
    const isSize = /^(haiku|sonnet|opus)$/.test(reference ?? "");
    const sized =
      isSize && provider.id === "anthropic"
        ? (await import("./catalogue")).newestClaude(provider.id, reference ?? "")
        : undefined;
    const model = sized ?? (named || !reference || isSize ? choice.model : reference);
    return {
      provider,
      model,
      ...(await (provider.id === "local" ? this.local.endpoint(model, signal) : this.connect(provider))),
    };
  }

  async checkHealth(): Promise<HealthCheck[]> {
    const fix = "Set a key such as ANTHROPIC_API_KEY, start Ollama, or use `codebuddy run --provider local`.";
    try {
      const choice = await this.choice();
      if (!choice) return [{ name: "Model", status: "missing", detail: "no key and no local server was found", fix }];
      await this.list(choice.provider);
      const detail = `${choice.model} from ${providerNamed(choice.provider).label}`;
      return [{ name: "Model", status: "ok", detail }];
    } catch (error) {
      return [{ name: "Model", status: "broken", detail: messageOf(error), fix }];
    }
  }

  /** Tries the current model in a short conversation. */
  async tryOut(signal: AbortSignal): Promise<HealthCheck[]> {
    const [model, { tryModel }] = await Promise.all([this.open(undefined, signal), import("./trial")]);
    return tryModel(model, signal);
  }

  private get effort(): EffortChoice {
    return this.flags.reasoning ?? this.host.settings.get(reasoningSetting);
  }

  private async listing(connection: Connection, timeoutMs: number): Promise<Map<string, ModelInfo>> {
    const { provider } = connection;
    if (provider.api === "editor") {
      const offered = (await this.host.editor?.models.list()) ?? [];
      return new Map(offered.map(({ id, maxInputTokens }) => [id, { contextTokens: maxInputTokens }]));
    }
    // Azure lists all that could be deployed, and not what is. The other two clouds have no listing for a plain user.
    if (provider.id === "azure") return new Map();
    if (provider.signIn) {
      const { catalogue } = await import("./catalogue");
      return new Map(Object.entries(catalogue[provider.id] ?? {}).filter(([, { retires }]) => !retires));
    }
    return listModels(connection, timeoutMs).catch((error: unknown) => {
      throw explainFailure(error, connection);
    });
  }

  /** Throws unless something answers at the address and takes the key. A gateway need not list its models. */
  private async check(connection: Connection): Promise<void> {
    const { provider, baseUrl } = connection;
    if (provider.api === "editor" || (provider.signIn && provider.id !== "azure")) return;
    try {
      if (provider.id === "azure" && !connection.apiKey)
        await fetch(baseUrl, { signal: AbortSignal.timeout(listingTimeoutMs) });
      else await listModels(connection, listingTimeoutMs);
    } catch (error) {
      const failure = explainFailure(error, connection);
      const hasNoListing = provider.defaultModel !== undefined && failure.message.startsWith("No model API");
      if (!hasNoListing) throw failure;
    }
    this.noteKey(connection, true);
  }

  private noteKey(connection: Connection, accepted: boolean): void {
    if (accepted !== this.refusedKeys.has(idOf(connection))) return;
    this.refusedKeys[accepted ? "delete" : "add"](idOf(connection));
    this.changed.fire();
  }

  private async choice(): Promise<ModelChoice | undefined> {
    const { settings, env } = this.host;
    const stored = settings.get(providerSetting) ? providerNamed(settings.get(providerSetting)) : undefined;
    const provider = this.flags.provider ?? stored ?? (await this.firstSetUp());
    if (!provider) return undefined;
    const storedModel = provider === (stored ?? provider) ? settings.get(modelSetting) : "";
    const model =
      this.flags.model ||
      storedModel ||
      env[provider.modelVariable ?? ""] ||
      provider.defaultModel ||
      (await this.list(provider.id))[0];
    if (model) return { provider: provider.id, model };
    const problem =
      provider.id === "azure"
        ? "needs the name of your deployment as the model"
        : "lists no model, so one must be installed or named";
    throw new ModelError(`${provider.label} ${problem}.`, "final", "pick-model");
  }

  private async firstSetUp(): Promise<Provider | undefined> {
    for (const provider of providers) if (await this.usableConnection(provider)) return provider;
    return undefined;
  }

  private async describe(provider: Provider): Promise<ProviderInfo> {
    const { id, label, key, defaultModel, api, signIn } = provider;
    const hasAddress = api !== "editor" && id !== "local" && (!signIn || id === "azure");
    const connection = await this.usableConnection(provider);
    const address = await this.migratedAddress(provider).catch(() => "");
    const keyRefused = connection !== undefined && this.refusedKeys.has(idOf(connection));
    return {
      ...{ id, label, key, defaultModel, signIn, keyRefused },
      baseUrl: hasAddress ? (this.givenAddress(provider) ?? provider.baseUrl ?? "") : undefined,
      keySource: (await this.keys.find(provider, address))?.source,
      ready: connection !== undefined && !keyRefused,
    };
  }

  private async usableConnection(provider: Provider): Promise<Connection | undefined> {
    const isChosen = this.host.settings.get(providerSetting) === provider.id;
    // It is never picked by itself, since its first start is a large download.
    if (provider.id === "local") return isChosen ? { provider, baseUrl: "" } : undefined;
    if (provider.isLocal && this.host.env.CODEBUDDY_NO_DISCOVERY && !this.givenAddress(provider)) return undefined;
    try {
      const connection = await this.connect(provider);
      // A cloud's credentials may be on the machine for other work, so they are used only once the user has chosen it.
      if (provider.signIn && !connection.apiKey && !isChosen) return undefined;
      const mustList = provider.isLocal || provider.api === "editor";
      return !mustList || (await this.listing(connection, discoveryTimeoutMs)).size ? connection : undefined;
    } catch {
      return undefined;
    }
  }

  private givenAddress(provider: Provider): string | undefined {
    const flag = provider === this.flags.provider ? this.flags.baseUrl : undefined;
    return (
      flag ||
      this.host.settings.get(baseUrlsSetting)[provider.id] ||
      this.host.env[provider.baseUrlVariable ?? ""] ||
      undefined
    );
  }

  private normalized(provider: Provider, address: string | undefined): string {
    return address ? normalizeBaseUrl(provider, address) : "";
  }

  /** The provider's address, with any key that was stored without one now stored under it. */
  private async migratedAddress(provider: Provider): Promise<string> {
    const address = this.normalized(provider, this.givenAddress(provider) ?? provider.baseUrl);
    await this.keys.migrate(provider, address);
    return address;
  }

  /** The address and key of a provider. It throws if one that is needed is missing. */
  async connect(provider: Provider): Promise<Connection> {
    const { editor } = this.host;
    if (provider.api === "editor") {
      if (!editor) throw new ModelError(`${provider.label} can be used only in the editor.`, "final", "pick-model");
      return { provider, baseUrl: "VS Code" };
    }
    const baseUrl = await this.migratedAddress(provider);
    // Bedrock's and Vertex's addresses follow from the region.
    if (!baseUrl && provider.api === "openai")
      throw new ModelError(`${provider.label} needs an address.`, "final", "set-address");
    const apiKey = (await this.keys.find(provider, baseUrl))?.key;
    // A proxy or a gateway at an address of the user's own may want no key.
    if (!apiKey && provider.key === "required" && !this.givenAddress(provider)) {
      const where = editor ? "" : ` in ${provider.keyVariables?.[0]}`;
      throw new ModelError(`${provider.label} needs an API key${where}.`, "final", "set-key");
    }
    return { provider, baseUrl, apiKey };
  }
}
