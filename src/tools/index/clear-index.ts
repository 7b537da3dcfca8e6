import { z } from "zod";
import { projectArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";

export const clearIndex = defineTool({
  name: "clear_index",
  group: "index",
  effect: "act",
  description:
    "Delete a project's index. Source files, notes and document collections stay, and the next query builds it anew.",
  input: z.object(projectArgs),
  display: { icon: "trash", label: "Clear the index", subject: ({ project, path }) => project ?? path },
  aliases: ["delete_project"],
  run: async (target, { index, signal }: IndexContext) => {
    const projects = [];
    for (const { root } of await index.places(target))
      projects.push({ root, cleared: await index.clear(root, signal) });
    const text = projects.map(({ root, cleared }) =>
      cleared ? `Deleted the index of ${root}.` : `${root} had no index.`,
    );
    return { text: text.join("\n"), data: { projects } };
  },
});
