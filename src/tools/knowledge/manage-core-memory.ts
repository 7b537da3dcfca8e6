import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import { memoryLine, type Memories } from "../../services/knowledge/memory";
import { memoryDraft } from "../../protocol/knowledge";
import { defineTool, type ToolContext, type ToolServices } from "../tool";

type Services = { memory: Memories };

const maxListed = 20;

export const manageCoreMemory = defineTool({
  name: "manage_core_memory",
  group: "knowledge",
  effect: "read",
  effectOf: ({ action }) => (action === "search" ? "read" : "note"),
  live: true,
  description:
    "Remember what will matter in later conversations and cannot be read from the code. update and delete need memory.id. Scope user holds in every project.",
  input: z.object({
    action: z.enum(["add", "update", "delete", "search"]),
    memory: memoryDraft.optional(),
    query: z.string().optional(),
  }),
  // A Rule, or a memory of the user's, steers later conversations, so it is never made, changed or removed unasked.
  display: { icon: "bookmark", label: "Memory", subject: ({ query, action }) => query ?? action },
  aliases: ["save_memory"],
  translate: ({ fact, ...rest }) =>
    typeof fact === "string" ? { action: "add", memory: { title: fact.slice(0, 60), content: fact } } : rest,
  access: async ({ action, memory: draft }, { memory }: ToolServices<Services>) => {
    if (action === "search" || !draft) return [];
    const before = action !== "add" && draft.id !== undefined ? await memory.get(draft.id) : undefined;
    if (![before, draft].some((version) => version?.category === "Rule" || version?.scope === "user")) return [];
    const { title, content } = { ...before, ...draft };
    const question = action === "delete" ? "Forget this?" : "Remember this for later conversations?";
    return [{ kind: "confirm", title: question, subject: [title, content].filter(Boolean).join("\n") }];
  },
  run: async ({ action, memory: draft, query }, { memory }: ToolContext<Services>) => {
    if (action === "search") {
      if (draft) throw new ArgumentError('"memory" does not belong to the action search. Give "query".');
      const { memories, problems } = await memory.search(query ?? "");
      const more = memories.length > maxListed ? [`[${maxListed} of ${memories.length}; narrow the query]`] : [];
      return {
        text:
          [...memories.slice(0, maxListed).map(memoryLine), ...more, ...problems].join("\n") || "No memory matches.",
        data: { memories, problems },
      };
    }
    if (query !== undefined) throw new ToolError(`"query" does not belong to the action ${action}.`);
    if (!draft) throw new ToolError(`The action ${action} needs "memory".`);
    if (action === "add") {
      const added = await memory.save({ ...draft, id: undefined });
      return { text: `Remembered as ${added.id}.`, data: { memory: added } };
    }
    if (draft.id === undefined) throw new ArgumentError(`The action ${action} needs memory.id. Search for it first.`);
    const changed = action === "delete" ? await memory.delete(draft.id) : await memory.save(draft);
    return { text: `${action === "delete" ? "Deleted" : "Updated"} ${changed.id}.`, data: { memory: changed } };
  },
});
