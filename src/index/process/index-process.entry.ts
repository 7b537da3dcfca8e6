import module from "node:module";
import { configureFetch } from "../../base/network";

module.enableCompileCache();
configureFetch(process.env);
// Imported late, so that the cache serves it. Messages wait in the channel until there is a listener.
const [{ IndexServer }, { serveParent }] = await Promise.all([import("./server"), import("./rpc")]);

const server = serveParent((emit) => new IndexServer(process.argv[2]!, emit));
function close(): void {
  void server.close().finally(() => process.exit());
}
if (process.connected) process.on("disconnect", close);
else close();
// Ctrl+C reaches the whole process group. This process ends when its client has finished with it.
process.on("SIGINT", () => undefined);
// Background work that fails must not take the answers of other callers with it.
process.on("unhandledRejection", (error) => console.error(error));
