import type { LanguageAnalysis } from "../shared/analysis";
import { bridges } from "./bridges";
import { PythonLowering } from "./lowering";
import { migration } from "./migration";
import { taint } from "./taint";

export const analysis: LanguageAnalysis = {
  program: { lowering: PythonLowering, declarationFiles: /\.pyi$/i, hasReceiverParameter: true },
  bridges,
  taint,
  environmentRead: /(?:environ\[|environ\.get\(|\bgetenv\()\s*["'](\w+)["']/g,
  launchTargets: (word, before) => (before.at(-1) === "-m" ? [{ module: `${word}.__main__` }, { module: word }] : []),
  deadCode: {
    publicConfidence: ({ label }) => (label === "Variable" ? undefined : 0.65),
    entryFiles: ({ paths }) => paths.filter((path) => path.endsWith("__init__.py")),
  },
  fixtures: {
    nameOf: (header, name) =>
      /@[\w.]*fixture\b/.test(header) ? (/\bname\s*=\s*["'](\w+)/.exec(header)?.[1] ?? name) : undefined,
    isAutomatic: (header) => /autouse\s*=\s*True/.test(header),
    isVisible: (fixturePath, testPath) =>
      fixturePath === testPath ||
      (fixturePath.endsWith("conftest.py") && testPath.startsWith(fixturePath.slice(0, -"conftest.py".length))),
  },
  migration,
};
