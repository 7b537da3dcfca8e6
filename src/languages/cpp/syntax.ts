import { namespacesInMacros } from "../c/macros";
import { resolution } from "../c/resolution";
import { syntax as c } from "../c/syntax";
import { library } from "../shared/queried/library";
import type { QuerySyntax } from "../shared/queried/syntax";
import { described } from "./library";
import queries from "./queries.scm";

export const syntax: QuerySyntax = {
  ...c,
  queries: c.queries + queries,
  markers: namespacesInMacros,
  operatorMethod: (operator) => `operator${operator}`,
  self: ["this"],
  hasImplicitReceiver: true,
  qualifiersAreTypes: true,
  types: {
    transparent:
      /^((unique|shared|weak|auto|intrusive)_ptr|optional|atomic|reference_wrapper|function|scoped_refptr|StatusOr)$/,
  },
  patterns: { bracketsArePositional: true },
  rules: {
    ...resolution,
    ...library(described),
    forwardingMethod: "operator->",
    indexMethod: "operator[]",
    callMethod: "operator()",
    iteratorMethods: ["begin", "operator*"],
    dereferenceMethod: "operator*",
  },
};
