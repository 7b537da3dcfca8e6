import { described as javaLibrary } from "../java/library";
import { jvm } from "../java/resolution";
import { library } from "../shared/queried/library";
import { namespaced, splitAtClass } from "../shared/queried/resolution";
import type { Imported, QuerySyntax } from "../shared/queried/syntax";
import { Text } from "../shared/queried/text";
import { described } from "./library";
import queries from "./queries.scm";

const packages = namespaced(enclosing);

export const syntax: QuerySyntax = {
  queries,
  self: ["this"],
  base: ["super"],
  hasImplicitReceiver: true,
  hasTrailingLambdas: true,
  implicitParameters: ["_"],
  patterns: { colonGivesType: true },
  imports: (text) =>
    new Text(text.replace(/^(import|export)\s+/, ""), 0).split(",").flatMap(({ value }) => importsOf(value)),
  isExported: (prefix) => !/\bprivate\b/.test(prefix),
  isTest: (prefix) => /@Test\b/.test(prefix),
  rules: {
    ...jvm,
    ...packages,
    ...library(described, javaLibrary),
    callMethod: "apply",
    appliesClasses: true,
    readsCallMethods: true,
    // A package is a value, as in `os.read(path)`.
    global(node, inference) {
      const found = packages.global(node, inference);
      if (found.hits.length || !inference.named(`@${node.text}`).length) return found;
      return { hits: [], values: [{ kind: "package", node: node.file.module, name: node.text }] };
    },
  },
};

/** Code sees its own package and, as it is usually declared, each one around it. */
function enclosing(name: string): string[] {
  return name ? [name, ...enclosing(name.replace(/\.?[^.]*$/, ""))] : [""];
}

/** `a.b.C`, `a.b._`, `a.b.*` and `a.b.{C, D => E, F as G}`. */
function importsOf(clause: string): Imported[] {
  const [, prefix = "", braced, single] = /^([\w.]*)\.(?:\{([^}]*)\}|([\w*]+(?:\s+as\s+\w+)?))$/.exec(clause) ?? [];
  return (braced ?? single ?? "").split(",").flatMap((item) => {
    const [name, alias] = item.trim().split(/\s*=>\s*|\s+as\s+/);
    if (!name || alias === "_") return [];
    const isAll = /^(_|\*|given)$/.test(name);
    return { ...splitAtClass(isAll ? prefix : `${prefix}.${name}`, isAll), as: isAll ? "*" : (alias ?? name) };
  });
}
