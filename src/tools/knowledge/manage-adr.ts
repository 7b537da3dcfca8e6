import { existsSync } from "node:fs";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import type { Changes } from "../../services/changes/contract";
import { defineTool, type ToolContext } from "../tool";

const usualSections = "PURPOSE, STACK, ARCHITECTURE, PATTERNS, TRADEOFFS, PHILOSOPHY";
const maxLength = 50_000;

function headingsOf(markdown: string): string[] {
  const withoutCode = markdown.replace(/^(```|~~~)[^]*?^\1/gm, "");
  return [...withoutCode.matchAll(/^#{1,6}[ \t]+(.+?)[ \t#]*\r?$/gm)].map(([, heading = ""]) => heading);
}

export const manageAdr = defineTool({
  name: "manage_adr",
  group: "knowledge",
  effect: "read",
  effectOf: ({ mode }) => (mode === "update" ? "edit" : "read"),
  description: `Read or rewrite the project's architecture decision record. update replaces all of it with Markdown, usually under ${usualSections}.`,
  input: z.object({
    mode: z.enum(["get", "update", "sections"]).default("get"),
    content: z.string().max(maxLength).optional(),
    dryRun: z.boolean().optional(),
  }),
  display: { icon: "law", label: "Decisions", subject: ({ mode }) => mode },
  run: async ({ mode, content, dryRun }, { workspace, changes, caller }: ToolContext<{ changes: Changes }>) => {
    const path = workspace.ownFile("decisions.md");
    if (mode === "update") {
      if (!content?.trim()) throw new ToolError("The mode update needs content: the whole new record.");
      const { text, ...data } = await changes.propose(
        "Update the decision record",
        [{ kind: "write", path, text: content }],
        caller,
        { dryRun },
      );
      return { text, data };
    }
    if (content !== undefined || dryRun)
      throw new ToolError(`${dryRun ? "dryRun" : "content"} does not belong to the mode ${mode}.`);
    if (!existsSync(path))
      return {
        text: `There is no decision record yet. Write one with the mode update, under ${usualSections}.`,
        data: { sections: [] },
      };
    const record = await changes.read(workspace.resolve(path, "read"), caller);
    const sections = headingsOf(record);
    return mode === "get"
      ? { text: record, data: { content: record, sections } }
      : { text: sections.join("\n") || "The record has no headings.", data: { sections } };
  },
});
