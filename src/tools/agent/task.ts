import { z } from "zod";
import { ToolError } from "../../base/errors";
import { defineTool } from "../tool";

const otherRoleNames: Record<string, string> = {
  explore: "architecture-expert",
  plan: "architect",
  general: "general-purpose",
};

export const task = defineTool({
  name: "task",
  group: "agent",
  // Each call that the subagent makes is judged by itself.
  effect: "note",
  harmless: true,
  core: true,
  parallel: true,
  mainAgentOnly: true,
  description: "Get a subagent's report. Calls run in parallel; background ones report later.",
  input: z.object({
    subagent_type: z.string().min(1),
    description: z.string().min(1),
    background: z.boolean().optional(),
  }),
  display: {
    icon: "organization",
    label: "Delegate",
    subject: ({ subagent_type, description }) => `${subagent_type}: ${description}`,
  },
  aliases: ["agent"],
  // In other harnesses `prompt` is the assignment, and `description` only its title.
  translate: ({
    prompt,
    description,
    subagent_type: role = prompt && "general-purpose",
    model,
    run_in_background: background,
    ...rest
  }) => ({
    ...(background === undefined ? {} : { background }),
    subagent_type: typeof role === "string" ? (otherRoleNames[role.toLowerCase()] ?? role) : role,
    description: prompt ?? description,
    ...rest,
  }),
  forms: {
    claude: [
      {
        name: "Task",
        input: z.object({
          description: z.string(),
          prompt: z.string(),
          subagent_type: z.string(),
          run_in_background: z.boolean().optional(),
        }),
      },
    ],
  },
  run: ({ subagent_type, description, background }, { session }) => {
    if (!session.delegate) throw new ToolError("Only the main agent can delegate. Use `codebuddy run` or the chat.");
    if (!background || !session.delegateInBackground) return session.delegate(subagent_type, description);
    session.delegateInBackground(subagent_type, description);
    return "It is working in the background, and you will be given its report. Go on with other work, or end your turn.";
  },
});
