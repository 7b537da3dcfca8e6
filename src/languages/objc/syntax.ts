import { resolution } from "../c/resolution";
import { syntax as c } from "../c/syntax";
import { library } from "../shared/queried/library";
import type { QuerySyntax } from "../shared/queried/syntax";
import { withMacrosRewritten } from "./macros";
import queries from "./queries.scm";

// The notation is described in shared/queried/library.ts.
const described = `
class List NSArray NSMutableArray NSSet NSMutableSet NSOrderedSet<T>: Iterable<T>
  firstObject lastObject anyObject objectAtIndex: () -> T
class Map NSDictionary NSMutableDictionary NSCache<K, V>: Iterable<K>
  []: V
  objectForKey: () -> V
  allValues: () -> List<V>
class Any
  alloc new init copy mutableCopy retain autorelease self class: () -> Self
`;

/** A method goes by the first word of its selector, and the number of its parameters tells namesakes apart. */
export const syntax: QuerySyntax = {
  ...c,
  queries: c.queries + queries,
  prepare: withMacrosRewritten,
  self: ["self"],
  ownClass: ["instancetype"],
  base: ["super"],
  hasImplicitReceiver: true,
  isTest: (_prefix, { name }, isTestFile) => isTestFile && name.startsWith("test"),
  rules: {
    ...resolution,
    ...library(described),
    // A property has a getter, a setter and a variable.
    accessorNames: (name) =>
      /^(_|set[A-Z])/.test(name) ? [name.replace(/^(?:_|set)(.)/, (_, first: string) => first.toLowerCase())] : [],
    readsCallMethods: true,
    seesExtension: () => true,
  },
};
