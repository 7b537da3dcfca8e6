import { grammarFor } from "../../syntax/grammars";

export function languageFor(path: string): string | undefined {
  return /\.(md|mdx|markdown)$/i.test(path) ? "markdown" : grammarFor(path);
}

const testFolder = /(^|\/)(tests?|__tests__|specs?|e2e|[\w.]+\.Tests?)\//i;
const testFile =
  /(^|\/)(test_[^/]*|tests?\.py|conftest\.py)$|[._-](test|spec|tests|unittest)\.\w+$|[a-z\d](Tests?|Spec|IT)\.(java|kt|cs|php|swift)$/;

export function isTestPath(path: string): boolean {
  return testFolder.test(path) || testFile.test(path);
}

const families: Record<string, string> = { tsx: "typescript", javascript: "typescript", c: "cpp", kotlin: "java" };

/** Languages of one family can use each other's definitions. */
export function familyOf(language: string | undefined): string | undefined {
  return families[language ?? ""] ?? language;
}
