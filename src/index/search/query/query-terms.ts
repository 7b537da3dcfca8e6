import { forEachPair, identifierPattern, identifiersIn, termOf, termsOfIdentifier } from "../chunks/terms";
import { fillerWords, stopWords } from "../chunks/words";
import type { Query } from "./query";

export interface QueryTerm {
  weight: number;
  /** From 0 to 1. */
  titleWeight: number;
  /** As the query has it. Absent for a pair of words. */
  word?: string;
  /** The start of a word, such as `arg`. It counts only if the project has it in a name. */
  isAbbreviation?: boolean;
}

export type QueryTerms = Map<number, QueryTerm>;
type Occurrences = Map<number, { count: number; word: string; isAbbreviation: boolean }>;

/** How much an occurrence counts, against a word in the prose. */
const counts = { title: 3, code: 0.3, filler: 0.2, joinedNeighbours: 0.5, abbreviation: 0.3 };
/** BM25's k3: a word that is repeated counts at most this much more. */
const saturation = 3;

/** The terms to look for, each with how much it says about the query. */
export function termsOfQuery({
  kind,
  title,
  prose,
  code,
}: Pick<Query, "kind" | "title" | "prose" | "code">): QueryTerms {
  const [inTitle, inRest]: [Occurrences, Occurrences] = [new Map(), new Map()];
  const filler = kind === "question" ? 1 : counts.filler;
  countWords(title, 1, filler, inTitle);
  countWords(prose, 1, filler, inRest);
  countWords(code, counts.code, filler, inRest);
  const terms: QueryTerms = new Map();
  for (const [term, { word }] of [...inRest, ...inTitle]) {
    const [first, later] = [inTitle.get(term), inRest.get(term)];
    const [titleWeight, repeats] = [Math.min(1, first?.count ?? 0), later?.count ?? 0];
    const weight = counts.title * titleWeight + (repeats * (saturation + 1)) / (repeats + saturation);
    const isAbbreviation = first?.isAbbreviation !== false && later?.isAbbreviation !== false;
    terms.set(term, { weight, titleWeight, word, isAbbreviation });
  }
  if (!terms.size) {
    // A query such as `is` has nothing but stop words.
    for (const { words } of identifiersIn(title))
      terms.set(termOf(words[0] ?? ""), { weight: 1, titleWeight: 1, word: words[0] });
  }
  for (const text of [code, prose])
    forEachPair(identifiersIn(text), (pair) => terms.set(pair, { weight: 1, titleWeight: 0 }));
  forEachPair(identifiersIn(title), (pair) => terms.set(pair, { weight: 2, titleWeight: 0 }));
  return terms;
}

function countWords(text: string, scale: number, filler: number, found: Occurrences): void {
  const add = (term: number, word: string, count: number, isAbbreviation = false): void => {
    const known = found.get(term);
    const total = (known?.count ?? 0) + scale * count;
    found.set(term, { count: total, word, isAbbreviation: isAbbreviation && known?.isAbbreviation !== false });
  };
  let previous: string | undefined;
  for (const identifier of text.match(identifierPattern) ?? []) {
    const { words, terms, joined } = termsOfIdentifier(identifier);
    words.forEach((word, i) => {
      if (!stopWords.has(word))
        add(terms[i]!, word, !joined && (fillerWords.has(word) || /^\d\d?$/.test(word)) ? filler : 1);
    });
    if (joined) add(joined, identifier, 1);
    const plain = !joined && /^[a-z]{1,24}$/i.test(identifier) && !stopWords.has(words[0]!) ? words[0] : undefined;
    // People write "time zone" for `timezone`, and "argument" for `arg`.
    if (plain && previous) add(termOf(previous + plain), `${previous} ${plain}`, counts.joinedNeighbours);
    for (let length = 3; plain && !fillerWords.has(plain) && length < plain.length - 2; length++) {
      const start = plain.slice(0, length);
      const term = termsOfIdentifier(start).terms[0]!;
      if (term !== terms[0] && !stopWords.has(start)) add(term, plain, counts.abbreviation, true);
    }
    previous = plain;
  }
}
