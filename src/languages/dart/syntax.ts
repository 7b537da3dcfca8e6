import type { QuerySyntax } from "../shared/queried/syntax";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  self: ["this"],
  base: ["super"],
  hasImplicitReceiver: true,
  types: { transparent: /^Future(Or)?$/ },
  imports(text) {
    const specifier = /["']([^"']+)["']/.exec(text)?.[1];
    return specifier ? [{ specifier, as: /\sas\s+(\w+)/.exec(text)?.[1] ?? "*" }] : [];
  },
  isExported: (_prefix, name) => !name.startsWith("_"),
  rules: resolution,
};
