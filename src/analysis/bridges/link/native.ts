import { posix } from "node:path";
import type { Entity } from "../../graph-view";
import type { BridgeFacts } from "../facts";
import type { Crossing } from "./crossing";
import { hole, type Names } from "./names";

const script = /\.(py|[cm]?[jt]s|sh|bash|rb|php|go)$/;
const nativeLanguages = "f.language IN ('c', 'cpp', 'rust', 'go') AND n.label = 'Function'";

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
  for (const { name, library, mechanism, line } of facts.foreignCalls) {
    const binding = library ? (await names.value(path, library)).binding : undefined;
    const isNative =
      !library || binding?.kind === "library" || (binding?.kind === "import" && binding.module.endsWith(".node"));
    const from = isNative && view.at(path, line);
    if (!from) continue;
    const found = nativeFunctions(names, name, mechanism);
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

function startedFile({ modules, view }: Names, from: string, words: string[]): string | undefined {
  for (const [place, word] of words.entries()) {
    const module =
      words[place - 1] === "-m" && (modules.pythonModule(from, `${word}.__main__`) ?? modules.pythonModule(from, word));
    if (module) return module;
    const relative = posix.normalize(
      word
        .slice(word.lastIndexOf(hole) + 1)
        .replace(/\\+/g, "/")
        .replace(/^\/+/, ""),
    );
    const file =
      words[place - 1] === "run" && words[place - 2] === "go" && !script.test(relative)
        ? posix.join(relative, "main.go")
        : relative;
    if (!script.test(file)) continue;
    // A built script is started by the name of its output.
    for (const candidate of [file, file.replace(/\.([cm]?)js$/, ".$1ts")]) {
      const beside = posix.join(posix.dirname(from), candidate);
      const found = view.files.has(beside) ? beside : modules.endingWith(from, candidate.replace(/^(\.\.\/)+/, ""));
      if (found && found !== from) return found;
    }
  }
  return undefined;
}

function nativeFunctions({ view }: Names, name: string, mechanism: string): Entity[] {
  // An addon's function is often declared in its own language's style: `addOne` as `add_one` or `AddOne`.
  const styles = [
    name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    name.charAt(0).toUpperCase() + name.slice(1),
  ];
  const found =
    mechanism === "JNI"
      ? view
          .where(`${nativeLanguages} AND n.name GLOB 'Java_*'`)
          .filter((entity) => entity.name.replace(/__.*/, "").endsWith(`_${name}`))
      : [name, ...(mechanism === "native addon" ? styles : [])].flatMap((style) =>
          view.where(`${nativeLanguages} AND n.name = ?`, style),
        );
  const defined = found.filter(
    ({ path }) => !/\.h(h|pp|xx)?$/.test(path) && !(mechanism === "cgo" && path.endsWith(".go")),
  );
  return [...new Map(defined.map((entity) => [entity.id, entity])).values()];
}
