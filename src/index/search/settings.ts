import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const embeddingProviders = ["local", "ollama", "openai-compatible", "off"] as const;

export const embeddingProvider = defineSetting({
  key: "search.embeddings.provider",
  schema: z.enum(embeddingProviders),
  default: "local",
  description:
    "What computes the vectors for search by meaning. `local` downloads a small model once and sends no code anywhere; " +
    "`off` leaves search lexical. The variable CODEBUDDY_EMBEDDINGS overrides this.",
  scope: "machine",
});

export const embeddingModel = defineSetting({
  key: "search.embeddings.model",
  schema: z.string(),
  default: "",
  description:
    "For `local`, a Hugging Face model with ONNX weights (owner/name) or the absolute path of a folder that holds one; " +
    "empty means Xenova/all-MiniLM-L6-v2. For an endpoint, the model's name there.",
  scope: "machine",
});

export const embeddingBaseUrl = defineSetting({
  key: "search.embeddings.baseUrl",
  schema: z.string(),
  default: "",
  description:
    "The address of the Ollama or OpenAI-compatible embedding endpoint, to which your code is sent. " +
    "Its key is read from the variable CODEBUDDY_EMBEDDINGS_API_KEY.",
  scope: "machine",
});

export const queryPrefix = defineSetting({
  key: "search.embeddings.queryPrefix",
  schema: z.string(),
  default: "",
  description: "Put before each query, for a model that was trained so, such as `query: ` for E5.",
  scope: "machine",
});

export const documentPrefix = defineSetting({
  key: "search.embeddings.documentPrefix",
  schema: z.string(),
  default: "",
  description: "Put before each piece of code or text that is embedded, such as `passage: ` for E5.",
  scope: "machine",
});

export const lancedbUri = defineSetting({
  key: "search.lancedbUri",
  schema: z.string(),
  default: "",
  description:
    "A LanceDB URI (s3://…, gs://…, az://… or an absolute folder) for vectors and new collections, which a team can " +
    "share. Empty keeps them in CodeBuddy's data folder.",
  scope: "machine",
});
