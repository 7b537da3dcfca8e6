import type { LanguageAnalysis } from "../shared/analysis";
import { bridges } from "./bridges";
import { JavaLowering } from "./lowering";
import { migration } from "./migration";

export const analysis: LanguageAnalysis = {
  program: { lowering: JavaLowering, hasImplicitReceiver: true },
  bridges,
  migration,
};
