import { isNamedAsTestClass, vscodeGrammar, type Language, type StackTraceFormat } from "../shared/language";
import { queried } from "../shared/queried/load";

/** Of every language on the JVM. */
export const jvmStackTrace: StackTraceFormat = {
  frames: [
    /\bat (?:[\w.@]*\/)*(?<name>[\w$.<>-]+)\((?:(?<path>[\w$]+\.[a-z]+)(?::(?<line>\d+))?|Unknown Source|Native Method)\)/,
  ],
  start: /Caused by:/,
};

export const java: Language = {
  id: "java",
  extensions: [".java"],
  grammar: vscodeGrammar("java"),
  hooks: /^(finalize|(read|write)Object|readResolve|writeReplace)$/,
  isMigrationTarget: true,
  isTestFile: isNamedAsTestClass,
  manifests: [
    {
      name: /^pom\.xml$/,
      packageName: (text) => /<artifactId>([^<]+)/.exec(text.replace(/<parent>[^]*?<\/parent>/, ""))?.[1],
    },
  ],
  stackTrace: jvmStackTrace,
  ...queried(() => import("./syntax")),
  analysis: async () => (await import("./analysis")).analysis,
};
