import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const testCommand = defineSetting({
  key: "testCommand",
  schema: z.string(),
  default: "",
  description: "The command that `run_tests` runs, in place of the runner that it detects.",
  scope: "machine",
});

export const testTimeout = defineSetting({
  key: "testTimeout",
  schema: z.number().int().min(1).max(86_400_000),
  default: 120_000,
  description: "Milliseconds after which a test run is stopped.",
  scope: "window",
});
