import { clangd, nativeStackTrace } from "../c/language";
import { vscodeGrammar, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const cpp: Language = {
  id: "cpp",
  aliases: ["c++"],
  extensions: [".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"],
  grammar: vscodeGrammar("cpp"),
  hooks: /^(begin|end)$/,
  isNative: true,
  readAs: (source) =>
    /^[ \t]*(@interface|@protocol|#import <(Foundation|UIKit|AppKit|Cocoa))\b/m.test(source) &&
    // A C++ header may have a part for Objective-C.
    !(source.includes("__OBJC__") && /^[ \t]*(namespace \w|template ?<)/m.test(source))
      ? "objc"
      : undefined,
  server: clangd,
  stackTrace: nativeStackTrace,
  ...queried(() => import("./syntax")),
};
