import { library } from "../shared/queried/library";
import { extensions, importsExtension, namespaced } from "../shared/queried/resolution";
import type { ResolutionRules } from "../shared/resolve/rules";
import { described } from "./library";

/** What the languages of the JVM share, since each can use the others' classes. */
export const jvm: ResolutionRules = {
  ...namespaced((namespace) => [namespace]),
  hasOverloads: true,
  extensions,
  // Records and Lombok generate accessors for fields, and properties and accessors stand for each other across languages.
  accessorNames(name) {
    const [, first, rest] = /^(?:get|is|set)(\p{Lu})(.*)/u.exec(name) ?? [];
    return first
      ? [first.toLowerCase() + rest]
      : /^\p{Ll}/u.test(name)
        ? [`get${name[0]!.toUpperCase()}${name.slice(1)}`]
        : [];
  },
  iteratorMethods: ["iterator"],
  seesExtension: importsExtension,
};

export const resolution: ResolutionRules = { ...jvm, ...library(described) };
