import type { QuerySyntax } from "../shared/queried/syntax";
import { special } from "../shared/terms/terms";
import queries from "./queries.scm";
import { resolution } from "./resolution";

const isLocal = (prefix: string): boolean => /\blocal\b/.test(prefix);

export const syntax: QuerySyntax = {
  queries,
  // A table is both a class and its own instance.
  ownClass: ["self"],
  imports(text) {
    const returned = /^return\s+(\w+)\s*;?$/.exec(text)?.[1];
    if (returned) return [{ path: [returned], as: special.moduleValue }];
    const [, as, specifier, members = ""] =
      /^(?:(\w+)\s*=\s*)?require\s*\(?\s*["']([^"']+)["']\s*\)?((?:\.\w+)*)$/.exec(text) ?? [];
    return specifier ? [{ specifier, path: (special.moduleValue + members).split("."), as }] : [];
  },
  isExported: (prefix) => !isLocal(prefix),
  isFileLocal: isLocal,
  isTest: (_prefix, { name }, isTestFile) => isTestFile && /^test/i.test(name),
  rules: resolution,
};
