import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import { realPath } from "../../workspace/paths";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";

export const unregisterProject = defineTool({
  name: "unregister_project",
  group: "index",
  effect: "act",
  description: "Forget a registered project, by name or path. Its index is kept.",
  input: z.object({
    name: z.string().min(1).optional(),
    alias: z.string().min(1).optional().describe("The same as name"),
    path: z
      .string()
      .min(1)
      .regex(/^[^\0]*$/)
      .optional(),
  }),
  display: { icon: "repo", label: "Unregister project", subject: ({ name, alias, path }) => name ?? alias ?? path },
  run: async ({ name, alias, path }, { index, workspace }: IndexContext) => {
    const given = name ?? alias ?? (path && realPath(workspace.absolute(path)));
    if (!given) throw new ArgumentError("Give the project's name or path. list_projects shows them.");
    const removed = await index.registry.unregister(given);
    const names = removed.map((project) => project.name).join(", ");
    return {
      text: names ? `Unregistered ${names}. Its index is kept.` : `${given} is not registered.`,
      data: { removed },
    };
  },
});
