import { firstBranches } from "../shared/queried/preprocessor";
import type { QuerySyntax } from "../shared/queried/syntax";
import { blank } from "../shared/syntax/snapshot";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  // The grammar stumbles on words that begin with `#`, and takes `!done()` and `1 + size()` for calls of `!done` and `1 + size`.
  prepare: (source, errors) =>
    (errors.length ? firstBranches(source) : source)
      .replace(/^[ \t]*#(if|else|endif|warning|error).*/gm, blank)
      .replace(/#(un)?available\([^)\n]*\)/g, (test) => "true".padEnd(test.length))
      .replace(/#(?=[a-zA-Z])/g, "_")
      .replace(/(?<=[\s([,])(?<!func )[-!~](?=[\p{L}_$(])/gu, " ")
      // After `try`, it takes the body of an `if` for a trailing closure.
      .replace(/(?<![\w.`])try[?!]?(?= )/g, blank)
      .replace(/(?<= )[-+*/%](?=\s)/g, "&"),
  implicitParameters: ["$0", "$1", "$2"],
  hasTrailingLambdas: true,
  types: { transparent: /^Optional$/ },
  self: ["self"],
  ownClass: ["Self"],
  base: ["super"],
  hasImplicitReceiver: true,
  imports: (text) => [{ specifier: /import\s+(?:\w+\s+)?(\w+)/.exec(text)?.[1] ?? "" }],
  isExported: (prefix) => /\b(public|open)\b/.test(prefix),
  isFileLocal: (prefix) => /private\b/.test(prefix),
  isTest: (prefix, { name }, isTestFile) => prefix.includes("@Test") || (isTestFile && name.startsWith("test")),
  rules: resolution,
};
