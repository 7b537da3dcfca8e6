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
  /(?=<)(?<=(?<!\b(?:fun|class|interface) [\w.<> ]{0,200})\b[a-z]\w*|(?:= |return |\()[A-Z]\w*)<[A-Z*][\w.?, <>*]{0,200}>(?=\(| \{)/g;

/** It takes `!done()` for a call of `!done`. */
const prefixOperator = /(?<![\w)\]!])!(?!i[ns]\b)(?=[\p{L}_(])|(?<=(?:[=(,[]|return|->) ?)-(?=\p{L})/gu;
/** It wants the last member of a class to end, even where the whole class is on one line. */
const endOfShortClass = / (?=\}[ \t\r]*$)(?<=\b(?:class|object|interface) [^\n{]{1,200}\{[^\n]{0,400}[^\s{;] )/gm;
/** It loses a whole class to a statement that begins with a variable named like a modifier, such as `open = true`. */
const keywordAsName =
  /\b(?=(?:open|[gs]et|data|value|inner|final|external|actual|expect|annotation|operator)(?: [-+]?= |[?!]*\.))(?<=^[ \t]*)\w/gm;
/** It wants a primary constructor on its class's line. */
const brokenHeader = /\bclass \w+(?:<.{0,200}>)?(?:\s+(?:@\w+|public|internal|private|protected))*\s+constructor\(/g;

export const syntax: QuerySyntax = {
  ...java,
  queries,
  prepare: (source, errors) => {
    const text = source.replace(callWithTypeArguments, blank).replace(prefixOperator, " ");
    return errors.length
      ? text
          .replace(endOfShortClass, ";")
          .replace(keywordAsName, "x")
          .replace(brokenHeader, (header) => header.replace(/[\r\n]/g, " "))
      : text;
  },
  operatorMethod: (operator) => ({ "+": "plus", "-": "minus", "*": "times", "/": "div" })[operator],
  keepsFunctionsApart: false,
  implicitParameters: ["it"],
  hasLambdaReceivers: true,
  hasTrailingLambdas: true,
  patterns: { colonGivesType: true },
  isExported: (prefix) => !/\b(private|internal)\b/.test(prefix),
  isFileLocal: (prefix) => /\bprivate\b/.test(prefix),
  rules: {
    ...jvm,
    ...library(described, javaLibrary),
    indexMethod: "get",
    callMethod: "invoke",
    overloadsSpanScopes: true,
    namesExtension: (name, { path }, { file }) => path === file.path || file.module.declared(name) !== undefined,
  },
};
