import type { QuerySyntax } from "../shared/queried/syntax";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  keepsFunctionsApart: true,
  // Only the end of a path such as "$(dirname "$0")/lib.sh" can be known.
  imports: (text) =>
    [...text.matchAll(/[\s"'/]([\w./-]+\.(?:ba)?sh)\b/g)].map(([, specifier]) => ({ specifier, as: "*" })),
  isExported: (_prefix, name) => !name.startsWith("_"),
  isTest: (_prefix, { name }, isTestFile) => isTestFile && name.startsWith("test"),
  rules: resolution,
};
