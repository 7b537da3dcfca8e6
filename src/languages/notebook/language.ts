import { python } from "../python/language";
import type { Language } from "../shared/language";

export const notebook: Language = {
  id: "notebook",
  extensions: [".ipynb"],
  family: python.id,
  hasExactNames: true,
  // Most of a notebook is its outputs.
  sizeFactor: 30,
  constructorNames: python.constructorNames,
  hooks: python.hooks,
  extractor: async () => (await import("./extract")).extract,
  stackTrace: python.stackTrace,
  readableText: async () => (await import("./readable-text")).readableText,
  resolution: python.resolution,
};
