import type { Host } from "../../host/host";
import { efforts, type Effort } from "../../protocol/models";
import type { ModelFamily } from "../../tools/tool";
import { lookUpModel } from "./catalogue";
import { CloudSignIn } from "./cloud-sign-in";
import type { Feature } from "./model-error";
import type { ModelInfo, Price } from "./model-info";
import type { ModelApi } from "./protocols/api";
import { contextTokensSetting, deferredToolsSetting, imagesSetting, openAiApiSetting, pricesSetting } from "./settings";
import type { ModelTarget } from "./target";

const unknownModelContext = 128_000;
/** A local server allocates its window up front. */
const localContext = 32_768;

/** The harness that a model's maker trains it in, by the model's name. */
const families: [ModelFamily, RegExp][] = [
  ["claude", /claude|glm|deepseek|kimi|minimax/i],
  ["codex", /gpt-(4\.1|[5-9]|\d\d|oss)|codex|(^|\/)o[3-9]\b/i],
  ["gemini", /gemini|qwen/i],
];

export interface ModelOptions {
  /** What the provider's own listing says of the model. */
  listed: ModelInfo;
  effort?: Effort;
  /** What this server has refused for this model. The registry keeps it from one turn to the next. */
  refused: Set<Feature>;
  /** Told whether the provider took the key. */
  onKeyChecked(accepted: boolean): void;
}

/** A model that is ready to be asked, with what is known about it. */
export class ChatModel {
  readonly info: ModelInfo;
  readonly family?: ModelFamily;
  readonly signIn: CloudSignIn;
  /** A provider's refusal may lower it. */
  contextTokens: number;
  api!: ModelApi;

  private constructor(
    readonly target: ModelTarget,
    readonly host: Host,
    readonly options: ModelOptions,
  ) {
    const { provider, model } = target;
    // A model on the user's own machine may share a name with a hosted one, and nothing else.
    this.info = {
      ...(provider.isLocal || provider.id === "local" ? {} : lookUpModel(provider.id, model)),
      ...options.listed,
    };
    this.family = families.find(([, pattern]) => pattern.test(model))?.[0];
    this.signIn = new CloudSignIn(host);
    const own = provider.isLocal ? localContext : (this.info.contextTokens ?? unknownModelContext);
    this.contextTokens = target.contextTokens ?? (host.settings.get(contextTokensSetting) || own);
  }

  /** Loads the one SDK that the target needs. */
  static async open(target: ModelTarget, host: Host, options: ModelOptions): Promise<ChatModel> {
    const model = new ChatModel(target, host, options);
    model.api = await model.loadApi();
    return model;
  }

  /** Who may be sent this model's signed reasoning again. */
  get origin(): string {
    return `${this.target.provider.id}${this.api.name === "responses" ? "-responses" : ""}:${this.target.model}`;
  }

  /** The user's own price first. A model on their machine, or on their editor's plan, is free of charge here. */
  get price(): Price | undefined {
    const own = this.host.settings.get(pricesSetting)[this.target.model];
    return own ?? (this.isFree ? undefined : this.info.price);
  }

  get isFree(): boolean {
    const { isLocal, id, api } = this.target.provider;
    return isLocal === true || id === "local" || api === "editor";
  }

  get seesImages(): boolean {
    const setting = this.host.settings.get(imagesSetting);
    return this.supports("images") && (setting === "auto" ? this.info.vision !== false : setting === "on");
  }

  /** Whether loaded tools are defined through the provider's own API. Gateways seldom pass that on. */
  get addsTools(): boolean {
    const setting = this.host.settings.get(deferredToolsSetting);
    const { provider, baseUrl } = this.target;
    const isWanted =
      setting === "auto" ? this.info.addsTools === true && baseUrl === provider.baseUrl : setting === "on";
    return isWanted && ["anthropic", "responses"].includes(this.api.name) && this.supports("addedTools");
  }

  /** The effort that the user chose, or the nearest that this model takes. */
  get effort(): Effort | undefined {
    const { effort } = this.options;
    if (!effort || !this.supports("effort")) return undefined;
    const distance = (other: Effort): number => Math.abs(efforts.indexOf(other) - efforts.indexOf(effort));
    return (this.info.efforts ?? [effort]).toSorted((a, b) => distance(a) - distance(b))[0];
  }

  supports(feature: Feature): boolean {
    return !this.options.refused.has(feature);
  }

  /** Leaves a feature out of later requests. */
  async goWithout(feature: Feature): Promise<void> {
    this.options.refused.add(feature);
    this.api = await this.loadApi();
  }

  /** Whether going without a feature is a way forward. */
  canGoWithout(feature: Feature): boolean {
    const isFreeToChoose = this.host.settings.get(openAiApiSetting) === "auto";
    if (feature === "responsesApi" && !(isFreeToChoose && this.api.name === "responses")) return false;
    return this.supports(feature) && (feature !== "chatApi" || this.api.name === "chat");
  }

  private speaksResponses(): boolean {
    const { provider, baseUrl } = this.target;
    const setting = this.host.settings.get(openAiApiSetting);
    if (setting !== "auto")
      return setting === "responses" && ["openai", "azure", "openai-compatible"].includes(provider.id);
    const isOpenAi =
      provider.id === "azure" ||
      (provider.id === "openai" && (baseUrl === provider.baseUrl || this.family === "codex"));
    return this.supports("responsesApi") && (isOpenAi || !this.supports("chatApi"));
  }

  private async loadApi(): Promise<ModelApi> {
    const { provider, model } = this.target;
    switch (provider.id === "vertex" && /claude/i.test(model) ? "anthropic" : provider.api) {
      case "anthropic":
        return (await import("./protocols/anthropic")).api;
      case "openai":
        return (await (this.speaksResponses() ? import("./protocols/responses") : import("./protocols/chat"))).api;
      case "gemini":
        return (await import("./protocols/gemini")).api;
      case "bedrock":
        return (await import("./protocols/bedrock")).api;
      case "ollama":
        return (await import("./protocols/ollama")).api;
      case "editor":
        if (!this.host.editor) throw new Error("The editor's models were chosen without an editor.");
        return (await import("./protocols/editor")).editorApi(this.host.editor.models);
    }
  }
}
