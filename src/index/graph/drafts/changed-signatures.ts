import type { Definition, FileFacts } from "../../../languages/shared/facts";
import { languageById } from "../../../languages";
import { SourceFile } from "../../../languages/shared/resolve/nodes";
import { Flag, Op } from "../../../languages/shared/terms/terms";

export interface ChangedSignature {
  before: Definition;
  after: Definition;
  /** Set if nothing changed but these parameters' names, which concerns only callers that pass them by name. */
  renamedParameters?: string[];
}

interface Callable {
  definition: Definition;
  parameters: { name: string; isOptional: boolean }[];
}

/** The functions of a file that are no longer called as they were: renamed, or with another signature. */
export function changedSignatures(before: FileFacts, after: FileFacts): ChangedSignature[] {
  const [old, present] = [callablesOf(before), callablesOf(after)];
  const byId = ({ definition }: Callable): string => definition.symbolId;
  const [oldById, presentById] = [Map.groupBy(old, byId), Map.groupBy(present, byId)];
  const [gone, added] = [unmatched(old, presentById), unmatched(present, oldById)];
  const pairs: [Callable, Callable][] = [];
  for (const [id, versions] of oldById) {
    // Of overloads, those that are still there as they were have not changed.
    const now = presentById.get(id) ?? [];
    const lost = versions.find((it) => !now.some((other) => isSame(it, other)));
    const fresh = now.find((it) => !versions.some((other) => isSame(it, other)));
    if (lost && fresh) pairs.push([lost, fresh]);
  }
  for (const [place, lost] of gone) {
    const fresh = added.get(place);
    if (fresh?.length === lost.length) pairs.push(...lost.map((it, at): [Callable, Callable] => [it, fresh[at]!]));
  }
  const isHalfWritten = ({ startLine, nameLine, signature }: Definition): boolean =>
    after.unparsed.some(([first, last]) => first <= nameLine && last >= startLine) || !signature;
  return pairs
    .filter(([was, is]) => !isHalfWritten(is.definition) && !onlyAddsOptional(was, is))
    .map(([was, is]) => ({ before: was.definition, after: is.definition, renamedParameters: renamed(was, is) }));
}

function callablesOf(facts: FileFacts): Callable[] {
  const nodes = facts.model ? new SourceFile("", facts).nodes : [];
  const functions = new Map(
    nodes.flatMap(({ op, definition, kids: [value] }) =>
      op === Op.Declaration && value?.op === Op.Function ? [[definition, value] as const] : [],
    ),
  );
  // Without a named constructor, a class may take its parameters in its own heading.
  const hasPrimaryConstructors = !languageById(facts.language)?.constructorNames?.length;
  return facts.definitions.flatMap((definition, at) => {
    const { label, signature, isTest } = definition;
    const isCallable =
      /Function|Method/.test(label) || (label === "Class" && hasPrimaryConstructors && signature.includes("("));
    if (!isCallable || isTest) return [];
    const parameters = (functions.get(at)?.kid(0).kids ?? []).map(({ text, flags }) => ({
      name: text,
      isOptional: (flags & (Flag.Optional | Flag.Rest | Flag.KeywordRest)) !== 0,
    }));
    return { definition, parameters };
  });
}

/** The stored signature is cut at some length, so the parameters are compared too. */
function isSame(a: Callable, b: Callable): boolean {
  const words = ({ definition }: Callable): string => definition.signature.replace(/^export |\s/g, "");
  return words(a) === words(b) && JSON.stringify(a.parameters) === JSON.stringify(b.parameters);
}

/** Those that the other version lacks, by their owner and the function before them that both have. A rename keeps that place. */
function unmatched(callables: Callable[], others: Map<string, unknown>): Map<string, Callable[]> {
  const places = new Map<string, Callable[]>();
  let previous = "";
  for (const callable of callables) {
    const { symbolId, name } = callable.definition;
    const place = `${symbolId.slice(0, -name.length)} ${previous}`;
    if (others.has(symbolId)) previous = symbolId;
    else places.set(place, [...(places.get(place) ?? []), callable]);
  }
  return places;
}

function onlyAddsOptional(was: Callable, is: Callable): boolean {
  const added = is.parameters.slice(was.parameters.length);
  if (!added.length || !added.every(({ isOptional }) => isOptional)) return false;
  const [old, present] = [was.definition.signature, is.definition.signature];
  let shared = 0;
  while (shared < old.length && old[shared] === present[shared]) shared++;
  return /^(\)|$)/.test(old.slice(shared)) && present.endsWith(old.slice(shared));
}

function renamed(was: Callable, is: Callable): string[] | undefined {
  const [old, present] = [was, is].map(({ parameters }) => parameters.map(({ name }) => name)) as [string[], string[]];
  const lost = old.filter((name) => !present.includes(name));
  if (!lost.length || old.length !== present.length) return undefined;
  const newName = (word: string): string => (lost.includes(word) ? present[old.indexOf(word)]! : word);
  const isAll = was.definition.signature.replace(/[\p{L}\p{N}_$]+/gu, newName) === is.definition.signature;
  return isAll ? lost : undefined;
}
