import { messageOf } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { HealthCheck } from "../../base/health";
import type { Host } from "../../host/host";
import type { ModelChoice, ModelStatus } from "../../protocol/models";
import type { Models } from "../chat";
import { explainFailure } from "./failures";
import { listModels } from "./listing";
import { chosenLocalModel } from "./local/model-file";
import { LocalServer } from "./local/server";
import { ModelError } from "./model-error";
import { findProvider, normalizeBaseUrl, providerNamed, providers, type Provider } from "./providers";
import { baseUrlsSetting, modelSetting, providerSetting } from "./settings";
import type { Connection, ModelTarget } from "./target";

const discoveryTimeoutMs = 1000;
const listingTimeoutMs = 10_000;
const keySecret = (provider: Provider): string => `model.key.${provider.id}`;

/** Which model is used, and how it is reached. It loads no provider's library. */
export class ModelHub implements Models {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.event;
  private flags: { provider?: Provider; model?: string; baseUrl?: string } = {};

  private readonly local: LocalServer;

  constructor(private readonly host: Host) {
    this.local = new LocalServer(host);
  }

  /** The command line's flags, which outrank the settings and are not stored. */
  override({ provider, model, baseUrl }: { provider?: string; model?: string; baseUrl?: string }): void {
    const id = provider ?? (baseUrl ? "openai-compatible" : undefined);
    this.flags = { provider: id === undefined ? undefined : providerNamed(id), model, baseUrl };
  }

  async status(): Promise<ModelStatus> {
    const offered = providers.filter(({ protocol }) => protocol !== "editor" || this.host.editor);
    const [ready, current] = await Promise.all([
      Promise.all(offered.map((provider) => this.isReady(provider))),
      this.choice().catch(() => undefined),
    ]);
    return {
      current,
      providers: offered.map((provider, index) => {
        const { id, label, key, defaultModel, protocol } = provider;
        const baseUrl =
          protocol === "editor" || id === "local" ? undefined : (this.givenAddress(provider) ?? provider.baseUrl ?? "");
        return { id, label, key, defaultModel, baseUrl, ready: ready[index] ?? false };
      }),
    };
  }

  async list(id: string, timeoutMs = listingTimeoutMs): Promise<string[]> {
    const provider = providerNamed(id);
    if (provider.id === "local") return [chosenLocalModel(this.host)];
    if (provider.protocol === "editor") return (await this.host.editor?.models.list())?.map((model) => model.id) ?? [];
    const connection = await this.connect(provider);
    return listModels(connection, timeoutMs).catch((error: unknown) => {
      throw explainFailure(error, connection);
    });
  }

  async select({ provider, model }: ModelChoice): Promise<void> {
    await this.host.settings.set(providerSetting, providerNamed(provider).id);
    await this.host.settings.set(modelSetting, model);
    this.changed.fire();
  }

  async configure(id: string, { apiKey, baseUrl }: { apiKey?: string; baseUrl?: string }): Promise<void> {
    const provider = providerNamed(id);
    const { settings, secrets } = this.host;
    if (baseUrl !== undefined) {
      const { [provider.id]: _old, ...others } = settings.get(baseUrlsSetting);
      const address = baseUrl.trim() && normalizeBaseUrl(provider, baseUrl);
      await settings.set(
        baseUrlsSetting,
        address && address !== provider.baseUrl ? { ...others, [provider.id]: address } : others,
      );
    }
    if (apiKey?.trim()) await secrets.set(keySecret(provider), apiKey.trim());
    else if (apiKey !== undefined) await secrets.delete(keySecret(provider));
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
    const [{ openChatModel }, { requestAnswer }] = await Promise.all([import("./chat-model"), import("./request")]);
    const model = await openChatModel(await this.resolve(undefined, signal), this.host);
    const answer = await requestAnswer(
      model,
      { system: "", messages: [{ role: "user", text: prompt }], signal },
      this.host.settings,
    );
    return answer.message.text;
  }

  /** The current model, or the one that `reference` names: `provider:model`, or a model of the current provider. */
  async resolve(reference: string | undefined, signal: AbortSignal): Promise<ModelTarget> {
    const [, prefix = "", rest = ""] = /^([^:]+):(.+)$/.exec(reference ?? "") ?? [];
    const named = findProvider(prefix);
    const choice = named ? { provider: named.id, model: rest } : await this.choice();
    if (!choice) throw new ModelError("No model is set up.", "final", "pick-model");
    const provider = providerNamed(choice.provider);
    const model = named || !reference ? choice.model : reference;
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
      return [{ name: "Model", status: "ok", detail: `${choice.model} from ${providerNamed(choice.provider).label}` }];
    } catch (error) {
      return [{ name: "Model", status: "broken", detail: messageOf(error), fix }];
    }
  }

  private async choice(): Promise<ModelChoice | undefined> {
    const { settings } = this.host;
    const stored = settings.get(providerSetting) ? providerNamed(settings.get(providerSetting)) : undefined;
    const provider = this.flags.provider ?? stored ?? (await this.firstReady());
    if (!provider) return undefined;
    const storedModel = provider === (stored ?? provider) ? settings.get(modelSetting) : "";
    const model = this.flags.model || storedModel || provider.defaultModel || (await this.list(provider.id))[0];
    if (!model)
      throw new ModelError(
        `${provider.label} lists no model, so one must be installed or named.`,
        "final",
        "pick-model",
      );
    return { provider: provider.id, model };
  }

  private async firstReady(): Promise<Provider | undefined> {
    for (const provider of providers) if (await this.isReady(provider)) return provider;
    return undefined;
  }

  private async isReady(provider: Provider): Promise<boolean> {
    // It is never picked by itself, since its first start is a large download.
    if (provider.id === "local") return this.host.settings.get(providerSetting) === "local";
    if (provider.isLocal && this.host.env.CODEBUDDY_NO_DISCOVERY && !this.givenAddress(provider)) return false;
    try {
      if (provider.isLocal || provider.protocol === "editor")
        return (await this.list(provider.id, discoveryTimeoutMs)).length > 0;
      await this.connect(provider);
      return true;
    } catch {
      return false;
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

  private async connect(provider: Provider): Promise<Connection> {
    const { env, secrets, editor } = this.host;
    if (provider.protocol === "editor") {
      if (!editor) throw new ModelError(`${provider.label} can be used only in the editor.`, "final", "pick-model");
      return { provider, baseUrl: "VS Code" };
    }
    const address = this.givenAddress(provider) ?? provider.baseUrl;
    if (!address) throw new ModelError(`${provider.label} needs an address.`, "final", "set-address");
    const apiKey =
      (await secrets.get(keySecret(provider))) ?? provider.keyVariables?.map((name) => env[name]?.trim()).find(Boolean);
    // A proxy or a gateway at an address of the user's own may want no key.
    if (!apiKey && provider.key === "required" && !this.givenAddress(provider)) {
      throw new ModelError(
        `${provider.label} needs an API key${editor ? "" : ` in ${provider.keyVariables?.[0]}`}.`,
        "final",
        "set-key",
      );
    }
    return { provider, baseUrl: normalizeBaseUrl(provider, address), apiKey };
  }
}
