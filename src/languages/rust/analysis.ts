import type { LanguageAnalysis } from "../shared/analysis";
import { RustLowering } from "./lowering";
import { migration } from "./migration";
import { bridges } from "./routes";

export const analysis: LanguageAnalysis = {
  program: { lowering: RustLowering },
  bridges,
  environmentRead: /env::var\(\s*"(\w+)"/g,
  deadCode: { isUsedImplicitly: ({ name }) => name.startsWith("_") },
  migration,
};
