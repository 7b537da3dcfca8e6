import type { QuerySyntax } from "../shared/queried/syntax";
import { branchesLeftOut } from "./conditions";
import { withoutDecorations } from "./macros";
import queries from "./queries.scm";
import { resolution } from "./resolution";

const isStatic = (prefix: string): boolean => /\bstatic\b/.test(prefix);

export const syntax: QuerySyntax = {
  queries,
  prepare: withoutDecorations,
  conditionals: branchesLeftOut,
  imports: (text) => [{ specifier: /["<]([^">]*)/.exec(text)?.[1] ?? "" }],
  isExported: (prefix) => !isStatic(prefix),
  isFileLocal: (prefix) => prefix.startsWith("#") || (isStatic(prefix) && !/\binline\b/i.test(prefix)),
  isTest: (prefix, { name }, isTestFile) =>
    /^(TYPED_)?TEST(_[FP])?\(/.test(prefix) || (isTestFile && /^test/i.test(name)),

  rules: resolution,
};
