import type { z } from "zod";
import type { ToolDefinition, ToolOutput } from "../tool";

/** In characters: about 1,500 tokens. */
export const answerBudget = 6000;

/** Arguments that say how much is wanted. A call that sets one gets all that it asks for. */
const sizeArguments = ["limit", "maxNodes"];
const attempts = 3;

/**
 * Holds the text of a tool's default answer to the budget, and leaves its data whole. A query of the graph is asked
 * again for a shorter page, so that what it says about the next page is true. What is still too long has its lists cut.
 */
export function budgeted<Services>(tool: ToolDefinition<Services>): ToolDefinition<Services> {
  const shape = tool.input.shape as Record<string, z.ZodType | undefined>;
  const size = sizeArguments.find((name) => shape[name]);
  const isDefault = (args: Record<string, unknown>, name: string | undefined): boolean =>
    !name || args[name] === shape[name]?.safeParse(undefined).data;
  return {
    ...tool,
    async run(args, context) {
      const answer = async (asked: typeof args): Promise<ToolOutput> => {
        const output = await tool.run(asked, context);
        return typeof output === "string" ? { text: output } : output;
      };
      const whole = await answer(args);
      let { text } = whole;
      if (text.length <= answerBudget || !isDefault(args, size) || !isDefault(args, "format")) return whole;
      for (
        let attempt = 0, wanted = Number(args[size ?? ""]);
        attempt < attempts && text.length > answerBudget;
        attempt++
      ) {
        if (!size || tool.group !== "graph" || wanted === 1) break;
        wanted = Math.max(1, Math.floor((0.85 * wanted * answerBudget) / text.length));
        const shorter = (await answer({ ...args, [size]: wanted })).text;
        if (shorter.length <= answerBudget || shorter.length < text.length) text = shorter;
      }
      return { ...whole, text: withListsCut(text, size ? `a larger ${size}` : 'format "json"') };
    },
  };
}

/** Keeps as many of the first rows of each list as fit. A list is a run of indented lines. */
export function withListsCut(text: string, remedy: string): string {
  const lists = /(?:^ {2}.*\n?)+/gm;
  const longest = Math.max(0, ...[...text.matchAll(lists)].map(([list]) => list.trimEnd().split("\n").length));
  let cut = text;
  for (let kept = longest - 1; cut.length > answerBudget && kept >= 3; kept = Math.floor(kept * 0.9)) {
    const shortened = text.replace(lists, (list) => {
      const rows = list.trimEnd().split("\n");
      return rows.length > kept
        ? `${rows.slice(0, kept).join("\n")}\n  … and ${rows.length - kept} more lines\n`
        : list;
    });
    cut = `${shortened.trimEnd()}\nLists were cut to keep this short. Pass ${remedy} for all of them.`;
  }
  return cut;
}
