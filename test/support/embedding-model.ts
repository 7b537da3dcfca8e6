import path from "node:path";
import { defaultModel } from "../../src/index/search/embedding/embedder";
import { fetchModelFiles } from "../../src/index/search/embedding/model-files";

export const modelsFolder = path.join(import.meta.dirname, "..", "..", ".tools", "models");

/** The folder of the real default model, downloaded once for all tests and benchmarks. */
export async function realModelFolder() {
  const { tokenizer } = await fetchModelFiles(defaultModel, modelsFolder, { env: process.env });
  return path.dirname(tokenizer);
}
