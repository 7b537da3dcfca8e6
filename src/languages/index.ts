// What the registered languages say about a file.
import { languages } from "./registry";
import type { Language, Manifest, Tokens } from "./shared/language";

const byId = new Map(languages.map((language) => [language.id, language]));
const byExtension = new Map(languages.flatMap((language) => language.extensions.map((it) => [it, language] as const)));
const manifests = languages.flatMap((language) => language.manifests ?? []);

export function languageOf(path: string): Language | undefined {
  return byExtension.get(path.slice(path.lastIndexOf(".")).toLowerCase());
}

export function languageById(id: string | null | undefined): Language | undefined {
  return byId.get(id ?? "");
}

/** The languages that a user means by a name, in any letter case. */
export function languagesNamed(name: string): Language[] {
  const wanted = name.trim().toLowerCase();
  return languages.filter(({ id, aliases }) => id === wanted || aliases?.includes(wanted));
}

export function familyOf(language: Language | undefined): string | undefined {
  return language?.family ?? language?.id;
}

export function isCodeFile(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && !language.isProse;
}

const testFolder = /(^|\/)(tests?|__tests__|e2e|[\w.]+\.Tests?)\//i;
/** Among the product's sources, such a folder is about a specification. */
const specFolder = /^(?!(.*\/)?(src|lib|pkg|internal)\/(.*\/)?specs?\/)(.*\/)?specs?\//i;
const testFile = /(^|\/)test_[^/]*$|[._-](test|spec|tests|unittest)\.\w+$/;

export function isTestFile(path: string, source = ""): boolean {
  return languageOf(path)?.isTestFile?.(path, source) ?? [testFolder, specFolder, testFile].some((it) => it.test(path));
}

export function manifestOf(path: string): Manifest | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return manifests.find((manifest) => manifest.name.test(name));
}

/** The name of the package that a manifest declares, if it declares one. */
export function packageNameIn(path: string, text: string): string | undefined {
  const name = unlessMalformed(() => manifestOf(path)?.packageName?.(text));
  return typeof name === "string" && name ? name : undefined;
}

export function dependenciesIn(path: string, text: string): string[] {
  return [...new Set(unlessMalformed(() => manifestOf(path)?.dependencies?.(text)))];
}

function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** The families of languages whose imports this file steers. */
export function familiesConfiguredBy(path: string): string[] {
  return languages.filter((it) => it.importConfiguration?.test(path)).map((it) => familyOf(it)!);
}

export function tokensOf(language: Language | undefined): Required<Tokens> {
  return {
    // Nothing is taken for a comment in a language that is not known.
    comment: !language ? "(?!)" : String.raw`(?<![\\:])\/\/.*|(?<![\\\w*])\/\*[^]*?\*\/`,
    string: String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`,
    import: "(?!)",
    ...language?.tokens,
  };
}
