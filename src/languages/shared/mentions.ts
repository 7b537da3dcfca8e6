import { languageOf, tokensOf } from "../../languages";
import type { Language } from "../../languages/shared/language";

/** One appearance of a word in source text. Comments and docstrings hold none. */
export interface Mention {
  word: string;
  line: number;
  kind: "name" | "member" | "string" | "import";
}

const word = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const lexers = new Map<Language | undefined, RegExp>();

function lexerOf(language: Language | undefined): RegExp {
  if (!lexers.has(language)) {
    const { comment, import: imports, string } = tokensOf(language);
    lexers.set(language, new RegExp(`(${comment})|(${imports})|(${string})|(\\.\\s*)?(${word})`, "gmu"));
  }
  return lexers.get(language)!;
}

const words = new RegExp(word, "gu");

/**
 * Every word of a file, found without parsing. Resolution misses what is reached by reflection or through a value of
 * unknown type, so a claim that nothing reaches a symbol is checked against these.
 */
export function* mentionsIn(path: string, source: string): Generator<Mention> {
  const text = source.replace(/\r\n?/g, "\n");
  let [line, lineEnd] = [1, text.indexOf("\n")];
  const lineAt = (offset: number): number => {
    for (; lineEnd >= 0 && lineEnd < offset; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    return line;
  };
  for (const match of text.matchAll(lexerOf(languageOf(path)))) {
    const [whole, , imported, string, dot, name] = match;
    if (name) yield { word: name, line: lineAt(match.index + whole.length - 1), kind: dot ? "member" : "name" };
    else if (imported ?? string)
      for (const inner of whole.matchAll(words))
        yield { word: inner[0], line: lineAt(match.index + inner.index), kind: imported ? "import" : "string" };
  }
}

export function identifiersIn(text: string): Set<string> {
  return new Set(text.match(words));
}

/** `parseHTTPResponse` and `parse_http_response` as `parse`, `http`, `response`. */
export function termsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu) ?? []).map((term) => term.toLowerCase());
}
