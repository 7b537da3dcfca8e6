import { posix } from "node:path";
import type { LanguageAnalysis } from "../shared/analysis";
import { bridges } from "./bridges";
import { GoLowering } from "./lowering";
import { migration } from "./migration";

export const analysis: LanguageAnalysis = {
  program: { lowering: GoLowering },
  bridges,
  environmentRead: /\b(?:Getenv|LookupEnv)\(\s*"(\w+)"/g,
  launchTargets: (word, before) =>
    before.slice(-2).join(" ") === "go run" ? [{ file: posix.join(word, "main.go") }] : [],
  isDeferredImport: () => false,
  deadCode: {
    // An exported method may satisfy an interface, and any package but these may be imported from outside.
    isUsedImplicitly: ({ isExported, label, path }) =>
      Boolean(isExported) && (label === "Method" || !/(^|\/)(internal|cmd)\/|^[^/]*main\.go$/.test(path)),
    hasFreeMethods: true,
    publicConfidence: () => 0.65,
  },
  migration,
};
