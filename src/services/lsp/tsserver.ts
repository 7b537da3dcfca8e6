import { z } from "zod";
import { ToolError } from "../../base/errors";
import type { Diagnostic } from "../../host/language";

const place = z
  .object({ line: z.number(), offset: z.number() })
  .transform(({ line, offset }) => ({ line: line - 1, character: offset - 1 }));

const response = z.object({
  body: z.array(
    z.object({ start: place, end: place, text: z.string(), code: z.number().optional(), category: z.string() }),
  ),
});

/**
 * Asks the TypeScript server for a file's diagnostics directly. Left to itself it reports on visible files only, in
 * several batches, with nothing to mark the last. The answer also proves that the project has loaded.
 */
export async function tsserverDiagnostics(
  file: string,
  request: (command: string) => PromiseLike<unknown>,
): Promise<Diagnostic[]> {
  const diagnostics: Diagnostic[] = [];
  for (const command of ["semanticDiagnosticsSync", "syntacticDiagnosticsSync"]) {
    const answer = response.safeParse(await request(command)).data;
    if (!answer) throw new ToolError("The TypeScript server gave no answer. It may be restarting: try again.");
    for (const { start, end, text, code, category } of answer.body) {
      const severity = category === "error" || category === "warning" ? category : "hint";
      diagnostics.push({ file, range: { start, end }, severity, message: text, source: "ts", code: code?.toString() });
    }
  }
  return diagnostics;
}
