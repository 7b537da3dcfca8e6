import { z } from "zod";
import type { Workspace } from "../../workspace/workspace";

export const commandText = z
  .string()
  .max(100_000, "is over 100,000 characters; put long text in a file")
  .refine((text) => text.trim() !== "", "is empty")
  .refine((text) => !text.includes("\0"), "holds a NUL character");

export const unsandboxed = z.boolean().optional().describe("Asks the user");

export const waitMs = z.number().int().min(0).max(600_000).optional();

export const jobId = z.string().min(1);

export function folderOf(cwd: string | undefined, workspace: Workspace): string {
  return cwd ? workspace.resolve(cwd, "read").absolute : workspace.root;
}
