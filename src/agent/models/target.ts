import type { Provider } from "./providers";

/** All that is needed to reach a provider. */
export interface Connection {
  provider: Provider;
  baseUrl: string;
  apiKey?: string;
}

export interface ModelTarget extends Connection {
  model: string;
  /** The window of a server that we started ourselves. */
  contextTokens?: number;
}
