// The settings that the graph itself reads, without their schemas: loading zod would slow every start of its process.

export interface Limit {
  key: string;
  default: number;
}

export const limits = {
  maxFileKilobytes: { key: "index.maxFileKilobytes", default: 1024 },
  maxFiles: { key: "index.maxFiles", default: 200_000 },
  refreshBudgetMs: { key: "index.refreshBudgetMs", default: 15_000 },
} satisfies Record<string, Limit>;
