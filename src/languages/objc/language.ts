import { clangd, nativeStackTrace } from "../c/language";
import { isNamedAsTestClass, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const objc: Language = {
  id: "objc",
  aliases: ["objective-c"],
  extensions: [".m", ".mm"],
  family: "cpp",
  grammar: "tree-sitter-objc/tree-sitter-objc.wasm",
  isNative: true,
  constructorNames: ["init"],
  hooks: /^(dealloc|load|initialize|description)$/,
  isTestFile: isNamedAsTestClass,
  server: clangd,
  stackTrace: nativeStackTrace,
  ...queried(() => import("./syntax")),
};
