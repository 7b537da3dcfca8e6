import { languageOf, tokensOf } from "../../../languages";
import type { Language } from "../../../languages/shared/language";
import { keywords, wordsOf } from "../chunks/words";

/** What a function is compared by. */
export interface Fingerprint {
  /** MinHash of its token trigrams, with names and literals made alike. */
  shape: Uint32Array;
  words: Map<string, number>;
  callees: Set<string>;
  types: Set<string>;
}

export const hashCount = 64;
const minTokens = 30;

const lexers = new Map<Language | undefined, RegExp>();

/** Its groups are a comment, a literal and a name. */
function lexerOf(language: Language | undefined): RegExp {
  if (!lexers.has(language)) {
    const { comment, string } = tokensOf(language);
    const literal = String.raw`${string}|\x60[^\x60]*\x60|\d[\w.]*`;
    const name = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`;
    lexers.set(language, new RegExp(`(?<comment>${comment})|(?<literal>${literal})|(?<name>${name})|\\S`, "gm"));
  }
  return lexers.get(language)!;
}

/** Undefined for a function so short that likeness means nothing. */
export function fingerprintOf(code: string, file: string): Fingerprint | undefined {
  const kinds: number[] = [];
  const fingerprint = { words: new Map<string, number>(), callees: new Set<string>(), types: new Set<string>() };
  const names = new Map<string, number>();
  for (const match of code.matchAll(lexerOf(languageOf(file)))) {
    const [token] = match;
    const { comment, literal, name } = match.groups!;
    if (comment) continue;
    const isName = name !== undefined && !keywords.has(name.toLowerCase());
    kinds.push(isName ? 1 : literal ? 2 : hashOf(token));
    if (!isName) continue;
    // The first name is the function's own.
    if (names.size && code[match.index + name.length] === "(") fingerprint.callees.add(name);
    if (names.size && /^[A-Z]+[a-z]/.test(name)) fingerprint.types.add(name);
    names.set(name, (names.get(name) ?? 0) + 1);
  }
  if (kinds.length < minTokens) return undefined;
  for (const [name, uses] of names) {
    for (const word of wordsOf(name)) fingerprint.words.set(word, (fingerprint.words.get(word) ?? 0) + uses);
  }
  return { words: fingerprint.words, callees: fingerprint.callees, types: fingerprint.types, shape: minHash(kinds) };
}

/** Estimates the share of trigrams that two functions have in common. */
export function shapeLikeness(a: Uint32Array, b: Uint32Array): number {
  let same = 0;
  for (let i = 0; i < hashCount; i++) if (a[i] === b[i]) same++;
  return same / hashCount;
}

function minHash(kinds: number[]): Uint32Array {
  const least = new Uint32Array(hashCount).fill(0xffffffff);
  const repeats = new Map<number, number>();
  for (let at = 2; at < kinds.length; at++) {
    const plain = mix(mix(mix(kinds[at - 2]!) + kinds[at - 1]!) + kinds[at]!);
    // With names made alike, few trigrams differ, so each repeat counts as one more.
    const repeat = repeats.get(plain) ?? 0;
    repeats.set(plain, repeat + 1);
    const trigram = mix(plain + repeat);
    for (let i = 0; i < hashCount; i++) {
      const value = mix(trigram + Math.imul(i, 0x9e3779b9)) >>> 0;
      if (value < least[i]!) least[i] = value;
    }
  }
  return least;
}

function hashOf(token: string): number {
  let hash = 3;
  for (let i = 0; i < token.length; i++) hash = mix(hash + token.charCodeAt(i));
  return hash;
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
