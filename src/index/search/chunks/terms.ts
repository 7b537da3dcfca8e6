// The terms by which text is indexed and searched. A term is a hash, so that an index is a few arrays of numbers.
import { stemmer } from "stemmer";
import { keywords, stopWords, wordsOf } from "./words";

export interface IdentifierTerms {
  words: string[];
  /** One for each word. */
  terms: number[];
  /** For several words, the term of them joined, so that `QuerySet`, `query_set` and `queryset` meet. */
  joined?: number;
  /** The terms that form pairs with their neighbours: all but those of stop words and keywords. */
  paired: number[];
}

export const identifierPattern = /[\p{L}\p{N}\p{M}_$]+/gu;
const asciiIdentifierPattern = /[\w$]+/g;
const notAscii = /[\u0080-\uffff]/;
const maxCachedIdentifiers = 100_000;
const cache = new Map<string, IdentifierTerms>();

/** The term of a word in lower case: the FNV-1a hash of its stem, as a small integer that is not 0. */
export function termOf(word: string): number {
  const plain = notAscii.test(word) ? word.normalize("NFD").replace(/(?<=\p{sc=Latin})\p{M}+/gu, "") : word;
  const stem = stemmer(plain);
  let hash = 0x811c9dc5;
  for (let i = 0; i < stem.length; i++) hash = Math.imul(hash ^ stem.charCodeAt(i), 0x01000193);
  return hash >> 1 || 1;
}

/** The term of two words in a row, by which a quoted message or a pasted line is found. */
export function pairTerm(first: number, second: number): number {
  const mixed = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) >> 1 || 1;
}

export function termsOfIdentifier(identifier: string): IdentifierTerms {
  let known = cache.get(identifier);
  if (known) return known;
  const words = wordsOf(identifier);
  const terms = words.map(termOf);
  known = {
    words,
    terms,
    joined: words.length > 1 ? termOf(words.join("")) : undefined,
    paired: terms.filter((_, i) => !stopWords.has(words[i]!) && !keywords.has(words[i]!)),
  };
  if (cache.size >= maxCachedIdentifiers) cache.clear();
  // A match is a slice of its file's text, and would keep all of that in memory.
  cache.set(Buffer.from(identifier).toString(), known);
  return known;
}

export function identifiersIn(text: string): IdentifierTerms[] {
  return (text.match(notAscii.test(text) ? identifierPattern : asciiIdentifierPattern) ?? []).map(termsOfIdentifier);
}

export function forEachTerm(identifiers: IdentifierTerms[], visit: (term: number) => void): void {
  for (const { terms, joined } of identifiers) {
    for (const term of terms) visit(term);
    if (joined) visit(joined);
  }
}

export function forEachPair(identifiers: IdentifierTerms[], visit: (term: number) => void): void {
  let previous = 0;
  for (const { paired } of identifiers) {
    for (const term of paired) {
      if (previous) visit(pairTerm(previous, term));
      previous = term;
    }
  }
}
