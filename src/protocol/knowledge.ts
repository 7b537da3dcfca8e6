import { z } from "zod";

export const memoryCategories = ["Knowledge", "Rule", "Experience"] as const;
export const memoryScopes = ["project", "user"] as const;

/** A memory to save: without an id a new one, with one the fields to change. */
export const memoryDraft = z.object({
  id: z.string().optional(),
  category: z.enum(memoryCategories).optional(),
  title: z.string().trim().min(1).max(200).optional(),
  content: z.string().trim().min(1).max(4000).optional(),
  keywords: z.string().max(500).optional(),
  scope: z.enum(memoryScopes).optional(),
});
export type MemoryDraft = z.infer<typeof memoryDraft>;

export type Memory = Required<MemoryDraft> & {
  /** Milliseconds since 1970. */
  timestamp: number;
};

export interface MemoryList {
  memories: Memory[];
  /** What could not be read, each with the file and the place. */
  problems: string[];
}

/** Something that a file of the project or the user adds to the agent. */
export interface InForce {
  kind: "instructions" | "command" | "role" | "hook";
  name: string;
  /** When it holds, or what it does. */
  detail: string;
  /** Its file. */
  source: string;
}

export interface InForceList {
  rows: InForce[];
  /** What could not be used, and why. */
  problems: string[];
}
