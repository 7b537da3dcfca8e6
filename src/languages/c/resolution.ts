import { posix } from "node:path";
import {
  additionsTo,
  declaredAtTop,
  extensions,
  importedFile,
  inOwnFile,
  isForUsualPlatform,
  nearest,
} from "../shared/queried/resolution";
import { Inference } from "../shared/resolve/inference";
import { keys } from "../shared/resolve/keys";
import { foreign, hitsOf, type Lookup } from "../shared/resolve/lookup";
import type { Node, SourceFile } from "../shared/resolve/nodes";
import type { GlobalName, ResolutionRules } from "../shared/resolve/rules";
import { Flag, Op, typePrefix } from "../shared/terms/terms";

/** What C shares with the languages that extend it. Namespaces are looked through, and tell equal names apart. */
export const resolution: ResolutionRules = {
  hasOverloads: true,
  indexesPointers: true,
  isBuiltByDefault: isForUsualPlatform,
  // Only the conditions that do not are stored.
  holds: () => false,
  importOf: ({ text, file }, inference) => importedFile(text, file, inference),
  packageName: (specifier) => specifier.split("/")[0] || undefined,
  global(node, inference) {
    const found = visible(node, inference);
    const name = node.text.replace(typePrefix, "");
    if (found !== foreign || name === "std" || !inference.named(`@${name}`).length) return found;
    return { hits: [], values: [{ kind: "package", node: node.file.module, name }] };
  },
  moduleMember(module, name, declared, inference) {
    if (module.kind !== "package") return declared;
    const node = { text: name, file: module.node.file };
    const { members } = inference;
    const isMember = (declaration: Node): boolean =>
      members.declaredIn(declaration.file.module, `${module.name}::${name}`)?.some((it) => it.kid(0) === declaration) ??
      false;
    // `int kit::open() {…}` reads like a method of a class.
    const outOfLine = additionsTo(module.name!, inference).flatMap(
      (pair) => members.declaredIn(pair.kid(1), name) ?? [],
    );
    if (outOfLine.length) return hitsOf(outOfLine);
    // An inline namespace, a `using` or a macro may stand between a namespace and its member.
    for (const isInside of [isMember, ({ file }: Node) => file.namespaces.includes(module.name!)]) {
      const found = visible(node, inference, isInside);
      if (found !== foreign) return found;
    }
    return inference.rules.global(node, inference);
  },
  extensions,
};

/** A file's own, else what it includes, else what the linker would find. */
function visible(node: GlobalName, inference: Inference, isInside = (_declaration: Node): boolean => true): Lookup {
  const inFile = inOwnFile(node, inference);
  const own = { ...inFile, hits: inFile.hits.filter(({ declaration }) => isInside(declaration)) };
  const isFunction = (declaration: Node): boolean => declaration.kid(0).op === Op.Function;
  // In C++, a function's overloads may stand in several files.
  const mayHaveOverloads = inference.rules.hasFallbacks && own.hits.every(({ declaration }) => isFunction(declaration));
  if (own.hits.length && !mayHaveOverloads) return own;
  const others = declaredAtTop(node.text, inference, ({ path }) => path !== node.file.path, undefined, true).filter(
    isInside,
  );
  if (!others.length) return own.hits.length ? own : foreign;
  const headers = includedBy(node.file, inference);
  const stem = (path: string): string => posix.parse(path).name;
  const stems = new Set([...headers].map(stem));
  const included = others.filter(({ file }) => headers.has(file.path));
  const linked = others.filter(({ file, flags }) => !headers.has(file.path) && !(flags & Flag.Private));
  // A function that an included header declares is usually defined in the file of that header's name.
  const likely = [...included, ...linked.filter((it) => isFunction(it) && stems.has(stem(it.file.path)))];
  if (own.hits.length) return { ...own, hits: [...own.hits, ...hitsOf(likely.filter(isFunction)).hits] };
  if (likely.length && likely.every(isFunction) && (inference.rules.hasFallbacks || likely.length === 1))
    return hitsOf(likely);
  return nearest(included.length ? included : likely.length ? likely : linked, node.file, inference);
}

const includesByInference = new WeakMap<Inference, Map<SourceFile, Set<string>>>();

/** The files that a file includes, at any depth. */
function includedBy(start: SourceFile, inference: Inference): Set<string> {
  const known = includesByInference.get(inference) ?? includesByInference.set(inference, new Map()).get(inference)!;
  if (!known.has(start)) {
    const files = new Set([start]);
    for (const file of files) {
      inference.dependOn(file, "", keys.header);
      for (const specifier of file.imports)
        for (const { node } of importedFile(specifier, file, inference)) files.add(node.file);
    }
    known.set(start, new Set([...files].slice(1).map(({ path }) => path)));
  }
  return known.get(start)!;
}
