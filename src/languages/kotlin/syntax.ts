import { described as javaLibrary } from "../java/library";
import { jvm } from "../java/resolution";
import { syntax as java } from "../java/syntax";
import { library } from "../shared/queried/library";
import type { QuerySyntax } from "../shared/queried/syntax";
import { blank } from "../shared/syntax/snapshot";
import { described } from "./library";
import queries from "./queries.scm";

/** The grammar reads `load<Item>(path)` as two comparisons. */
const callWithTypeArguments =
  /(?<=(?<!\b(?:fun|class|interface) [\w.<> ]*)\b[a-z]\w*|(?:= |return |\()[A-Z]\w*)<[A-Z*][\w.?, <>*]*>(?=\(| \{)/g;

export const syntax: QuerySyntax = {
  ...java,
  queries,
  prepare: (source) => source.replace(callWithTypeArguments, blank),
  keepsFunctionsApart: false,
  implicitParameters: ["it"],
  hasLambdaReceivers: true,
  hasTrailingLambdas: true,
  patterns: { colonGivesType: true },
  isExported: (prefix) => !/\b(private|internal)\b/.test(prefix),
  isFileLocal: (prefix) => /\bprivate\b/.test(prefix),
  rules: { ...jvm, ...library(described, javaLibrary), indexMethod: "get", callMethod: "invoke" },
};
