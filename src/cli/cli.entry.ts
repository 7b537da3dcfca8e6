#!/usr/bin/env node
import module from "node:module";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 22 || (major === 22 && minor < 16)) {
  console.error(`CodeBuddy needs Node 22.16 or later, and this is ${process.versions.node}. Install a newer Node.`);
  process.exit(1);
}

module.enableCompileCache();
// Node calls its SQLite module experimental on every start, which is nothing that a user can act on.
const [printWarning] = process.listeners("warning");
process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name !== "ExperimentalWarning") printWarning?.(warning);
});

if (process.argv[2] === "index" || process.argv[2] === "verify") {
  const [{ launchAhead }, { dataHome }] = await Promise.all([
    import("../index/process/launch"),
    import("../host/data-home"),
  ]);
  launchAhead({ dataHome: dataHome(process.env), env: process.env });
}

// Imported late, so that an old Node gets the message above and not a missing module.
await (await import("./main")).main(process.argv);
