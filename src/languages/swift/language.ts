import { isNamedAsTestClass, repomixGrammar, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const swift: Language = {
  id: "swift",
  extensions: [".swift"],
  grammar: repomixGrammar("swift"),
  constructorNames: ["init"],
  hooks:
    /^(deinit|callAsFunction|build(Block|PartialBlock|Expression|Array|Either|Optional|LimitedAvailability|FinalResult))$/,
  isTestFile: isNamedAsTestClass,
  stackTrace: {
    frames: [
      /(?<!\S)(?<path>\S+\.swift):(?<line>\d+):(?= (?:Fatal error|Precondition failed|Assertion failed))/,
      /(?<![\w.])(?<name>[\w.]+)(?:\([^()\n]*\))?(?: \+ \d+)?(?: in \w+)? (?:at |\()(?<path>[^\s(]+\.swift):(?<line>\d+)(?::\d+)?/,
    ],
  },
  ...queried(() => import("./syntax")),
};
