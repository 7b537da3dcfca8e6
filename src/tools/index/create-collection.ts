import { z } from "zod";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { documentsName, nameArgs } from "./collection-arguments";

export const createCollection = defineTool({
  name: "create_collection",
  group: "index",
  effect: "note",
  description: "Create a collection of documents to search by meaning.",
  input: z.object({
    ...nameArgs,
    schema: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("A JSON Schema of type object that each document's metadata must fit"),
  }),
  display: { icon: "library", label: "Create collection", subject: ({ collection, name }) => collection ?? name },
  run: async (args, context: IndexContext) => {
    const name = await documentsName(args, context);
    const { result } = await context.index.call("createCollection", { name, schema: args.schema }, context);
    return { text: `Created the ${args.schema ? "typed " : ""}collection ${name}.`, data: result };
  },
});
