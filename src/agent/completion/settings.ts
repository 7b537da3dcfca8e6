import { z } from "zod";
import { defineSetting } from "../../host/settings";

export const completionModelSetting = defineSetting({
  key: "completion.model",
  schema: z.string(),
  default: "",
  description:
    "The fill-in-the-middle model that completes code as you type, as `provider:model`, such as `ollama:qwen2.5-coder:1.5b-base` or `mistral:codestral-latest`. When empty, completion is off.",
  scope: "machine",
});
