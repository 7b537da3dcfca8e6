import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const rulesMaxTokens = defineSetting({
  key: "rules.maxTokens",
  schema: z.number().int().positive(),
  default: 2000,
  description: "Where the rules in `.codebuddy` are cut, at four characters a token.",
  scope: "window",
});

export const instructionsMaxTokens = defineSetting({
  key: "instructions.maxTokens",
  schema: z.number().int().positive(),
  default: 8000,
  description: "Where each `AGENTS.md`, `CLAUDE.md` and `copilot-instructions.md` is cut, at four characters a token.",
  scope: "window",
});

export const myName = defineSetting({
  key: "standup.myName",
  schema: z.string(),
  default: "",
  description: "Your name in standup notes. When empty, git's `user.name` is used.",
  scope: "window",
});
