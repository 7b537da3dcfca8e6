import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const browserPath = defineSetting({
  key: "browser.executablePath",
  schema: z.string(),
  default: "",
  description:
    "The Chrome, Edge or Chromium that the `browser` tool starts. When empty, the usual places are searched.",
  scope: "machine",
});

export const browserHeadless = defineSetting({
  key: "browser.headless",
  schema: z.boolean(),
  default: true,
  description: "Run the agent's browser without a window.",
  scope: "window",
});

export const browserTimeout = defineSetting({
  key: "browser.timeout",
  schema: z.number().int().min(100).max(600_000),
  default: 30_000,
  description: "How long one action of the browser may take, in milliseconds.",
  scope: "window",
});
