import { ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";

export interface Provider {
  id: string;
  label: string;
  api: "anthropic" | "openai" | "gemini" | "bedrock" | "ollama" | "editor";
  key: "required" | "optional" | "none";
  keyVariables?: string[];
  baseUrl?: string;
  baseUrlVariable?: string;
  /** Without one, the first model that the server lists is used. */
  defaultModel?: string;
  modelVariable?: string;
  /** For a cloud with a credential chain of its own: how the user signs in when they give no key. */
  signIn?: string;
  /** A server on the user's machine, which is looked for at its address. */
  isLocal?: boolean;
}

const hosted = (
  id: string,
  label: string,
  keyVariables: string[],
  baseUrl: string | undefined,
  defaultModel?: string,
): Provider => ({
  ...{ id, label, keyVariables, baseUrl, defaultModel },
  api: "openai",
  key: "required",
});

/** In the order in which one is picked when the user has chosen none. */
export const providers: readonly Provider[] = [
  {
    ...hosted("anthropic", "Anthropic", ["ANTHROPIC_API_KEY"], "https://api.anthropic.com", "claude-sonnet-5-5"),
    api: "anthropic",
    baseUrlVariable: "ANTHROPIC_BASE_URL",
  },
  {
    ...hosted("openai", "OpenAI", ["OPENAI_API_KEY"], "https://api.openai.com/v1", "gpt-5.6"),
    baseUrlVariable: "OPENAI_BASE_URL",
  },
  {
    ...hosted(
      "google",
      "Google",
      ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
      "https://generativelanguage.googleapis.com",
      "gemini-flash-latest",
    ),
    api: "gemini",
  },
  hosted(
    "openrouter",
    "OpenRouter",
    ["OPENROUTER_API_KEY"],
    "https://openrouter.ai/api/v1",
    "anthropic/claude-sonnet-5.5",
  ),
  {
    ...hosted("azure", "Azure OpenAI", ["AZURE_OPENAI_API_KEY"], undefined),
    key: "optional",
    baseUrlVariable: "AZURE_OPENAI_ENDPOINT",
    modelVariable: "AZURE_OPENAI_DEPLOYMENT",
    signIn: "your Microsoft Entra sign-in, such as `az login`",
  },
  {
    id: "bedrock",
    label: "Amazon Bedrock",
    api: "bedrock",
    key: "optional",
    keyVariables: ["AWS_BEARER_TOKEN_BEDROCK"],
    defaultModel: "global.anthropic.claude-sonnet-5-5",
    signIn: "your AWS credentials, such as `aws sso login`",
  },
  {
    id: "vertex",
    label: "Google Vertex AI",
    api: "gemini",
    key: "none",
    defaultModel: "gemini-3.8-flash",
    signIn: "your Google Cloud credentials, such as `gcloud auth application-default login`",
  },
  hosted("groq", "Groq", ["GROQ_API_KEY"], "https://api.groq.com/openai/v1", "openai/gpt-oss-120b"),
  hosted("xai", "xAI", ["XAI_API_KEY"], "https://api.x.ai/v1", "grok-4.7"),
  hosted("deepseek", "DeepSeek", ["DEEPSEEK_API_KEY"], "https://api.deepseek.com/v1", "deepseek-flash"),
  hosted(
    "qwen",
    "Qwen",
    ["DASHSCOPE_API_KEY"],
    "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    "qwen3.8-max",
  ),
  hosted("glm", "GLM", ["ZAI_API_KEY", "ZHIPUAI_API_KEY"], "https://api.z.ai/api/paas/v4", "glm-5.3"),
  {
    id: "ollama",
    label: "Ollama",
    api: "ollama",
    key: "none",
    baseUrl: "http://127.0.0.1:11434",
    baseUrlVariable: "OLLAMA_HOST",
    isLocal: true,
  },
  {
    id: "lmstudio",
    label: "LM Studio",
    api: "openai",
    key: "optional",
    baseUrl: "http://127.0.0.1:1234/v1",
    isLocal: true,
  },
  {
    id: "llamacpp",
    label: "llama.cpp",
    api: "openai",
    key: "optional",
    baseUrl: "http://127.0.0.1:8080/v1",
    isLocal: true,
  },
  {
    id: "openai-compatible",
    label: "OpenAI-compatible address",
    api: "openai",
    key: "optional",
    keyVariables: ["CODEBUDDY_API_KEY"],
  },
  { id: "vscode", label: "VS Code's language models", api: "editor", key: "none" },
  { id: "local", label: "Local model", api: "openai", key: "none" },
];

/** Those that can fill in the middle of code. Mistral is offered for that alone. */
export const completionProviders: readonly Provider[] = [
  ...providers.filter(({ id }) => ["ollama", "llamacpp", "lmstudio", "deepseek", "openai-compatible"].includes(id)),
  hosted("mistral", "Mistral", ["MISTRAL_API_KEY"], "https://api.mistral.ai/v1", "codestral-latest"),
];

export function findProvider(id: string, among = providers): Provider | undefined {
  // Digits count: `qwen3:8b` is a model of Ollama's, and not the provider `qwen`.
  const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");
  return among.find((provider) => plain(provider.id) === plain(id) || plain(provider.label) === plain(id));
}

export function providerNamed(id: string): Provider {
  const provider = findProvider(id);
  if (provider) return provider;
  const ids = providers.map((known) => known.id);
  throw new ToolError(
    `There is no provider "${id}".${didYouMean(similarNames(id, ids)) || ` Use one of: ${ids.join(", ")}.`}`,
  );
}

/** An address as people give it, made into the one that requests are built on. */
export function normalizeBaseUrl(provider: Provider, given: string): string {
  const url = URL.parse(
    /^\w+:\/\//.test(given.trim())
      ? given.trim()
      : `${provider.key === "required" || provider.signIn ? "https" : "http"}://${given.trim()}`,
  );
  if (!url || !/^https?:$/.test(url.protocol)) throw new ToolError(`"${given}" is not an http or https address.`);
  if (provider.api === "ollama" && !given.includes("://") && !url.port) url.port = "11434";
  const route = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages)$/, "");
  if (provider.api !== "openai") return url.origin + route.replace(/\/v1(beta)?$/, "");
  // Azure's portal shows a deployment's whole address, in an older form of the API.
  if (provider.id === "azure" && /^(\/openai(\/deployments\/.*)?)?$/.test(route)) return `${url.origin}/openai/v1`;
  return url.origin + (route || (provider.isLocal ? "/v1" : ""));
}
