import { z } from "zod";
import { count } from "../../base/words";
import { pageArgs, paging, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";

export const listCollections = defineTool({
  name: "list_collections",
  group: "index",
  effect: "read",
  live: true,
  description: "List the collections of documents, and the indexes of projects.",
  input: z.object(pageArgs(100)),
  display: { icon: "library", label: "List collections" },
  run: async ({ limit, offset }, { index, signal }: IndexContext) => {
    const { result } = await index.call("listCollections", {}, { signal });
    const ofDocuments = result.collections.map((it) => ({
      data: { kind: "documents", ...it },
      line: `${it.name}: ${"problem" in it ? it.problem : count(it.documents, "document") + (it.typed ? ", typed" : "")}`,
    }));
    const ofCode = (await index.projects()).flatMap(({ name: project, collection: name, index: summary }) =>
      summary
        ? {
            data: { kind: "code", name, project, files: summary.files },
            line: `${name}: the code of ${project}, ${count(summary.files, "file")}`,
          }
        : [],
    );
    const all = [...ofDocuments, ...ofCode];
    const page = all.slice(offset, offset + limit);
    const total = all.length;
    const lines = total ? page.map(({ line }) => line) : ["There are no collections. create_collection makes one."];
    return {
      text: [...lines, paging({ total, offset, shown: page.length }), ...result.notes].filter(Boolean).join("\n"),
      data: { collections: page.map(({ data }) => data), total, has_more: offset + limit < total },
    };
  },
});
