import type { Language } from "../shared/language";
import { embedding } from "../typescript/language";

export const html: Language = {
  id: "html",
  extensions: [".html", ".htm"],
  ...embedding(async () => (await import("./extract")).scriptsOf),
  extractor: async () => (await import("./extract")).extract,
};
