import type { Host } from "../host/host";
import { Workspace } from "../workspace/workspace";
import type { IndexCore } from "./core";
import { createIndexClient } from "./wiring/code-index";

/** For a command that only builds or reads the index. The rest of the core would load while the parsers need the cores. */
export function createIndexCore(host: Host): IndexCore {
  const workspace = new Workspace(host.folders, host.dataHome);
  const index = createIndexClient({ host, workspace });
  return { workspace, index, dispose: () => index.dispose() };
}
