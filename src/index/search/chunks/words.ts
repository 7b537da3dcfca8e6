const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const notAscii = /[\u0080-\uffff]/;

/** Puts spaces inside `camelCase` and `HTTPServer`. */
function separateWords(text: string): string {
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

/** Common in what people write about any fault. They are rare in code, so BM25 would take them for clues. */
export const fillerWords = setOf(`about above actual actually additional after again all allow almost already also
  although always am any anymore anything appear appears around because before behavior behaviour being believe below
  better both breaks broken bug but cannot cause caused causes correct correctly could couldn crash crashes currently
  d describe description did didn doesn doing don done during e each easily eg either else enough environment etc even
  example expect expected fails fine fix fixed following found g give given gives good got had happen happens happy
  having hello here hi however idea ie imo incorrect incorrectly instead isn issue just know let like likely ll look
  looks m make makes many may maybe me might more most much must my need needs nice no not now old once one only other
  our out over please possible pr pretty probably problem produce properly propose provide quite rather re really
  reason regression reproduce reproducible result same say see seem seems seen several shouldn simple simply since
  some something sometimes step steps still such suggest summary support sure t take thank thanks them they thing
  think though through too tried try trying two unfortunately until up us use used useful uses using ve version very
  via want wasn way well while why within without won work worked working works wrong yet your`);

/** Words of programming languages, which most functions share and no description of one holds. */
export const keywords =
  setOf(`abstract and any args as async await bool boolean break case catch class cls const continue
  def default defer do elif else end enum err except export extends false final finally fn for from fun func function go
  if impl implements import in instanceof int interface is kwargs lambda let match mut new nil none not null number of or
  override pass private protected pub public raise range readonly return self static str string struct super switch this
  throw throws true try type typeof undefined unknown val var void while with yield`);
