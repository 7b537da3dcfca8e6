import { vscodeGrammar, type Language } from "../shared/language";
import { tomlDependencies, tomlPackageName } from "../shared/manifests";
import { queried } from "../shared/queried/load";

export const rust: Language = {
  id: "rust",
  extensions: [".rs"],
  grammar: vscodeGrammar("rust"),
  // A lifetime, such as `'a`, opens no string.
  tokens: { string: String.raw`"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\.)'` },
  isNative: true,
  isMigrationTarget: true,
  manifests: [{ name: /^Cargo\.toml$/, packageName: tomlPackageName, dependencies: tomlDependencies }],
  importConfiguration: /(^|\/)Cargo\.toml$/,
  server: {
    name: "Rust",
    commands: [["rust-analyzer"]],
    install: "rustup component add rust-analyzer",
    versionArgs: ["--version"],
    configFiles: ["Cargo.toml"],
    runsProjectCode: true,
  },
  stackTrace: {
    frames: [
      /panicked at (?:'[^\n]{0,200}?', )?(?<path>\S+\.rs):(?<line>\d+):\d+:?/,
      /\b\d+: +(?:0x\w+ - )?(?<name><[^\n]{1,200}?>::\S+?|\S+?)(?:::h[\da-f]{16})?\s+at (?<path>\S+\.rs):(?<line>\d+)(?::\d+)?/,
      /\b\d+: +(?:0x\w+ - )?(?<name>\w+(?:::\w+)+?)(?:::h[\da-f]{16})?(?!\S)/,
    ],
    start: /thread '[^'\n]*' (?:\(\d+\) )?(?=panicked)/,
  },
  ...queried(() => import("./syntax")),
  analysis: async () => (await import("./analysis")).analysis,
};
