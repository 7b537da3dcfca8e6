import { vscodeGrammar, type Language } from "../shared/language";
import { firstGroups } from "../shared/manifests";
import { queried } from "../shared/queried/load";

export const go: Language = {
  id: "go",
  aliases: ["golang"],
  extensions: [".go"],
  grammar: vscodeGrammar("go"),
  hooks:
    /^((Go)?String|Format|Error|Unwrap|Is|As|ServeHTTP|RoundTrip|(Unm|M)arshal\w+|Read(At|From)?|Write(At|To)?|Seek|Close|Len|Less|Swap|Push|Pop|Scan|Value)$/,
  isScript: true,
  isNative: true,
  isMigrationTarget: true,
  manifests: [
    {
      name: /^go\.mod$/,
      packageName: (text) => /^module\s+"?([^\s"]+)/m.exec(text)?.[1],
      dependencies: (text) => firstGroups(text, /^(?:require)?[ \t]+([\w.-]+\.\w+\/\S+) v\d/gm),
    },
  ],
  importConfiguration: /(^|\/)go\.mod$/,
  server: {
    name: "Go",
    commands: [["gopls"]],
    install: "go install golang.org/x/tools/gopls@latest",
    versionArgs: ["version"],
    configFiles: ["go.mod", "go.work"],
  },
  stackTrace: {
    frames: [
      /(?<!\S)(?<name>[^\s(]+(?:\(\*?[\w[\].]+\)[^\s(]+)?)\([^()\n]*\)\s+(?<path>\S+\.go):(?<line>\d+)(?: \+0x\w+)?/,
    ],
    start: /goroutine \d+ \[[^\]\n]*\]:/,
  },
  ...queried(() => import("./syntax")),
  analysis: async () => (await import("./analysis")).analysis,
};
