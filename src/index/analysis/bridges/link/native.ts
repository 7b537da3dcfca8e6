import { posix } from "node:path";
import { languageOf } from "../../../../languages";
import { languages } from "../../../../languages/registry";
import type { BridgeFacts } from "../../../../languages/shared/bridges/facts";
import { GraphView, type Entity } from "../../graph-view";
import type { Crossing } from "./crossing";
import { hole, type Names } from "./names";
import { nearest } from "./nearest";

const nativeIds = languages.filter((it) => it.isNative).map(({ id }) => `'${id}'`);
const isNativeFunction = `f.language IN (${nativeIds.join()}) AND n.label = 'Function'`;

export async function linkNative(names: Names, path: string, facts: BridgeFacts): Promise<Crossing[]> {
  const { view } = names;
  const bridges: Crossing[] = [];
  for (const { words, line } of facts.processes) {
    const texts = await Promise.all(words.map((word) => names.text(path, word)));
    const started = startedFile(
      names,
      path,
      texts.flatMap((text) => text.split(/[\s"']+/)),
    );
    const from = view.at(path, line);
    const to =
      started && (view.definitionsIn(started).find(({ symbolId }) => symbolId === "main") ?? view.fileEntity(started));
    if (from && to)
      bridges.push({ bridge: "subprocess", via: to.path, from, to, line, tier: "usage_contextual", confidence: 0.8 });
  }
  for (const { name, symbol, library, mechanism, line } of facts.foreignCalls) {
    const binding = library ? (await names.value(path, library)).binding : undefined;
    const isNative =
      !library || binding?.kind === "library" || (binding?.kind === "import" && binding.module.endsWith(".node"));
    const from = isNative && view.at(path, line);
    if (!from) continue;
    const found = nativeFunctions(view, path, name, symbol);
    for (const to of found.slice(0, 3))
      bridges.push({
        bridge: "ffi",
        via: `${mechanism}: ${name}`,
        from,
        to,
        line,
        tier: "usage_contextual",
        confidence: found.length > 1 ? 0.6 : 0.8,
      });
  }
  return bridges;
}

function startedFile({ imports, view }: Names, from: string, words: string[]): string | undefined {
  for (const [place, written] of words.entries()) {
    const tail = written.slice(written.lastIndexOf(hole) + 1);
    const word = posix.normalize(tail.replace(/\\+/g, "/").replace(/^\/+/, ""));
    for (const [language, { launchTargets }] of view.analyses) {
      for (const target of launchTargets?.(word, words.slice(0, place)) ?? []) {
        const found =
          "module" in target
            ? imports.moduleFrom(posix.dirname(from), language, target.module)
            : fileNamed(view, from, target.file);
        if (found) return found;
      }
    }
    const found = languageOf(word)?.isScript && fileNamed(view, from, word);
    if (found) return found;
  }
  return undefined;
}

/** A command's working folder is not known, so this is the nearest file whose path ends so. */
function fileNamed(view: GraphView, from: string, relative: string): string | undefined {
  const beside = posix.join(posix.dirname(from), relative);
  const ending = `/${relative.replace(/^(\.\.\/)+/, "")}`;
  const named = view.files.has(beside) ? [beside] : [...view.files.keys()].filter((it) => `/${it}`.endsWith(ending));
  return nearest(from, named, (path) => path).find((path) => path !== from);
}

function nativeFunctions(view: GraphView, caller: string, name: string, symbol: string | undefined): Entity[] {
  // A function is often declared in its own language's style: `addOne` as `add_one` or `AddOne`.
  const styles = [
    name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    name.charAt(0).toUpperCase() + name.slice(1),
  ];
  const named = (text: string): Entity[] => view.where(`${isNativeFunction} AND n.name = ?`, text);
  const pattern = symbol && new RegExp(symbol);
  const exact = pattern
    ? view.where(`${isNativeFunction} AND instr(n.name, ?)`, name).filter((it) => pattern.test(it.name))
    : named(name);
  const isForeign = ({ path }: Entity): boolean => languageOf(path) !== languageOf(caller);
  return (exact.some(isForeign) ? exact : [...new Set(styles)].flatMap(named)).filter(isForeign);
}
