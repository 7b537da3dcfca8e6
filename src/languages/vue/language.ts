import type { Language } from "../shared/language";
import { embedding } from "../typescript/language";

export const vue: Language = {
  id: "vue",
  extensions: [".vue"],
  ...embedding(async () => (await import("./extract")).scriptsOf),
  extractor: async () => (await import("./extract")).extract,
};
