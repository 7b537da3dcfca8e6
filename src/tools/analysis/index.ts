import { budgeted } from "../graph/budget";
import { analyzeCode } from "./analyze-code";
import { findPatterns } from "./find-patterns";
import { generateDocs } from "./generate-docs";
import { planMigration } from "./plan-migration";
import { reviewChanges } from "./review-changes";
import { scanSecurity } from "./scan-security";

export const analysisTools = [
  budgeted(analyzeCode),
  budgeted(findPatterns),
  budgeted(scanSecurity),
  budgeted(reviewChanges),
  generateDocs,
  budgeted(planMigration),
];
