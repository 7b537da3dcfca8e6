import type { Language } from "../shared/language";

export const markdown: Language = {
  id: "markdown",
  extensions: [".md", ".mdx", ".markdown"],
  isProse: true,
  extractor: async () => (await import("./extract")).extractMarkdown,
};
