import type { Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const lua: Language = {
  id: "lua",
  extensions: [".lua"],
  grammar: "@tree-sitter-grammars/tree-sitter-lua/tree-sitter-lua.wasm",
  hooks: /^__\w+$/,
  tokens: { comment: String.raw`--\[=*\[[^]*?\]=*\]|--.*` },
  isScript: true,
  server: {
    name: "Lua",
    commands: [["lua-language-server"]],
    install: "your system's lua-language-server package",
    versionArgs: ["--version"],
    configFiles: [".luarc.json"],
  },
  stackTrace: {
    frames: [
      /(?<!\S)(?<path>\S+\.lua):(?<line>\d+): in (?:(?:function|method|field|local|upvalue) '(?<name>[^'\n]+)'|function <\S+>|main chunk)/,
    ],
    start: /stack traceback:/,
  },
  ...queried(() => import("./syntax")),
};
