import * as graphSettings from "../../index/graph/settings";
import type { Setting } from "../../host/settings";
import type { Index } from "../../index/process/contract";
import { IndexClient } from "../../index/process/index-client";
import * as searchSettings from "../../index/search/settings";
import type { BaseServices } from "./base";
import type { ChangeServices } from "./changes";
import type { GateServices } from "./gate";

export interface IndexServices {
  index: Index;
}

function settingsAmong(...modules: object[]): Setting<unknown>[] {
  const exported = modules.flatMap((module): unknown[] => Object.values(module));
  return exported.filter((it): it is Setting<unknown> => it instanceof Object && "key" in it && "schema" in it);
}

export function createIndexClient({ host, workspace }: BaseServices): IndexClient {
  return new IndexClient(host, workspace, settingsAmong(graphSettings, searchSettings));
}

export async function wireIndex(services: BaseServices & GateServices & ChangeServices): Promise<IndexServices> {
  const index = createIndexClient(services);
  services.changes.observe(async (files) => async () => void index.filesChanged(files));
  return { index };
}
