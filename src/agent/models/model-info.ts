import type { Effort } from "../../protocol/models";

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cached?: number;
  cacheWrite?: number;
  /** Dearer rates for a request whose input is above a size. */
  tiers?: (Price & { above: number })[];
}

/** What the catalogue or a provider says of a model. An absent field is not known. */
export interface ModelInfo {
  contextTokens?: number;
  outputTokens?: number;
  price?: Price;
  vision?: boolean;
  /** The reasoning efforts that it takes; none for a model that does not reason. */
  efforts?: Effort[];
  /** A Claude model that takes an effort, where older ones take a budget of tokens. */
  adaptiveThinking?: boolean;
  /** Its maker's API can define a tool in the middle of a conversation. */
  addsTools?: boolean;
  /** The day on which it is, or was, retired. */
  retires?: string;
}
