import path from "node:path";
import { z } from "zod";
import type { Index } from "../../index/process/contract";
import type { IndexContext } from "../graph/shared";
import { defineTool, type ToolServices } from "../tool";

export const registerProject = defineTool({
  name: "register_project",
  group: "index",
  effect: "act",
  description: "Give a folder a name, so that graph, search and analysis tools can reach it with project=NAME.",
  input: z.object({
    path: z
      .string()
      .min(1)
      .regex(/^[^\0]*$/)
      .default("."),
    name: z.string().min(1).optional().describe("Default: the folder's name"),
    alias: z.string().min(1).optional().describe("The same as name"),
  }),
  // It widens what the agent can read, so a sandbox is no reason to let it pass unasked.
  display: { icon: "repo", label: "Register project", subject: ({ path }) => path },
  access: (args, { workspace }: ToolServices<{ index: Index }>) => [
    { kind: "confirm", title: "Let CodeBuddy read this project", subject: workspace.absolute(args.path) },
  ],
  run: async (args, { index, workspace }: IndexContext) => {
    const folder = workspace.absolute(args.path);
    const name =
      args.name ??
      args.alias ??
      path
        .basename(folder)
        .replace(/[^\p{L}\p{N}._-]+/gu, "-")
        .replace(/^[._-]+/, "");
    const project = await index.registry.register(name, folder);
    return { text: `Registered ${project.path} as ${project.name}.`, data: project };
  },
});
