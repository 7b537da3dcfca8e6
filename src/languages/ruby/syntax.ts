import type { QuerySyntax } from "../shared/queried/syntax";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  hasTrailingLambdas: true,
  implicitParameters: ["_1"],
  self: ["self"],
  hasImplicitReceiver: true,
  hasBareCalls: true,
  imports(text) {
    const path = /["']([^"']*?)(\.rb)?["']/.exec(text)?.[1] ?? "";
    return [{ specifier: `${text.startsWith("require_relative") ? "./" : ""}${path}.rb` }];
  },
  isExported: (prefix) => !/\bprivate\b/.test(prefix),
  isTest: (_prefix, { name }, isTestFile) => isTestFile && name.startsWith("test_"),
  rules: resolution,
};
