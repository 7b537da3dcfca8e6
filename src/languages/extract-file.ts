import { isTestFile, languageById, languageOf } from "./index";
import type { Extractor, FileFacts } from "./shared/facts";
import type { Language } from "./shared/language";

const extractors = new Map<Language, Extractor>();

/** A file in a language that is not read defines nothing. A language's code and grammar are loaded on first use. */
export async function extractFile(path: string, source: string): Promise<FileFacts> {
  const byExtension = languageOf(path);
  const language = languageById(byExtension?.readAs?.(source)) ?? byExtension;
  if (!language) return { language: "", definitions: [], unparsed: [], model: null };
  if (!extractors.has(language)) extractors.set(language, await language.extractor(language));
  // Editors end a line at a lone carriage return, and the grammars do not.
  return extractors.get(language)!(path, source.replace(/\r(?!\n)/g, "\n"), isTestFile(path, source));
}
