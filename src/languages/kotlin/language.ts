import { jvmStackTrace } from "../java/language";
import { isNamedAsTestClass, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const kotlin: Language = {
  id: "kotlin",
  extensions: [".kt", ".kts"],
  family: "java",
  grammar: "@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm",
  isMigrationTarget: true,
  constructorNames: ["constructor"],
  isTestFile: isNamedAsTestClass,
  stackTrace: jvmStackTrace,
  ...queried(() => import("./syntax")),
  analysis: async () => (await import("./analysis")).analysis,
};
