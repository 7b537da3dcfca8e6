/** Reasoning efforts, lowest first. */
export const efforts = ["none", "low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof efforts)[number];

/** `default` leaves it to the provider. */
export const effortChoices = ["default", ...efforts] as const;
export type EffortChoice = (typeof effortChoices)[number];

export interface ProviderInfo {
  id: string;
  label: string;
  key: "required" | "optional" | "none";
  /** Whether it can be used now: it has a key that was not refused, or its local server answered. */
  ready: boolean;
  keyRefused: boolean;
  /** `stored`, or the environment variable that holds the key for its address. */
  keySource?: string;
  /** What a cloud uses when it is given no key. */
  signIn?: string;
  /** Present when the user has to give an address, or may change it. */
  baseUrl?: string;
  defaultModel?: string;
}

export interface ModelChoice {
  provider: string;
  model: string;
}

export interface ModelStatus {
  /** Absent until a provider is set up or found: the chat then shows its set-up card. */
  current?: ModelChoice;
  providers: ProviderInfo[];
  effort: EffortChoice;
  /** What the current model takes. Empty for one that does not reason. */
  efforts: Effort[];
}
