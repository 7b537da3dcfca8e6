import { z } from "zod";
import { ToolError } from "../../base/errors";
import { defineTool } from "../tool";

export const readResult = defineTool({
  name: "read_result",
  group: "agent",
  effect: "read",
  live: true,
  description: "See an old tool result again that was hidden to save room.",
  input: z.object({ id: z.string().min(1) }),
  display: { icon: "history", label: "Read an old result", subject: ({ id }) => id },
  run: ({ id }, { session }) => {
    const result = session.resultOf?.(id);
    if (!result)
      throw new ToolError(`There is no result ${id} in this history.`, { advice: { model: "Make the call again." } });
    return result;
  },
});
