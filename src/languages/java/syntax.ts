import { splitAtClass } from "../shared/queried/resolution";
import type { QuerySyntax } from "../shared/queried/syntax";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  hasFunctionalInterfaces: true,
  self: ["this"],
  base: ["super"],
  hasImplicitReceiver: true,
  keepsFunctionsApart: true,
  imports(text) {
    const [, dotted = "", star, alias] =
      /import\s+(?:static\s+)?([\p{L}\p{N}_$]+(?:\.[\p{L}\p{N}_$]+)*)(\.\*)?(?:\s+as\s+(\w+))?/u.exec(text) ?? [];
    return [{ ...splitAtClass(dotted, Boolean(star)), as: star ? "*" : (alias ?? dotted.split(".").at(-1)) }];
  },
  isExported: (prefix) => /\b(public|protected)\b/.test(prefix),
  isTest: (prefix) => /@(\w+\.)*(Parameterized|Repeated)?Test\b/.test(prefix),
  rules: resolution,
};
