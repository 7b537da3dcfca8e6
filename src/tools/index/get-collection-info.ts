import { z } from "zod";
import { count } from "../../base/words";
import { askIndex, type IndexContext } from "../graph/shared";
import { namesDocuments } from "../search/shared";
import { defineTool } from "../tool";
import { nameArgs, nameOf } from "./collection-arguments";

export const getCollectionInfo = defineTool({
  name: "get_collection_info",
  group: "index",
  effect: "read",
  live: true,
  description: "A collection's size, schema, vectors and location.",
  input: z.object(nameArgs),
  display: { icon: "library", label: "Collection", subject: ({ collection, name }) => collection ?? name },
  run: async (args, context: IndexContext) => {
    const name = nameOf(args);
    if (!(await namesDocuments(name, context))) {
      return askIndex(context, "searchStatus", {}, { collection: name }, ({ chunks, embeddings, history }, { root }) =>
        [
          `${name}: the code in ${root}, ${count(chunks, "chunk")}`,
          `Vectors: ${embeddings}`,
          `History: ${history}`,
        ].join("\n"),
      );
    }
    const { result: info } = await context.index.call("collectionInfo", { name }, context);
    const lines = [
      `${info.name}: ${count(info.documents, "document")}, created ${info.createdAt.slice(0, 10)}`,
      info.schema
        ? `Schema: ${JSON.stringify(info.schema)}`
        : `Metadata keys: ${info.metadataKeys.join(", ") || "none"}`,
      `Vectors: ${info.embeddings}`,
      `Stored in ${info.location}`,
    ];
    return { text: [...lines, ...info.notes].join("\n"), data: info };
  },
});
