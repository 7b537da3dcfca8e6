import { jvmStackTrace } from "../java/language";
import { isNamedAsTestClass, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const scala: Language = {
  id: "scala",
  extensions: [".scala", ".sc"],
  family: "java",
  grammar: "tree-sitter-scala/tree-sitter-scala.wasm",
  hooks: /^(apply|unapply(Seq)?|update|map|flatMap|withFilter|foreach)$/,
  isTestFile: (path) => isNamedAsTestClass(path) ?? (/Suite\.scala$/.test(path) || undefined),
  stackTrace: jvmStackTrace,
  ...queried(() => import("./syntax")),
};
