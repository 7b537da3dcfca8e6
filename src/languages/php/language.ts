import { isNamedAsTestClass, vscodeGrammar, type Language } from "../shared/language";
import { jsonPackageName } from "../shared/manifests";
import { queried } from "../shared/queried/load";

export const php: Language = {
  id: "php",
  extensions: [".php"],
  grammar: vscodeGrammar("php"),
  isScript: true,
  constructorNames: ["__construct"],
  hooks: /^__\w+$/,
  isTestFile: isNamedAsTestClass,
  manifests: [{ name: /^composer\.json$/, packageName: jsonPackageName }],
  stackTrace: {
    frames: [
      // A numbered frame has the place of a call, and then the function that was called.
      /#\d+ (?<path>[^\n(#]+\.php)\((?<line>\d+)\):/,
      /\bin (?<path>\S+\.php)(?::| on line )(?<line>\d+)/,
    ],
  },
  ...queried(() => import("./syntax")),
  analysis: async () => (await import("./analysis")).analysis,
};
