import { library } from "../shared/queried/library";
import { extensions, importedFile, reopenings, sharedGlobal } from "../shared/queried/resolution";
import type { Node } from "../shared/resolve/nodes";
import type { ResolutionRules } from "../shared/resolve/rules";
import { typePrefix } from "../shared/terms/terms";

const isModule = ({ file, definition }: Node): boolean => file.definitions[definition]?.label === "Module";

// The notation is described in shared/queried/library.ts.
const described = `
class List<T>: Iterable<T>
  each each_with_index select filter reject sort_by any? all? count sum: ((T) -> void) -> List<T>
  first last find detect min_by max_by pop shift sample: ((T) -> void) -> T
  map collect: <U>((T) -> U) -> List<U>
class Any
  tap: ((Self) -> void) -> Self
  then: <U>((Self) -> U) -> U
  dup clone freeze: () -> Self
`;

export const resolution: ResolutionRules = {
  ...library(described),
  // What `attr_reader` and its like generate.
  accessorNames: (name) => [`@${name}`],
  constructorName: "initialize",
  reopensClasses: true,
  importOf: ({ text, file }, inference) => importedFile(text, file, inference),
  packageName: (specifier) => /^[\w-]+/.exec(specifier)?.[0],
  global: sharedGlobal,
  extensions: (owner, inference) => [
    ...(isModule(owner) ? [] : reopenings(owner, inference)),
    ...extensions(owner, inference),
  ],
  // A gem opens its one module in every file.
  declaredElsewhere(owner, name, inference) {
    if (!isModule(owner)) return [];
    const bare = name.replace(typePrefix, "");
    const { symbolId } = owner.file.definitions[owner.definition]!;
    const homes = inference
      .named(bare)
      .filter((named) => named.symbolId === `${symbolId}.${bare}` || named.symbolId === `${symbolId}#${bare}`);
    const parts = homes.flatMap(({ path, parent }) =>
      parent === undefined ? [] : (inference.project.source(path)!.classAt(parent) ?? []),
    );
    return parts.slice(0, 1).flatMap((part) => inference.members.declaredIn(part, name) ?? []);
  },
};
