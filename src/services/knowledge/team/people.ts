import { ToolError } from "../../../base/errors";
import { didYouMean, similarNames } from "../../../base/similar";

export interface Person {
  name: string;
  /** Every other name and address that means them. */
  aliases: string[];
}

export interface Identity {
  name: string;
  email?: string;
}

/** Addresses that many people leave as their computer set them. */
const sharedAddress = /^(root|admin|user|you|noreply|no-reply|git|none|unknown|ubuntu)@|^[^@]*$/i;

/** `Lee, Ann`, `ann.lee` and `Ánn Lee` all give `ann lee`. */
function wordsOf(name: string): string[] {
  const ordered = name
    .split(",")
    .reverse()
    .join(" ")
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return (
    ordered
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** What is enough by itself to say that two identities are one person: an address, or a whole name. */
function strongKeys({ name, email }: Identity): string[] {
  const words = wordsOf(name);
  const address = email && !sharedAddress.test(email) ? email.toLowerCase() : undefined;
  const handle = wordsOf(address?.replace(/^\d+\+|(\+.*)?@.*$/g, "") ?? "");
  const isHandleWhole = handle.length > 1 || address?.endsWith("users.noreply.github.com");
  return [words.join("") || name, ...(address ? [address] : []), ...(isHandleWhole ? [handle.join("")] : [])];
}

/** Whether `short` (`Ann`, `Ann L.`, `alee`) can stand for a full name. */
function abbreviates(short: string[], full: string[]): boolean {
  const [first = "", last = ""] = [full[0], full.at(-1)];
  if (full.length < 2 || short.join("") === full.join("")) return false;
  if (short.length === 1) return [first, first[0] + last, first + last[0]].includes(short[0] ?? "");
  return short.length === 2 && short[0] === first && (short[1] === last[0] || (full.length > 2 && short[1] === last));
}

/** The people of a team, with each one's several names and addresses merged. A short name that fits two stays apart. */
export class People {
  readonly all: Person[];
  private readonly byKey = new Map<string, Person>();

  constructor(identities: Identity[]) {
    const parent = new Map<string, string>();
    const root = (key: string): string => (parent.has(key) ? root(parent.get(key) ?? key) : key);
    const join = (a: string, b: string): void => void (root(a) !== root(b) && parent.set(root(a), root(b)));
    const distinct = [
      ...new Map(identities.map((identity) => [`${identity.name} ${identity.email}`, identity])).values(),
    ];
    const keyOf = (identity: Identity): string => strongKeys(identity)[0] ?? "";
    for (const identity of distinct) for (const key of strongKeys(identity)) join(key, keyOf(identity));
    const named = distinct
      .map((identity) => ({ key: keyOf(identity), words: wordsOf(identity.name) }))
      .sort((a, b) => b.key.length - a.key.length);
    for (const { key, words } of named) {
      const fuller = new Set(named.filter((other) => abbreviates(words, other.words)).map((other) => root(other.key)));
      if (fuller.size === 1) join(key, [...fuller][0] ?? key);
    }
    this.all = [...Map.groupBy(distinct, (identity) => root(keyOf(identity))).values()].map((own) => {
      const fullness = (name: string): number =>
        (/^\p{Lu}\S* \S/u.test(name) && !name.includes(",") ? 100 : 0) + name.length;
      const [name = "", ...others] = [...new Set(own.map((identity) => identity.name))].sort(
        (a, b) => fullness(b) - fullness(a),
      );
      const person = { name, aliases: [...others, ...new Set(own.flatMap(({ email }) => email || []))] };
      for (const key of own.flatMap(strongKeys)) this.byKey.set(key, person);
      return person;
    });
  }

  /** The one name by which answers call someone who is known to be on the team. */
  nameOf(name: string): string {
    return this.byKey.get(wordsOf(name).join("") || name)?.name ?? name;
  }

  /** The person that a user means, or an error that says who they might. */
  find(given: string): Person {
    const exact = this.byKey.get(given.trim().toLowerCase()) ?? this.byKey.get(wordsOf(given).join(""));
    const fitting = exact
      ? [exact]
      : this.all.filter(
          ({ name }) =>
            abbreviates(wordsOf(given), wordsOf(name)) ||
            abbreviates(wordsOf(name), wordsOf(given)) ||
            wordsOf(name).at(-1) === wordsOf(given).join(""),
        );
    if (fitting.length > 1)
      throw new ToolError(`"${given}" could be ${fitting.map(({ name }) => name).join(" or ")}. Give the full name.`);
    if (fitting[0]) return fitting[0];
    const names = this.all.map(({ name }) => name);
    throw new ToolError(
      `Nobody called "${given}" is in the standups or the git history.${didYouMean(similarNames(given, [...names, ...names.map((name) => name.split(" ")[0] ?? name)]))}`,
    );
  }
}
