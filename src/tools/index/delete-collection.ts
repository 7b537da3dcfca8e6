import { z } from "zod";
import { count } from "../../base/words";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { documentsName, nameArgs } from "./collection-arguments";

export const deleteCollection = defineTool({
  name: "delete_collection",
  group: "index",
  effect: "act",
  description: "Delete a collection with all its documents. This cannot be undone.",
  input: z.object(nameArgs),
  display: { icon: "trash", label: "Delete collection", subject: ({ collection, name }) => collection ?? name },
  run: async (args, context: IndexContext) => {
    const name = await documentsName(args, context);
    const { result } = await context.index.call("deleteCollection", { name }, context);
    return { text: `Deleted ${name} and its ${count(result.documents, "document")}.`, data: { name, ...result } };
  },
});
