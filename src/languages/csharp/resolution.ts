import { library } from "../shared/queried/library";
import { extensions, importsExtension, namespaced, reopenings } from "../shared/queried/resolution";
import type { Inference } from "../shared/resolve/inference";
import type { ResolutionRules } from "../shared/resolve/rules";
import { notKnown } from "../shared/resolve/values";
import { typePrefix } from "../shared/terms/terms";
import { described } from "./library";

const namespaces = namespaced(enclosing);

export const resolution: ResolutionRules = {
  ...library(described),
  indexMethod: "this",
  callMethod: "Invoke",
  iteratorMethods: ["GetEnumerator"],
  seesExtension: importsExtension,
  ...namespaces,
  // A `using` or a qualifier may name a namespace from one around it, or a class that holds others.
  importOf(node, inference) {
    const outer = node.text ? node.file.namespaces.flatMap(enclosing).filter(Boolean) : [];
    const name = [node.text, ...outer.map((it) => `${it}.${node.text}`)].find(
      (it) => !it || isNamespace(it, inference),
    );
    if (name !== undefined) return [{ kind: "package", node, name }];
    const [, home, last] = /^(.+)\.(\w+)$/.exec(node.text) ?? [];
    const { members } = inference;
    return home && isNamespace(home, inference)
      ? members
          .typeOf(members.find([{ kind: "package", node, name: home }], last!))
          .filter(({ kind }) => kind === "class")
      : notKnown;
  },
  moduleMember(module, name, declared, inference) {
    const found = namespaces.moduleMember!(module, name, declared, inference);
    const inner = `${module.name}.${name.replace(typePrefix, "")}`;
    return module.kind === "package" && !found.hits.length && isNamespace(inner, inference)
      ? { hits: [], values: [{ ...module, name: inner }] }
      : found;
  },
  hasOverloads: true,
  reopensClasses: true,
  extensions: (owner, inference) => [...reopenings(owner, inference), ...extensions(owner, inference)],
};

/** Code sees its own namespace and each one around it. */
function enclosing(namespace: string): string[] {
  return namespace ? [namespace, ...enclosing(namespace.replace(/\.?[^.]*$/, ""))] : [""];
}

function isNamespace(name: string, inference: Inference): boolean {
  return inference.named(`@${name}`).length > 0;
}
