import { existsSync } from "node:fs";
import path from "node:path";
import { ToolError } from "../../../base/errors";
import { downloadFromHub, hubFile, HubRefusal, isHubName } from "../../../base/hugging-face";

export interface ModelFiles {
  weights: string;
  tokenizer: string;
  /** As Sentence Transformers writes it. Not every model has one. */
  pooling?: string;
}

/** Eight-bit weights are a quarter of the download and more than twice as fast, so they come first. */
const weightNames = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

const poolingName = "1_Pooling/config.json";

/** The model's files, if they are all on this machine. */
export function localModelFiles(model: string, modelsFolder: string): ModelFiles | undefined {
  if (!path.isAbsolute(model) && !isHubName(model)) return undefined;
  const pathOf = (file: string): string =>
    path.isAbsolute(model) ? path.join(model, file) : hubFile({ model, file, folder: modelsFolder });
  const weights = weightNames.map(pathOf).find(existsSync);
  const [tokenizer, pooling] = ["tokenizer.json", poolingName]
    .map(pathOf)
    .map((it) => (existsSync(it) ? it : undefined));
  return weights && tokenizer ? { weights, tokenizer, pooling } : undefined;
}

/** The files of a model in a folder, or of one on Hugging Face, which is downloaded on first use. */
export async function fetchModelFiles(
  model: string,
  modelsFolder: string,
  options: { env: NodeJS.ProcessEnv; signal?: AbortSignal; onProgress?: (bytes: number, total?: number) => void },
): Promise<ModelFiles> {
  const present = localModelFiles(model, modelsFolder);
  if (present) return present;
  if (path.isAbsolute(model) || !isHubName(model)) {
    throw new ToolError(
      `${model} is neither a Hugging Face model (owner/name) nor an absolute folder that holds tokenizer.json and ` +
        "model.onnx. Correct codebuddy.search.embeddings.model.",
    );
  }
  const download = { ...options, model, folder: modelsFolder };
  const tokenizer = await downloadFromHub({ ...download, onProgress: undefined, file: "tokenizer.json" });
  // Before the weights, whose presence says that the download is complete.
  const pooling = await downloadFromHub({ ...download, onProgress: undefined, file: poolingName }).catch(
    (error: unknown) => {
      if (error instanceof HubRefusal) return undefined;
      throw error;
    },
  );
  let refusal: unknown;
  for (const file of weightNames) {
    try {
      return { tokenizer, pooling, weights: await downloadFromHub({ ...download, file }) };
    } catch (error) {
      if (!(error instanceof HubRefusal && error.status === 404)) throw error;
      refusal = error;
    }
  }
  throw new ToolError(`${model} has no ONNX weights. Choose a model that has onnx/model.onnx.`, { cause: refusal });
}
