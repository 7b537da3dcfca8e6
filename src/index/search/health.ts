import { messageOf } from "../../base/errors";
import type { HealthCheck } from "../../base/health";
import type { ModelSource } from "./embedding/source";
import { loadLance } from "./store/lance";

const name = "Search by meaning";

/** For `codebuddy doctor`. It loads what is on this machine and downloads nothing. */
export async function checkSearch(models: ModelSource, signal: AbortSignal): Promise<HealthCheck> {
  const { choice } = models;
  if (choice.provider === "off") {
    const fix = "Set codebuddy.search.embeddings.provider, and unset CODEBUDDY_EMBEDDINGS.";
    return { name, status: "missing", detail: "embeddings are off, so search is lexical", fix };
  }
  try {
    await loadLance();
    if (models.needsDownload()) return { name, status: "ok", detail: `${choice.model} is downloaded on first use` };
    const { dimensions } = await models.model(signal);
    return { name, status: "ok", detail: `${choice.model} (${choice.provider}, ${dimensions} dimensions) and LanceDB` };
  } catch (error) {
    return { name, status: "broken", detail: `search is lexical only. ${messageOf(error)}` };
  }
}
