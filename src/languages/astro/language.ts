import type { Language } from "../shared/language";
import { embedding } from "../typescript/language";

export const astro: Language = {
  id: "astro",
  extensions: [".astro"],
  ...embedding(async () => (await import("./extract")).scriptsOf),
  extractor: async () => (await import("./extract")).extract,
};
