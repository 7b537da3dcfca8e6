import { execFileSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import path from "node:path";
import { downloadFromHub } from "../../../src/base/hugging-face";

const tools = path.join(import.meta.dirname, "..", "..", "..", ".tools");

/** The path of a small, real instruct model as GGUF. It is downloaded and converted once. */
export async function smallModel(model = "HuggingFaceTB/SmolLM2-135M-Instruct") {
  const folder = path.join(tools, "chat-models");
  const gguf = path.join(folder, model, "model.gguf");
  if (existsSync(gguf)) return gguf;
  for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]) {
    await downloadFromHub({ model, file, folder, env: process.env });
  }
  const python = path.join(tools, "python", process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  execFileSync(python, [path.join(import.meta.dirname, "convert.py"), path.dirname(gguf), `${gguf}.part`]);
  renameSync(`${gguf}.part`, gguf);
  return gguf;
}
