import { z } from "zod";
import { count, shorten } from "../../base/words";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { documentId, documentsName, nameArgs } from "./collection-arguments";

export const deleteDocuments = defineTool({
  name: "delete_documents",
  group: "index",
  effect: "act",
  description: "Delete documents from a collection by id. This cannot be undone.",
  input: z.object({ ...nameArgs, ids: z.array(documentId).min(1).max(10_000) }),
  display: { icon: "trash", label: "Delete documents", subject: ({ collection, name }) => collection ?? name },
  run: async (args, context: IndexContext) => {
    const name = await documentsName(args, context);
    const { result } = await context.index.call("deleteDocuments", { name, ids: args.ids }, context);
    const absent = result.absent.length ? ` Not found: ${shorten(result.absent.join(", "), 500)}.` : "";
    return { text: `Deleted ${count(result.deleted.length, "document")} from ${name}.${absent}`, data: result };
  },
});
