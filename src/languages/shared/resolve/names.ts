import type { Definition, FileFacts } from "../facts";
import type { Model } from "../terms/encoding";
import { extensionPrefix } from "../terms/terms";

/** A definition somewhere in the project. */
export interface Named {
  path: string;
  definition: number;
  label: Definition["label"];
  symbolId: string;
  namespace: string | undefined;
  parent: number | undefined;
  parentLabel: Definition["label"] | undefined;
  /** It is written outside the type that it belongs to. */
  isExtension?: boolean;
}

/**
 * The names under which a file can be found: those of its definitions, `+Cart` if it adds members to a class from
 * outside it, and `@shop` for each namespace that it declares.
 */
export function namesOf(
  path: string,
  facts: Pick<FileFacts, "definitions" | "model"> | undefined,
): [name: string, named: Named][] {
  if (!facts?.model) return [];
  const { namespaces = [] } = facts.model as Model;
  const [first] = namespaces;
  const names: [string, Named][] = [];
  facts.definitions.forEach(({ name, label, symbolId, parent, namespace = first }, definition) => {
    const enclosing = parent === undefined ? undefined : facts.definitions[parent];
    const owner = symbolId.slice(0, -name.length - 1);
    const isExtension = owner !== "" && owner !== enclosing?.symbolId;
    const named = { path, definition, label, symbolId, namespace, parent, parentLabel: enclosing?.label, isExtension };
    names.push([name, named]);
    if (isExtension) names.push([extensionPrefix + owner, named]);
  });
  for (const name of namespaces) {
    names.push([
      `@${name}`,
      {
        path,
        definition: -1,
        label: "Module",
        symbolId: name,
        namespace: first,
        parent: undefined,
        parentLabel: undefined,
      },
    ]);
  }
  return names;
}
