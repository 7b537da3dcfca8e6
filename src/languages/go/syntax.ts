import { posix } from "node:path";
import { library } from "../shared/queried/library";
import type { QuerySyntax } from "../shared/queried/syntax";
import queries from "./queries.scm";
import { resolution } from "./resolution";

// The notation is described in shared/queried/library.ts.
const described = `
class Map<K, V>: Iterable<V>
  [key]: K
class Pointer<T>
  Load Swap: () -> T
`;

export const syntax: QuerySyntax = {
  queries,
  ownerDeclaresParameters: true,
  markers: (source) => /^\/\/go:build .*/m.exec(source) ?? [],
  entryPoints: ["init"],
  imports(text) {
    const [, alias, specifier = ""] = /^([\w.]+)?\s*["`](.*)["`]/.exec(text) ?? [];
    const name = posix.basename(specifier.replace(/[/.]v\d+$/, "")).replace(/^go-|-go$|-/g, "");
    return [{ specifier, as: alias === "." ? "*" : (alias ?? name) }];
  },
  isExported: (_prefix, name) => /^\p{Lu}/u.test(name),
  isTest: (_prefix, { name }, isTestFile) => isTestFile && /^(Test|Benchmark|Fuzz|Example)/.test(name),

  rules: { ...resolution, ...library(described) },
};
