import { firstBranches } from "../shared/queried/preprocessor";
import { globalImports } from "../shared/queried/resolution";
import type { QuerySyntax } from "../shared/queried/syntax";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  prepare: (source, errors) => (errors.length ? firstBranches(source) : source),
  markers: (source) => (/^\s*global\s+using\b/m.test(source) ? [globalImports] : []),
  types: {
    transparent: /^((Value)?Task|Nullable|Expression)$/,
    functions: { withResult: /^(Func|Converter)$/, withoutResult: /^(Action|Predicate)$/ },
  },
  hasSeveralNamespaces: true,
  self: ["this"],
  base: ["base"],
  hasImplicitReceiver: true,
  imports(text) {
    const [, isStatic, alias, dotted = ""] =
      /using\s+(static\s+)?(?:(\w+)\s*=\s*)?(?:global::)?([\p{L}\p{N}_.]+)/u.exec(text) ?? [];
    const isGlobal = text.startsWith("global");
    if (!isStatic && !alias) return [{ specifier: dotted, as: "*", isGlobal }];
    const parts = dotted.split(".");
    return [{ specifier: parts.slice(0, -1).join("."), path: parts.slice(-1), as: alias ?? "*", isGlobal }];
  },
  isExported: (prefix) => /\b(public|protected)\b/.test(prefix),
  isTest: (prefix) => /\[\s*(Fact|Theory|Test|TestCase|TestMethod)\b/.test(prefix),
  rules: resolution,
};
