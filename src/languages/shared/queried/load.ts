import type { Language } from "../language";
import type { QuerySyntax } from "./syntax";

/** The extractor and the resolution rules of a language that is read through tree-sitter queries. */
export function queried(load: () => Promise<{ syntax: QuerySyntax }>): Pick<Language, "extractor" | "resolution"> {
  return {
    extractor: async (language) => (await import("./extract")).queriedExtractor(language, (await load()).syntax),
    resolution: async () => (await load()).syntax.rules,
  };
}
