import { Console } from "node:console";
import module from "node:module";
import type { ServerOptions } from "./keeper";

module.enableCompileCache();
// Every message is checked against several schemas, and those made after this are compiled at their first use.
await import("zod/compile");
// Imported late, so that the cache serves them.
const [{ messageOf }, { configureFetch }, { createCli, exit }, { refusedExitCode }, { serve }] = await Promise.all([
  import("../../base/errors"),
  import("../../base/network"),
  import("../cli"),
  import("./keeper"),
  import("./server"),
]);

// Stdout carries the protocol, so nothing that a library prints may go there.
globalThis.console = new Console(process.stderr);
// Background work that fails must not take the answers of other callers with it.
process.on("unhandledRejection", (error) => console.error(error));
configureFetch(process.env);
const keeperGone = new AbortController();
if (process.connected) process.on("disconnect", () => keeperGone.abort());
else keeperGone.abort();

const options = JSON.parse(process.argv[2]!) as ServerOptions;
try {
  await createCli(() => ({ ...options, isIndexProcess: true })).withCore((core, { signal }) =>
    serve(core, options, AbortSignal.any([signal, keeperGone.signal])),
  );
  process.exitCode = 0;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = refusedExitCode;
}
await exit();
