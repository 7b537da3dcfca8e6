// The parts that the resolvers of the queried languages are put together from.
import { posix } from "node:path";
import type { ResolutionRules, GlobalName } from "../resolve/rules";
import type { Inference } from "../resolve/inference";
import { keys } from "../resolve/keys";
import { foreign, hitsOf, missing, type Lookup } from "../resolve/lookup";
import type { Node, SourceFile } from "../resolve/nodes";
import type { Named } from "../resolve/names";
import { notKnown, type Type } from "../resolve/values";
import { extensionPrefix, Flag, Op, typePrefix } from "../terms/terms";

/** The marker of a file whose imports hold for all files, and the name under which it declares them. */
export const globalImports = "global imports";

/** What files declare at their top under a name, from those that `isVisible` accepts. */
export function declaredAtTop(
  name: string,
  inference: Inference,
  isVisible: (named: Named) => boolean,
  bare = name.replace(typePrefix, ""),
  withPrivate = false,
): Node[] {
  const paths = inference
    .named(bare)
    .flatMap((named) => (named.symbolId === bare && isVisible(named) ? named.path : []));
  return [...new Set(paths)]
    .flatMap((path) => inference.members.declaredIn(inference.project.source(path)!.module, name) ?? [])
    .filter(({ flags, definition }) => definition >= 0 && (withPrivate || !(flags & Flag.Private)));
}

/** A name as its own file declares or imports it. */
export function inOwnFile({ file, text }: GlobalName, inference: Inference): Lookup {
  return inference.members.find([{ kind: "object", node: file.module }], text);
}

/** Of several definitions, those nearest to a file. A tie between files is left open, unless they are overloads. */
export function nearest(declarations: Node[], from: SourceFile, inference: Inference): Lookup {
  const folders = from.path.split("/");
  const closeness = ({ file }: Node): number => file.path.split("/").findIndex((part, at) => part !== folders[at]);
  const best = Math.max(...declarations.map(closeness));
  const near = declarations.filter((declaration) => closeness(declaration) === best);
  if (!near.length) return foreign;
  if (near.every(({ file }) => file === near[0]!.file)) return hitsOf(near);
  if (near[0]!.kid(0).op !== Op.Function)
    return hitsOf(near.toSorted((a, b) => a.file.path.length - b.file.path.length).slice(0, 1));
  const arities = new Set(near.map((declaration) => declaration.kid(0).kids[0]?.kids.length));
  const { hasOverloads, isBuiltByDefault } = inference.rules;
  const built = new Set(near.flatMap(({ file }) => (isBuiltByDefault?.(file) ? file : [])));
  return hasOverloads && (arities.size === near.length || built.size === 1) ? hitsOf(near) : missing;
}

const otherPlatform =
  /(^|[/_-])(win(dows|32)?|darwin|macos|osx|\w*bsd|kqueue|sunos|solaris|aix|haiku|android|wasm\d*|wasi|mock(s|ed)?|stubs?|dummy|noop|unsupported)[/_.-]/i;

/** For `isBuiltByDefault` where the build's conditions are not read. A file's name tells whether it is for Linux. */
export function isForUsualPlatform({ path }: SourceFile): boolean {
  return !otherPlatform.test(path);
}

/** For languages in which every file sees the names of all others. */
export function sharedGlobal(node: GlobalName, inference: Inference): Lookup {
  const own = inOwnFile(node, inference);
  return own.hits.length
    ? own
    : nearest(
        declaredAtTop(node.text, inference, () => true),
        node.file,
        inference,
      );
}

/** Each pair of a written owner with this name and a class of what a file adds to it. */
export function additionsTo(owner: string, inference: Inference, isVisible = (_path: string): boolean => true): Node[] {
  const name = extensionPrefix + owner;
  return [...new Set(inference.named(name).map(({ path }) => path))]
    .filter(isVisible)
    .flatMap((path) => inference.members.declaredIn(inference.project.source(path)!.module, name) ?? [])
    .map((declaration) => declaration.kid(0));
}

/** The members that any file adds to a class from outside it. */
export function extensions(owner: Node, inference: Inference, isVisible?: (path: string) => boolean): Node[] {
  if (owner.definition < 0) return [];
  return (
    additionsTo(owner.text, inference, isVisible)
      .filter((pair) =>
        inference.typeOf(pair.kid(0)).some(({ kind, node }) => kind === "class" && isSameClass(node, owner, inference)),
      )
      .map((pair) => pair.kid(1))
      // A type's own methods come before those that it has for an interface.
      .sort((a, b) => a.kid(0).kids.length - b.kid(0).kids.length)
  );
}

function isSameClass(a: Node, b: Node, { rules }: Inference): boolean {
  return a === b || (Boolean(rules.reopensClasses) && a.symbolId === b.symbolId);
}

/** The other parts of a class that is declared in several places. */
export function reopenings(owner: Node, inference: Inference): Node[] {
  const own = owner.file.definitions[owner.definition];
  const parts = own
    ? inference
        .named(own.name)
        .filter(
          ({ symbolId, namespace }) =>
            symbolId === own.symbolId && namespace === (own.namespace ?? owner.file.namespace),
        )
    : [];
  return parts.flatMap(({ path, definition }) => {
    const file = inference.project.source(path)!;
    inference.dependOn(file, owner.text);
    return (
      file
        .classAt(definition)
        ?.filter((part) => part !== owner && part.kid(1).kids.length === owner.kid(1).kids.length) ?? []
    );
  });
}

/** A file named by its path from the importer, or by the end of its path if only one file has that. */
export function importedFile(specifier: string, from: SourceFile, { project, dependencies }: Inference): Type {
  dependencies.add(keys.stem(specifier));
  const beside = posix.join(posix.dirname(from.path), specifier);
  const byName = project.remember("by name", () => Map.groupBy(project.paths(), (path) => posix.basename(path)));
  const ending = `/${specifier.replace(/^(\.{0,2}\/)+/, "")}`;
  const matches = project.files.has(beside)
    ? [beside]
    : (byName.get(posix.basename(specifier)) ?? []).filter((path) => `/${path}`.endsWith(ending));
  const file = matches.length === 1 ? project.source(matches[0]!) : undefined;
  return file ? [{ kind: "object", node: file.module }] : notKnown;
}

/** For languages whose files declare a namespace. `seen` lists the namespaces that code in one sees without importing. */
export function namespaced(seen: (namespace: string) => string[]): ResolutionRules {
  const inNamespace = (namespace: string, name: string, inference: Inference): Node[] => {
    const found = declaredAtTop(name, inference, (named) => (named.namespace ?? "") === namespace);
    if (found.length < 2 || found[0]!.kid(0).op === Op.Function) return found;
    return nearest(found, inference.file, inference).hits.map(({ declaration }) => declaration);
  };
  return {
    hasNamespaces: true,
    importOf: (node, inference) =>
      inference.named(`@${node.text}`).length || !node.text ? [{ kind: "package", node, name: node.text }] : notKnown,
    packageName: (specifier) => specifier || undefined,
    packageOf: ({ namespace }) => namespace,
    moduleMember(module, name, declared, inference) {
      if (module.kind !== "package") return declared;
      const found = inNamespace(module.name!, name, inference);
      return found.length ? hitsOf(found) : foreign;
    },
    global(node, inference) {
      const declared = inference.members.declaredIn(node.file.module, node.text);
      if (declared) return hitsOf(declared);
      inference.dependOn(node.file, "", keys.header);
      for (const namespace of new Set([node.file.namespace ?? "", ...node.file.namespaces].flatMap(seen))) {
        const found = inNamespace(namespace, node.text, inference);
        if (found.length) return hitsOf(found);
      }
      const starred = inOwnFile(node, inference);
      if (starred.hits.length) return starred;
      const { members, project } = inference;
      for (const { path } of inference.named(`@${globalImports}`)) {
        const imports = members.typeOf(
          members.find([{ kind: "object", node: project.source(path)!.module }], globalImports),
        );
        const found = members.find(imports, node.text);
        if (found.hits.length) return found;
      }
      return foreign;
    },
  };
}

/** For `seesExtension` where a file must import an extension's namespace or name, or be inside that namespace. */
export function importsExtension({ path, namespace = "" }: Named, inference: Inference): boolean {
  const { file, project } = inference;
  if (path === file.path || !namespace || file.namespaces.some((it) => `${it}.`.startsWith(`${namespace}.`)))
    return true;
  const others = inference.named(`@${globalImports}`).map((it) => project.source(it.path)!);
  for (const other of others) inference.dependOn(other, globalImports);
  // An import may leave out the namespace that it stands in.
  const written = [namespace, namespace.replace(`${file.namespace}.`, "")];
  return [file, ...others].some(({ imports }) => written.some((name) => imports.has(name)));
}

/** Splits `a.b.Outer.Inner` where its classes begin, or else before its last name. */
export function splitAtClass(dotted: string, isWildcard: boolean): { specifier: string; path: string[] } {
  const parts = dotted.split(".");
  const firstClass = parts.findIndex((part) => /^\$?\p{Lu}/u.test(part));
  const at = firstClass >= 0 ? firstClass : parts.length - (isWildcard ? 0 : 1);
  return { specifier: parts.slice(0, at).join("."), path: parts.slice(at) };
}
