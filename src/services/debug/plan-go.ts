import { randomUUID } from "node:crypto";
import os from "node:os";
import path from "node:path";
import { ToolError } from "../../base/errors";
import type { Host } from "../../host/host";
import { findPrograms } from "../../workspace/programs";
import type { Adapter, LaunchEntry } from "./launch-plan";

/** Delve's own adapter. It builds the program, and stops at a panic by itself. */
export function delve(
  { folder, configuration, isTest }: LaunchEntry,
  { env, userHome }: Host,
): LaunchEntry & { adapter: Adapter } {
  const goBin = env.GOBIN ?? path.join(env.GOPATH?.split(path.delimiter)[0] ?? path.join(userHome, "go"), "bin");
  const [dlv] = findPrograms("dlv", env, [goBin]);
  if (!dlv)
    throw new ToolError(
      "Debugging Go needs Delve. Install it with: go install github.com/go-delve/delve/cmd/dlv@latest",
    );
  const output = path.join(os.tmpdir(), `codebuddy-debug-${randomUUID()}`);
  const mode = configuration.mode === "auto" ? undefined : configuration.mode;
  return {
    folder,
    configuration: {
      ...configuration,
      mode: mode ?? "debug",
      output,
      outputMode: "remote",
      hideSystemGoroutines: true,
    },
    adapter: {
      argv: [dlv, "dap", "--listen=127.0.0.1:0", "--check-go-version=false"],
      listens: /listening at: 127\.0\.0\.1:(\d+)\s/,
      // `t.Error`, `t.Fatal` and every assertion library end up here, once for each parent of the test.
      failureFunctions: isTest ? [{ name: "testing.(*common).Fail", condition: "c.parent == nil" }] : [],
    },
  };
}
