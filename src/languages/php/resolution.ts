import { library } from "../shared/queried/library";
import { importedFile, namespaced } from "../shared/queried/resolution";
import type { ResolutionRules } from "../shared/resolve/rules";

// A function that a namespace lacks is looked for in the global one.
const namespaces = namespaced((namespace) => [namespace, ""]);

const isFile = (specifier: string): boolean => /\.(php|inc)$/.test(specifier);

// The notation is described in shared/queried/library.ts.
const described = `
class List list iterable<T>: Iterable<T>
class array Collection Generator Traversable<K, V>: Iterable<V>
  first last get pop: () -> V
  each filter: ((V) -> void) -> Self
array_filter array_values array_reverse array_merge array_slice: <T>(T) -> T
array_pop array_shift reset end current: <T>(Iterable<T>) -> T
`;

export const resolution: ResolutionRules = {
  ...namespaces,
  ...library(described),
  constructorName: "__construct",
  importOf: (node, inference) =>
    isFile(node.text) ? importedFile(node.text, node.file, inference) : namespaces.importOf(node, inference),
  packageName: (specifier) => (isFile(specifier) ? undefined : specifier.split(".")[0] || undefined),
};
