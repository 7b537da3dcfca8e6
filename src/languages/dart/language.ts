import { repomixGrammar, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const dart: Language = {
  id: "dart",
  extensions: [".dart"],
  grammar: repomixGrammar("dart"),
  hooks: /^(call|noSuchMethod|toJson)$/,
  isScript: true,
  manifests: [{ name: /^pubspec\.yaml$/, packageName: (text) => /^name:\s*["']?(\w+)/m.exec(text)?.[1] }],
  importConfiguration: /(^|\/)pubspec\.yaml$/,
  server: {
    name: "Dart",
    commands: [["dart", "language-server"]],
    install: "the Dart SDK",
    versionArgs: ["--version"],
    configFiles: ["pubspec.yaml"],
  },
  stackTrace: {
    frames: [
      /#\d+ +(?<name>[^\s(#][^(#\n]{0,200}?) \((?:package:\w+\/)?(?<path>[^\s()]+\.dart):(?<line>\d+)(?::\d+)?\)/,
      // The test runner's short form.
      /(?<!\S)(?:package:\w+\/)?(?<path>\S+\.dart) (?<line>\d+):\d+ +(?<name>\S+)/,
    ],
  },
  ...queried(() => import("./syntax")),
};
