import OpenAI from "openai";
import type { ChatModel } from "../chat-model";
import type { Exchange } from "../http";
import { noKey } from "./api";

export async function openAiClient({ target, signIn }: ChatModel, { fetch }: Exchange): Promise<OpenAI> {
  const { provider, baseUrl } = target;
  const apiKey = target.apiKey ?? (provider.id === "azure" ? await signIn.entraToken() : noKey);
  // The SDK would send OpenAI's own account ids from the environment to any server.
  const account = provider.id === "openai" ? {} : { organization: null, project: null };
  return new OpenAI({ baseURL: baseUrl, apiKey, ...account, maxRetries: 0, fetch });
}
