import { distance } from "fastest-levenshtein";
import { termsOf } from "../../../languages/shared/mentions";
import { cite, isCallable, type Entity, type GraphView } from "../graph-view";
import { tally } from "../tally";
import { oldVersionOf, productEntities, type Change, type Remark } from "./change";

const synonyms = [
  ["get", "fetch", "retrieve", "obtain"],
  ["create", "make", "construct"],
  ["delete", "remove", "erase", "destroy"],
  ["update", "modify", "alter"],
  ["validate", "verify"],
  ["find", "lookup", "locate"],
];
/** How often the project must use a word or a style for it to count as the custom. */
const customary = 5;

function styleOf(name: string): string | undefined {
  const bare = name.replace(/^[_#$]+|_+$/g, "");
  if (/^[a-z\d]+(_[a-z\d]+)+$/.test(bare)) return "snake_case";
  if (/^[a-z][a-z\d]*[A-Z]/.test(bare)) return "camelCase";
  return /^[A-Z][a-z]/.test(bare) ? "PascalCase" : undefined;
}

/** New names against the words and styles that the rest of the project uses. */
export function namingRemarks(view: GraphView, change: Change): Remark[] {
  const added = productEntities(change)
    .filter(({ file, entity }) => !oldVersionOf(file, entity) && /^[\w$#]+$/.test(entity.name))
    .map(({ entity }) => entity);
  if (added.length === 0) return [];
  const isNew = new Set(added.map(({ id }) => id));
  const existing = view.where("NOT f.is_test AND n.label <> 'File'").filter(({ id }) => !isNew.has(id));
  const kindOf = (entity: Entity): string =>
    `${/\.\w+$/.exec(entity.path)?.[0]} ${isCallable(entity) ? "function" : entity.label}`;
  const styles = new Map(
    [...Map.groupBy(existing, kindOf)].map(([kind, same]) => [
      kind,
      tally(same.flatMap(({ name }) => styleOf(name) ?? [])),
    ]),
  );
  const vocabulary = tally(existing.flatMap(({ name }) => termsOf(name)));
  const verbs = tally(existing.filter(isCallable).map(({ name }) => termsOf(name)[0]));
  const common = [...vocabulary].flatMap(([term, uses]) => (term && uses >= 3 && term.length >= 6 ? [term] : []));
  return added.flatMap((entity) => {
    const [style, terms] = [styleOf(entity.name), termsOf(entity.name)];
    const peers = [...(styles.get(kindOf(entity)) ?? [])].sort((a, b) => b[1] - a[1]);
    const [usual, uses = 0] = peers[0] ?? [];
    const ownUses = peers.find(([other]) => other === style)?.[1] ?? 0;
    const verb =
      isCallable(entity) &&
      !verbs.has(terms[0]) &&
      synonyms.find((group) => group.includes(terms[0] ?? ""))?.find((other) => (verbs.get(other) ?? 0) >= customary);
    const misspelt = terms
      .filter((term) => !vocabulary.has(term))
      .flatMap((term) => {
        const near = common.find(
          (other) =>
            Math.abs(term.length - other.length) === 1 &&
            distance(term, other) === 1 &&
            !other.startsWith(term) &&
            !term.startsWith(other),
        );
        return near ? [`"${term}" is new, and one letter from the project's "${near}"`] : [];
      });
    const messages = [
      style && uses >= customary && ownUses * 20 < uses && `is ${style}, where ${uses} others of its kind are ${usual}`,
      verb && `starts with "${terms[0]}", where the project says "${verb}" (${verbs.get(verb)} times)`,
      ...misspelt,
    ];
    return messages.flatMap((message) => (message ? [{ ...cite(entity), message }] : []));
  });
}
