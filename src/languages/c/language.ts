import { repomixGrammar, type Language, type LanguageServer, type StackTraceFormat } from "../shared/language";
import { queried } from "../shared/queried/load";

export const clangd: LanguageServer = {
  name: "C and C++",
  languageIds: { ".h": "c", ".m": "objective-c", ".mm": "objective-cpp" },
  // Its index would be written into the project.
  commands: [["clangd", "--background-index=false"]],
  install: "your system's clangd package",
  versionArgs: ["--version"],
};

export const nativeStackTrace: StackTraceFormat = {
  frames: [
    // GDB, the sanitizers, LLDB and Valgrind.
    /#\d+ +(?:0x\w+ in )?(?<name>[^\s(]+) \([^#]{0,400}?\)\s+at (?<path>\S+\.\w+):(?<line>\d+)/,
    /#\d+ 0x\w+ in (?<name>[^(#\n]+?)(?:\([^#\n]*?\)(?: const)?)? (?<path>\S+\.\w+):(?<line>\d+)(?::\d+)?/,
    /frame #\d+: 0x\w+ [^\s`]+`(?<name>[-+]\[[^\]\n]+\]|[^\s(]+)[^#\n]*? at (?<path>\S+\.\w+):(?<line>\d+)(?::\d+)?/,
    /\b(?:at|by) 0x\w+: (?<name>[^\s(]+)[^\n=]*? \((?<path>[^\s()]+\.\w+):(?<line>\d+)\)/,
    // Without debug symbols.
    /(?:#\d+ +0x\w+ in |\b0x[\da-f]{8,} (?=[-+]\[))(?<name>[-+]\[[^\]\n]+\]|[^\s(]+)/,
  ],
  start: /(?:freed|allocated) by thread|Thread \d+ \(/,
};

export const c: Language = {
  id: "c",
  extensions: [".c"],
  family: "cpp",
  grammar: repomixGrammar("c"),
  isNative: true,
  server: clangd,
  stackTrace: nativeStackTrace,
  ...queried(() => import("./syntax")),
};
