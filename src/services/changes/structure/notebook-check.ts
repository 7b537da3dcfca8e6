import { z } from "zod";
import { messageOf, ToolError } from "../../../base/errors";
import { describeIssues } from "../../../base/jsonc";

const cell = z
  .object({
    cell_type: z.enum(["code", "markdown", "raw"]),
    source: z.union([z.string(), z.array(z.string())]),
    metadata: z.object({}),
    id: z.string().optional(),
    outputs: z.array(z.object({ output_type: z.string() })).optional(),
    execution_count: z.int().nullable().optional(),
  })
  .refine(
    ({ cell_type, outputs, execution_count }) =>
      [outputs, execution_count].every((field) => (field !== undefined) === (cell_type === "code")),
    "a code cell, and no other, has outputs and execution_count",
  );

/** From the loosest test to what nbformat 4 requires. */
const levels = [
  z.unknown(),
  z.object({ cells: z.array(z.object({ cell_type: z.string() })) }),
  z.object({ nbformat: z.int(), metadata: z.object({}), cells: z.array(cell) }),
];

/** The first test that a notebook fails, and why. */
function firstFault(text: string | undefined): { level: number; why: string } | undefined {
  let json: unknown;
  try {
    json = JSON.parse(text ?? "");
  } catch (error) {
    return { level: 0, why: messageOf(error) };
  }
  for (const [level, schema] of levels.entries()) {
    const { error } = schema.safeParse(json);
    if (error) return { level, why: describeIssues(error) };
  }
  return undefined;
}

/** Throws if an edit would make a notebook less valid than it is. One that is broken can still be mended step by step. */
export function keepNotebookValid(before: string | undefined, after: string | undefined, name: string): void {
  const fault = firstFault(after);
  if (!fault || (firstFault(before)?.level ?? Infinity) <= fault.level) return;
  throw new ToolError(`This edit would leave ${name} an invalid notebook (${fault.why}). Nothing was written.`, {
    advice: { model: "Change a cell with notebook_edit." },
  });
}
