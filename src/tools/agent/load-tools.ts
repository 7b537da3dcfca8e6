import { z } from "zod";
import type { Skills } from "../../services/knowledge/skills";
import { defineTool, type ToolContext, type ToolOutput } from "../tool";

const skillPrefix = "skill:";

export const loadTools = defineTool({
  name: "load_tools",
  group: "agent",
  effect: "read",
  core: true,
  live: true,
  description: "Load more tools, by group or name.",
  input: z.object({ groups: z.array(z.string().min(1)).min(1) }),
  display: { icon: "tools", label: "Load tools", subject: ({ groups }) => groups.join(", ") },
  aliases: ["skill", "activate_skill"],
  translate: (args, calledAs) =>
    calledAs.endsWith("skill") ? { groups: [`${skillPrefix}${String(args.skill ?? args.name)}`] } : args,
  run: async ({ groups }, { session, skills, signal }: ToolContext<{ skills: Skills }>): Promise<ToolOutput> => {
    const { wantedSkills = [], wantedTools = [] } = Object.groupBy(groups, (name) =>
      name.startsWith(skillPrefix) ? "wantedSkills" : "wantedTools",
    );
    const texts = await Promise.all(wantedSkills.map((name) => skills.load(name.slice(skillPrefix.length))));
    const loaded = wantedTools.length ? await session.tools.load(wantedTools, signal) : undefined;
    return {
      text: [...texts, ...(loaded ? [loaded.text] : [])].join("\n\n"),
      tools: [...(loaded?.tools ?? []), ...session.tools.namedIn(texts.join("\n"))],
      pinned: true,
    };
  },
});
