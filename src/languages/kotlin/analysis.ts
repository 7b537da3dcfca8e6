import { migration } from "../java/migration";
import type { LanguageAnalysis } from "../shared/analysis";

export const analysis: LanguageAnalysis = {
  migration,
};
