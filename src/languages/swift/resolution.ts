import { library } from "../shared/queried/library";
import { extensions, sharedGlobal } from "../shared/queried/resolution";
import type { ResolutionRules } from "../shared/resolve/rules";
import { notKnown } from "../shared/resolve/values";
import { described } from "./library";

export const resolution: ResolutionRules = {
  ...library(described),
  indexMethod: "subscript",
  seesExtension: () => true,
  hasOverloads: true,
  constructorName: "init",
  // An import names a whole module, which no one file stands for.
  importOf: () => notKnown,
  packageName: (specifier) => specifier,
  global: sharedGlobal,
  extensions,
};
