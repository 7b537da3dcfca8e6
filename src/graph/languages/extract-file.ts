import type { GrammarId } from "../../syntax/grammars";
import type { Extractor, FileFacts } from "../facts";
import { familyOf, isTestPath, languageFor } from "./file-kinds";

/** A language's code and grammar are loaded when a file first needs them. */
async function load(language: string): Promise<Extractor> {
  if (language === "markdown") return (await import("./markdown/extract")).extractMarkdown;
  if (language === "python") return (await import("./python/extract")).extractPython;
  const grammar = language as GrammarId;
  if (familyOf(language) === "typescript") return (await import("./typescript/extract")).scriptExtractor(grammar);
  const [{ queriedExtractor }, { queriedLanguages }] = await Promise.all([
    import("./queried/extract"),
    import("./queried/index"),
  ]);
  return queriedExtractor(grammar, queriedLanguages[language]!);
}

const extractors = new Map<string, Promise<Extractor>>();

/** A file in a language that is not read defines nothing. */
export async function extractFile(path: string, source: string): Promise<FileFacts> {
  const language = languageFor(path);
  if (!language) return { language: "", definitions: [], unparsed: [], model: null };
  let extractor = extractors.get(language);
  if (!extractor) extractors.set(language, (extractor = load(language)));
  // Editors end a line at a lone carriage return, and the grammars do not.
  return (await extractor)(path, source.replace(/\r(?!\n)/g, "\n"), isTestPath(path));
}
