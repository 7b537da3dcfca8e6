import { library } from "../shared/queried/library";
import { extensions, importsExtension, namespaced, reopenings } from "../shared/queried/resolution";
import type { ResolutionRules } from "../shared/resolve/rules";
import { described } from "./library";

export const resolution: ResolutionRules = {
  ...library(described),
  indexMethod: "this",
  callMethod: "Invoke",
  iteratorMethods: ["GetEnumerator"],
  seesExtension: importsExtension,
  ...namespaced(enclosing),
  hasOverloads: true,
  reopensClasses: true,
  extensions: (owner, inference) => [...reopenings(owner, inference), ...extensions(owner, inference)],
};

/** Code sees its own namespace and each one around it. */
function enclosing(namespace: string): string[] {
  return namespace ? [namespace, ...enclosing(namespace.replace(/\.?[^.]*$/, ""))] : [""];
}
