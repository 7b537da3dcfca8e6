import type { FactCache } from "../bridges/fact-cache";
import { Names } from "../bridges/link/names";
import type { GraphView } from "../graph-view";

/** The definitions that a package offers to code outside the project, with their public members. */
export async function publicApi(view: GraphView, cache: FactCache): Promise<Set<number>> {
  const names = await Names.open(view, cache);
  const exported = new Set<number>();
  const opened = new Set<string>();
  const open = async (path: string): Promise<void> => {
    if (opened.has(path)) return;
    opened.add(path);
    for (const entity of view.definitionsIn(path))
      if (entity.isExported && entity.parentId === null) exported.add(entity.id);
    const { bindings, reexports } = await cache.withNames(view, path);
    for (const { module } of reexports) for (const file of names.imports.modules(path, module)) await open(file);
    for (const [local, binding] of Object.entries(bindings)) {
      if (binding.kind !== "import" && local !== "default") continue;
      const meaning = await names.resolve(path, local, local === "default");
      const name = meaning.binding?.kind === "definition" ? meaning.binding.name : meaning.key;
      for (const entity of view.definitionsIn(meaning.path)) if (entity.symbolId === name) exported.add(entity.id);
      // `export * as schemas from "./schemas"` offers a whole module.
      if (binding.kind === "import" && !binding.name && view.analysisOf(path).deadCode?.reexportsModules)
        for (const file of names.imports.modules(path, binding.module)) await open(file);
    }
  };
  const paths = [...view.files.values()].filter(({ isTest }) => !isTest).map(({ path }) => path);
  const read = (path: string): string => view.project.readSource(path) ?? "";
  for (const { deadCode } of new Set(view.analyses.values()))
    for (const entry of deadCode?.entryFiles?.({ paths, read }) ?? []) await open(entry);
  cache.save();
  const bases = Map.groupBy(view.links(["INHERITS"]), ({ source }) => source);
  for (const id of exported) {
    for (const { target } of bases.get(id) ?? []) exported.add(target);
    const owner = view.entity(id);
    if (owner && !/^(Function|Method)$/.test(owner.label))
      for (const member of view.membersOf(owner)) if (!isPrivate(member)) exported.add(member.id);
  }
  return exported;
}

export function isPrivate({ name, signature }: { name: string; signature: string | null }): boolean {
  return /^[_#]/.test(name) || /^private\b/.test(signature ?? "");
}
