import { posix } from "node:path";
import { library } from "../shared/queried/library";
import { declaredAtTop, extensions, inOwnFile, isForUsualPlatform, nearest } from "../shared/queried/resolution";
import type { Inference } from "../shared/resolve/inference";
import { keys } from "../shared/resolve/keys";
import { foreign } from "../shared/resolve/lookup";
import type { Node } from "../shared/resolve/nodes";
import type { SourceSet } from "../shared/resolve/project";
import type { ResolutionRules } from "../shared/resolve/rules";
import { isOutside, notKnown, type Type } from "../shared/resolve/values";
import { Op } from "../shared/terms/terms";
import { holds } from "./conditions";
import { described } from "./library";

/** A number's own method comes before a trait's of that name. */
const numberMethod =
  /^[iuf](\d+|size)[.#]((wrapping|checked|saturating|overflowing)_\w+|(to|from)_(bits|[bln]e_bytes)|pow[if]?|abs|min|max|sqrt|is_(nan|finite)|(leading|trailing)_zeros|count_ones)$/;

export const resolution: ResolutionRules = {
  ...library(described),
  // A field and a method may share a name, and so may the methods of two traits.
  hasOverloads: true,
  forwardingMethod: "deref",
  indexMethod: "index",
  iteratorMethods: ["into_iter", "iter"],
  seesExtension({ symbolId }, inference, { additions, receiver, isExact }) {
    if (numberMethod.test(symbolId)) return false;
    const traits = additions.kid(0).kids;
    // Only a crate's own type can have methods without a trait, so this one is declared by a macro.
    if (!traits.length) return isExact;
    // A trait of the library that is implemented for one of its types adds nothing that a call by name could mean.
    return (
      (isExact || (additions.text.length === 1 && receiver.kind === "instance")) &&
      traits.some((base) => inference.typeOf(base).some((it) => !isOutside(it) && isInScope(it.node, inference)))
    );
  },
  seesPrivate: (importer, owner) =>
    importer === owner ||
    importer.path.startsWith(owner.path.replace(/\b(mod|lib|main)\.rs$/, "").replace(/\.rs$/, "/")),
  isBuiltByDefault: isForUsualPlatform,
  holds,
  moduleKeywords: ["crate", "super", "self"],
  folderModule: /^mod\.rs$/,
  importOf({ text, file }, inference) {
    if (text === "self") return [{ kind: "object", node: file.module }];
    if (text === "super") return parentOf(file.path, inference);
    if (text === "crate") return crateOf(file.path, inference);
    if (text.startsWith("path "))
      return firstModule([posix.join(posix.dirname(file.path), text.slice("path ".length))], inference);
    const name = text.replace("mod ", "");
    const [own, beside] = [
      posix.join(file.path.replace(/\.rs$/, ""), name),
      posix.join(posix.dirname(file.path), name),
    ];
    const places = /(^|\/)(mod|lib|main)\.rs$/.test(file.path) ? [beside] : [own, beside];
    return firstModule(
      places.flatMap((place) => [`${place}.rs`, `${place}/mod.rs`]),
      inference,
    );
  },
  packageName: () => undefined,
  global(node, inference) {
    const own = inOwnFile(node, inference);
    // In `use log::log`, the first name is the crate.
    const hits = own.hits.filter(({ declaration }) => rootOf(declaration.kid(0)) !== node);
    if (hits.length) return { ...own, hits };
    // A macro is visible to all that follows it in its crate.
    if (node.text.endsWith("!"))
      return nearest(
        declaredAtTop(node.text, inference, () => true, node.text.slice(0, -1)),
        node.file,
        inference,
      );
    inference.dependencies.add(keys.configuration("rust"));
    const folder = cratesOf(inference.project).get(node.text);
    return folder === undefined
      ? foreign
      : { hits: [], values: firstModule([posix.join(folder, "src/lib.rs")], inference) };
  },
  moduleMember: (module, name, declared, inference) =>
    name === "super" ? { hits: [], values: parentOf(module.node.file.path, inference) } : declared,
  extensions,
};

/** A trait's methods can be called only where the file names it, or a star import brings it. */
function isInScope({ file: home, text }: Node, inference: Inference): boolean {
  const { file } = inference;
  if (home.isPrelude) return false;
  return file.nodes.some((node) => node.text === text) || inOwnFile({ file, text }, inference).hits.length > 0;
}

function rootOf<T extends { op: Op; kids: T[] }>(node: T): T {
  return node.op === Op.Member ? rootOf(node.kids[0]!) : node;
}

function firstModule(paths: string[], { project, dependencies }: Inference): Type {
  for (const path of paths) {
    dependencies.add(keys.stem(path.replace(/\/mod\.rs$/, "")));
    const file = project.files.has(path) ? project.source(path) : undefined;
    if (file) return [{ kind: "object", node: file.module }];
  }
  return notKnown;
}

function parentOf(path: string, inference: Inference): Type {
  const folder = posix.dirname(path.replace(/\/mod\.rs$/, ""));
  const files = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => posix.join(folder, name))];
  const module = firstModule(files, inference);
  if (module.length || folder === ".") return module;
  // A folder with no file of its own is a `mod name { … }` further up.
  const { members } = inference;
  const outer = parentOf(`${folder}.rs`, inference);
  return members.typeOf(members.find(outer, posix.basename(folder))).filter(({ kind }) => kind === "object");
}

function crateOf(path: string, inference: Inference): Type {
  if (/(^|\/)(lib|main|(bin|tests|examples|benches)\/[^/]+)\.rs$/.test(path)) return firstModule([path], inference);
  const folders = posix
    .dirname(path)
    .split("/")
    .map((_, at, all) => all.slice(0, all.length - at).join("/"));
  return firstModule(
    [...folders, "."].flatMap((folder) => ["lib.rs", "main.rs"].map((name) => posix.join(folder, name))),
    inference,
  );
}

function cratesOf(project: SourceSet): Map<string | undefined, string> {
  return project.remember("crates", () => {
    const manifests = project.paths().filter((path) => posix.basename(path) === "Cargo.toml");
    const nameIn = (path: string): string | undefined =>
      /^name\s*=\s*"([^"]+)"/m.exec(project.files.readConfig(path) ?? "")?.[1];
    return new Map(manifests.map((path) => [nameIn(path)?.replaceAll("-", "_"), posix.dirname(path)]));
  });
}
