import type { LanguageAnalysis } from "../shared/analysis";
import { bridges } from "./bridges";
import { deadCode } from "./dead-code";
import { JavaScriptLowering } from "./lowering";
import { migration } from "./migration";
import { taint } from "./taint";

export const analysis: LanguageAnalysis = {
  program: { lowering: JavaScriptLowering, declarationFiles: /\.d\.[cm]?ts$/i },
  bridges,
  taint,
  environmentRead: /(?:process\.env|import\.meta\.env)\??\.([A-Za-z_]\w*)|process\.env\[\s*["'](\w+)["']/g,
  // A built script is started by the name of its output.
  launchTargets: (word) => (/\.[cm]?js$/.test(word) ? [{ file: word }, { file: word.replace(/js$/, "ts") }] : []),
  isDeferredImport: (statement) => /^(import|export) type\b|\bimport\(|^\s/.test(statement),
  deadCode,
  idioms: [
    {
      name: "React components",
      confidence: 0.85,
      test: ({ label, path, name }) => label === "Function" && /\.[jt]sx$/.test(path) && /^[A-Z][a-z]\w*$/.test(name),
    },
    {
      name: "React hooks",
      confidence: 0.85,
      test: ({ label, name }, packages) =>
        label === "Function" && /^use[A-Z]/.test(name) && packages().includes("react"),
    },
  ],
  migration,
};
