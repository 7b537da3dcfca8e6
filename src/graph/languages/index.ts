import { grammarFor, type GrammarId } from "../../syntax/grammars";
import type { FileFacts } from "../facts";

/** Reads one file. `source` has no lone carriage returns. */
export type Extractor = (path: string, source: string, isTestFile: boolean) => Promise<FileFacts>;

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

export function languageFor(path: string): string | undefined {
  return /\.(md|mdx|markdown)$/i.test(path) ? "markdown" : grammarFor(path);
}

const testFolder = /(^|\/)(tests?|__tests__|specs?|e2e|[\w.]+\.Tests?)\//i;
const testFile =
  /(^|\/)(test_[^/]*|tests?\.py|conftest\.py)$|[._-](test|spec|tests|unittest)\.\w+$|[a-z\d](Tests?|Spec|IT)\.(java|kt|cs|php|swift)$/;

export function isTestPath(path: string): boolean {
  return testFolder.test(path) || testFile.test(path);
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

const families: Record<string, string> = { tsx: "typescript", javascript: "typescript", c: "cpp", kotlin: "java" };

/** Languages of one family can use each other's definitions. */
export function familyOf(language: string | undefined): string | undefined {
  return families[language ?? ""] ?? language;
}
