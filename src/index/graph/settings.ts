import { z } from "zod";
import { defineSetting } from "../../host/settings";
import { limits } from "./limits";

export const indexOnOpen = defineSetting({
  key: "index.onOpen",
  schema: z.boolean(),
  default: true,
  description: "Index a folder as soon as it opens. When off, it is indexed on first use.",
  scope: "window",
});

export const maxFileKilobytes = defineSetting({
  ...limits.maxFileKilobytes,
  schema: z.number().int().min(1).max(16_384),
  description: "Source files larger than this are skipped and listed.",
  scope: "window",
});

export const maxFiles = defineSetting({
  ...limits.maxFiles,
  schema: z.number().int().min(1),
  description: "A folder with more files than this, ignored ones aside, is not indexed.",
  scope: "window",
});

export const refreshBudgetMs = defineSetting({
  ...limits.refreshBudgetMs,
  schema: z.number().int().min(0).max(600_000),
  description: "How long a query waits for changed files to be indexed before it answers and flags them as stale.",
  scope: "window",
});
