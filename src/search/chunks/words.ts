import type { Chunk } from "./chunk";

const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const notAscii = /[\u0080-\uffff]/;

/** Puts spaces inside `camelCase` and `HTTPServer`. SQLite's tokenizer does the rest, underscores included. */
export function separateWords(text: string): string {
  if (!notAscii.test(text)) return text.replace(/[A-Z](?:(?<=[a-z\d].)|(?<=[A-Z].)(?=[a-z]{2}))/g, " $&");
  return text.replace(/\p{Lu}(?:(?<=[\p{Ll}\d].)|(?<=\p{Lu}.)(?=\p{Ll}{2}))/gu, " $&").replace(unspacedScript, " $& ");
}

export function wordsOf(text: string): string[] {
  return (
    separateWords(text)
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  );
}

const securityWord =
  /^(o?auth(n|z|enticat\w+|ori[sz]\w+)?|crypt\w*|(en|de)crypt\w*|secrets?|tokens?|passwords?|credentials?|permissions?|security|sessions?|login|jwt|acl|csrf)$/;

/** Whether a path or a name holds a word such as `auth` or `token`. */
export function namesSecurity(text: string): boolean {
  return wordsOf(text).some((word) => securityWord.test(word));
}

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

export const stopWords = setOf(`a an and are as at be been by can do does for from has have how i if in into is it its
  of on or s should so than that the their then there these this those to was we were what when where whether which who
  will with would you`);

/** In most of a project's chunks, so BM25 gives them no weight, and would still score every chunk that has one. */
export const commonInCode = setOf("return returns self def const");

/** Words of programming languages, which most functions share and no description of one holds. */
export const keywords =
  setOf(`abstract and any args as async await bool boolean break case catch class cls const continue
  def default defer do elif else end enum err except export extends false final finally fn for from fun func function go
  if impl implements import in instanceof int interface is kwargs lambda let match mut new nil none not null number of or
  override pass private protected pub public raise range readonly return self static str string struct super switch this
  throw throws true try type typeof undefined unknown val var void while with yield`);

/** On the tuning corpora, the small local model finds code no better from more than this, and takes longer. */
const localCodeCharacters = 450;

/** Code as a model is given it: for the local one, its start without indentation or comment marks. */
export function codeForModel(code: string, isLocal: boolean): string {
  if (!isLocal) return code.slice(0, 6000);
  return code
    .replace(/^\s*(?:\/\*+|\*+\/?|\/\/+)/gm, " ")
    .replace(/\s+/g, " ")
    .slice(0, localCodeCharacters);
}

/** What is embedded for a chunk. Its names come first, as words. */
export function embeddingText(chunk: Pick<Chunk, "type" | "name" | "owner">, text: string, isLocal: boolean): string {
  if (chunk.type === "document") return text;
  if (chunk.type === "section") return `${chunk.owner}\n${text}`.trim();
  const title = [chunk.name, chunk.owner].map((name) => wordsOf(name).join(" ")).filter(Boolean);
  return codeForModel([...title, ""].join(".\n") + text, isLocal);
}
