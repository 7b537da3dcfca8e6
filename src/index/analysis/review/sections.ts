export const reviewSections = [
  "risk",
  "callers",
  "incompleteChange",
  "tests",
  "architecture",
  "duplicates",
  "naming",
  "cohesion",
] as const;
export type ReviewSection = (typeof reviewSections)[number];
