import type { ApprovalMode, Profile } from "../../../src/protocol/permissions";

export type Labels<Value extends string> = Record<Value, { label: string; detail: string }>;

export const modeLabels: Labels<ApprovalMode> = {
  ask: { label: "Ask", detail: "Edits wait for your review, and commands for your approval." },
  auto: { label: "Auto", detail: "Edits and sandboxed commands run at once, and can be undone." },
  full: {
    label: "Full",
    detail:
      "Nothing asks, and there is no sandbox. Blocked tools and commands, and those that name an ignored file, are refused.",
  },
};

export const profileLabels: Labels<Profile> = {
  restricted: { label: "Restricted", detail: "The agent can only read." },
  standard: { label: "Standard", detail: "All tools, starting in Ask." },
  trusted: { label: "Trusted", detail: "All tools, starting in Full." },
};
