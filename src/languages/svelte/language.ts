import type { Language } from "../shared/language";
import { embedding } from "../typescript/language";

export const svelte: Language = {
  id: "svelte",
  extensions: [".svelte"],
  ...embedding(async () => (await import("./extract")).scriptsOf),
  extractor: async () => (await import("./extract")).extract,
};
