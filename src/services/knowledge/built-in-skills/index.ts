import bugHunt from "./bug-hunt.md";
import dataDrivenGeneration from "./data-driven-generation.md";
import explore from "./explore.md";
import forceReindex from "./force-reindex.md";
import index from "./index-project.md";
import mrReview from "./mr-review.md";
import riskAssessment from "./risk-assessment.md";

/** Each is a SKILL.md, like a user's own. */
export const builtInSkills = [index, forceReindex, explore, riskAssessment, bugHunt, dataDrivenGeneration, mrReview];
