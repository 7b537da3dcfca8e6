import { z } from "zod";
import { count } from "../../base/words";
import type { KnownProject } from "../../index/process/contract";
import type { IndexContext } from "../graph/shared";
import { defineTool } from "../tool";

export const listProjects = defineTool({
  name: "list_projects",
  group: "index",
  effect: "read",
  live: true,
  description: "List the workspace's folders and the registered projects, and whether each is indexed.",
  input: z.object({}),
  display: { icon: "repo", label: "List projects" },
  run: async (_args, { index }: IndexContext) => {
    const projects = await index.projects();
    return { text: projects.map(row).join("\n"), data: { projects, total: projects.length, has_more: false } };
  },
});

function row({ name, path, current, registered, exists, index }: KnownProject): string {
  const facts = [
    current && "@current",
    !registered && "not registered",
    !exists && "its folder is gone",
    index ? `${count(index.files, "file")}, indexed ${index.indexedAt}` : "not indexed",
  ];
  return `${name}  ${path}  (${facts.filter(Boolean).join("; ")})`;
}
