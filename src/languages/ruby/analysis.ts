import type { LanguageAnalysis } from "../shared/analysis";
import { RubyLowering } from "./lowering";
import { rails, routesFile } from "./rails";

export const analysis: LanguageAnalysis = {
  program: { lowering: RubyLowering },
  bridges: { hasClue: (_source, path) => routesFile.test(path), recognizers: [rails] },
  environmentRead: /ENV(?:\[|\.fetch\()\s*["'](\w+)["']/g,
};
