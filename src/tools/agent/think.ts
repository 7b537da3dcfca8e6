import { z } from "zod";
import { defineTool } from "../tool";

export const think = defineTool({
  name: "think",
  group: "agent",
  effect: "read",
  live: true,
  description: "Reason through a hard step before acting. It changes nothing.",
  input: z.object({ thought: z.string().min(1) }),
  display: { icon: "lightbulb", label: "Think", subject: ({ thought }) => thought },
  run: () => "Noted.",
});
