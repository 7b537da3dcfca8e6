import { isNamedAsTestClass, vscodeGrammar, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const csharp: Language = {
  id: "csharp",
  aliases: ["c#"],
  extensions: [".cs"],
  grammar: vscodeGrammar("c-sharp"),
  hooks: /^(ToString|Equals|GetHashCode|Dispose(Async)?|Get(Async)?Enumerator|GetAwaiter|Deconstruct)$/,
  isMigrationTarget: true,
  isTestFile: isNamedAsTestClass,
  stackTrace: {
    frames: [
      /\bat (?<name>[\w`+<>.]+?)(?:\.MoveNext)?(?:\[[\w,]*\])? ?\([^()\n]*\)(?: \[0x\w+\])? in (?<path>[^\n<]{1,260}?\.cs):(?:line )?(?<line>\d+)/,
      // Without debug symbols. The indentation tells it from a sentence.
      /(?<=\s\s)at (?<name>[A-Z]\w*(?:\.+[\w`+<>]+){2,}?)(?:\.MoveNext)?(?:\[[\w,]*\])?\([^()\n]*\)/,
    ],
    start: /--- End of inner exception stack trace ---/,
  },
  ...queried(() => import("./syntax")),
  analysis: async () => (await import("./analysis")).analysis,
};
