import { z } from "zod";
import { count } from "../../base/words";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { documentId, documentsName, nameArgs } from "./collection-arguments";

const shownViolations = 50;
const shownIds = 20;

const document = z.strictObject({
  id: documentId.optional().describe("Replaces the document with this id; by default a hash of the text"),
  text: z.string().max(1_000_000).regex(/\S/, "it is empty"),
  metadata: z.record(z.string(), z.unknown()).optional(),
});

export const addDocuments = defineTool({
  name: "add_documents",
  group: "index",
  effect: "note",
  description: "Add documents to a collection. One bad document rejects the whole batch.",
  input: z.object({ ...nameArgs, documents: z.array(document).min(1).max(10_000) }),
  display: { icon: "library", label: "Add documents", subject: ({ collection, name }) => collection ?? name },
  run: async (args, context: IndexContext) => {
    const name = await documentsName(args, context);
    const options = { signal: context.signal, onProgress: (message: string) => context.emit(`${message}\n`) };
    const { result } = await context.index.call("addDocuments", { name, documents: args.documents }, options);
    if (result.kind === "rejected") {
      const { violations } = result;
      const lines = violations
        .slice(0, shownViolations)
        .map(
          (it) =>
            `documents[${it.documentIndex}] (${it.documentId}) ${it.field}: expected ${it.expected}, received ${it.received}`,
        );
      const rest = violations.length > lines.length ? [`… and ${violations.length - lines.length} more`] : [];
      const head = `Nothing was added to ${name}. Correct ${count(violations.length, "violation")} and send the batch again:`;
      return { text: [head, ...lines, ...rest].join("\n"), data: { violations }, isError: true };
    }
    const { ids, replaced, documents, notes } = result;
    const madeIds = args.documents.some(({ id }) => id === undefined) && ids.length <= shownIds;
    const text = [
      `Added ${count(ids.length, "document")} to ${name}${replaced ? `, replacing ${replaced}` : ""}; it holds ${documents}.`,
      ...(madeIds ? [`Ids: ${ids.join(", ")}`] : []),
      ...notes,
    ];
    return { text: text.join("\n"), data: { added: ids.length, ids, replaced, documents, notes } };
  },
});
