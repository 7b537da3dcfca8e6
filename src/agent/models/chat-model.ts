import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Host } from "../../host/host";
import { EditorChatModel } from "./editor-chat-model";
import { listedContextWindow } from "./prices";
import { contextTokensSetting, imagesSetting, openAiApiSetting, reasoningSetting } from "./settings";
import type { ModelTarget } from "./target";

/** A model that is ready to be asked, with what is known about it. */
export interface ChatModel {
  target: ModelTarget;
  /** Who may be sent this model's signed reasoning again. */
  origin: string;
  contextTokens: number;
  seesImages: boolean;
  /** A client whose requests all end when `signal` aborts. */
  client(signal: AbortSignal): BaseChatModel;
}

/** Larger windows exist, but answers get worse and dearer well before they are full. */
const maxDefaultContext = 200_000;
const unknownModelContext = 128_000;
/** A local server allocates its window up front, and Ollama cuts a prompt at 4,096 tokens unless it is told more. */
const localContext = 32_768;
const maxOutputTokens = 32_000;
const thinkingBudgets = { low: 2048, medium: 8192, high: 24_000 };
/** Sent where a server wants no key, so that the library does not send one from the environment to a stranger. */
const noKey = "none";

type ClientMaker = (target: ModelTarget, host: Host, contextTokens: () => number) => Promise<ChatModel["client"]>;

function effortOf(host: Host): keyof typeof thinkingBudgets | undefined {
  const effort = host.settings.get(reasoningSetting);
  return effort === "default" ? undefined : effort;
}

function speaksResponses({ provider, baseUrl }: ModelTarget, host: Host): boolean {
  const api = host.settings.get(openAiApiSetting);
  return provider.id === "openai" && (api === "responses" || (api === "auto" && baseUrl === provider.baseUrl));
}

const anthropic: ClientMaker = async ({ model, baseUrl, apiKey = noKey }, host) => {
  const { ChatAnthropic } = await import("@langchain/anthropic");
  const common = { model, apiKey, anthropicApiUrl: baseUrl, maxRetries: 0, clientOptions: { authToken: null } };
  const { profile } = new ChatAnthropic(common);
  const effort = effortOf(host);
  const takesBudget = /claude-(3|\w+-4(-[0-5](\D|$)|-\d{8}|$))/.test(model);
  const budgeted = effort && { thinking: { type: "enabled" as const, budget_tokens: thinkingBudgets[effort] } };
  const adaptive = {
    thinking: { type: "adaptive" as const, display: "summarized" as const },
    outputConfig: effort && { effort },
  };
  const thinking = takesBudget ? budgeted : effort || profile.reasoningOutput ? adaptive : undefined;
  const maxTokens = Math.min(profile.maxOutputTokens ?? (effort ? maxOutputTokens : 8192), maxOutputTokens);
  return () => new ChatAnthropic({ ...common, ...thinking, maxTokens });
};

const openai: ClientMaker = async (target, host) => {
  const { ChatOpenAIResponses } = await import("@langchain/openai");
  const { CompatibleChatModel } = await import("./compatible-chat-model");
  const { model, baseUrl, apiKey = noKey } = target;
  const effort = effortOf(host);
  const common = { model, apiKey, maxRetries: 0, configuration: { baseURL: baseUrl } };
  if (!speaksResponses(target, host))
    return () => new CompatibleChatModel({ ...common, modelKwargs: effort && { reasoning_effort: effort } });
  // Nothing is stored at the provider: reasoning comes back encrypted, and is replayed from our own history.
  const reasons = new ChatOpenAIResponses(common).profile.reasoningOutput ?? /^(gpt-[5-9]|o\d)/.test(model);
  const reasoning = reasons
    ? { reasoning: { effort, summary: "auto" as const }, modelKwargs: { include: ["reasoning.encrypted_content"] } }
    : {};
  return () => new ChatOpenAIResponses({ ...common, ...reasoning, zdrEnabled: true });
};

const google: ClientMaker = async ({ model, baseUrl, apiKey = noKey }, host) => {
  const { ChatGoogle } = await import("@langchain/google");
  // The library always speaks https to a bare host name, so the address is put in here.
  const send = async (request: Request): Promise<Response> => {
    const { pathname, search } = new URL(request.url);
    const headers = new Headers(request.headers);
    headers.set("x-goog-api-key", apiKey);
    return fetch(baseUrl + pathname + search, {
      method: request.method,
      headers,
      body: await request.text(),
      signal: request.signal,
    });
  };
  const apiClient = { hasApiKey: () => true, getProjectId: async () => "", fetch: send };
  return (signal) => {
    const fetchUntilStopped = (request: Request): Promise<Response> => send(new Request(request, { signal }));
    return new ChatGoogle({
      model,
      apiClient: { ...apiClient, fetch: fetchUntilStopped },
      platformType: "gai",
      maxRetries: 0,
      reasoningEffort: effortOf(host),
    });
  };
};

const ollama: ClientMaker = async ({ model, baseUrl }, host, contextTokens) => {
  const { ChatOllama } = await import("@langchain/ollama");
  return (signal) => {
    // The library notices a stop only when the next token comes, and drops a refusal's headers.
    const send: typeof fetch = async (url, init) => {
      const response = await fetch(url, { ...init, signal });
      if (response.ok) return response;
      throw Object.assign(new Error(await response.text()), { status: response.status, headers: response.headers });
    };
    return new ChatOllama({
      model,
      baseUrl,
      fetch: send,
      numCtx: contextTokens(),
      think: effortOf(host) && true,
      maxRetries: 0,
    });
  };
};

const editor: ClientMaker = async ({ model }, host) => {
  const models = host.editor?.models;
  if (!models) throw new Error("The editor's models were chosen without an editor.");
  return () => new EditorChatModel(models, model);
};

const clientMakers = { anthropic, openai, google, ollama, editor };

async function contextOf(target: ModelTarget, host: Host, known: number | undefined): Promise<number> {
  const { provider, model } = target;
  if (target.contextTokens) return target.contextTokens;
  if (provider.protocol === "editor")
    known = (await host.editor?.models.list())?.find(({ id }) => id === model)?.maxInputTokens;
  const usual = provider.isLocal
    ? localContext
    : Math.min(known ?? listedContextWindow(target) ?? unknownModelContext, maxDefaultContext);
  return host.settings.get(contextTokensSetting) || usual;
}

/** Loads the one provider library that the target needs. */
export async function openChatModel(target: ModelTarget, host: Host): Promise<ChatModel> {
  const { provider, model } = target;
  let contextTokens = localContext;
  const client = await clientMakers[provider.protocol](target, host, () => contextTokens);
  const { profile } = client(new AbortController().signal);
  contextTokens = await contextOf(target, host, profile.maxInputTokens);
  const images = host.settings.get(imagesSetting);
  const isKnownToSee =
    profile.imageInputs ??
    (["anthropic", "google"].includes(provider.protocol) ||
      /claude|gemini|gpt-[4-9]|vision|llava|[-.\d]vl\b|gemma-?[3-9]/i.test(model));
  return {
    target,
    origin: `${provider.id}${speaksResponses(target, host) ? "-responses" : ""}:${model}`,
    contextTokens,
    seesImages: provider.protocol !== "editor" && (images === "auto" ? isKnownToSee : images === "on"),
    client,
  };
}
