import { z } from "zod";
import { onlyFitting } from "../operation-arguments";
import { defineTool } from "../tool";
import { required, withProblems } from "./team-operations";

const takes = {
  person_profile: ["person"],
  top_collaborators: ["person", "limit"],
  recurring_blockers: ["minCount"],
  completion_trends: ["person", "limit"],
  ticket_history: ["ticketId"],
  team_health: [],
  team_summary: [],
};

export const teamGraph = defineTool({
  name: "team_graph",
  group: "knowledge",
  effect: "read",
  description: "Who works on what and with whom, from standups and git history.",
  input: z
    .object({
      operation: z.enum(Object.keys(takes) as (keyof typeof takes)[]),
      args: z
        .object({
          person: z.string().min(1).optional(),
          ticketId: z.coerce.string().min(1).optional(),
          limit: z.number().int().min(1).max(200).optional(),
          minCount: z.number().int().min(1).optional(),
        })
        .default({}),
    })
    .superRefine(onlyFitting(takes)),
  display: { icon: "organization", label: "Team", subject: ({ operation }) => operation },
  run: async ({ operation, args }, { workspace, signal }) => {
    const [{ readTeam }, answers] = await Promise.all([
      import("../../services/knowledge/team/team"),
      import("../../services/knowledge/team/team-answers"),
    ]);
    const team = await readTeam(workspace, signal);
    const { ticketId, limit, minCount } = args;
    const person = (): string => required(args.person, operation, "person");
    const answer = {
      person_profile: () => answers.personProfile(team, person()),
      top_collaborators: () => answers.topCollaborators(team, person(), limit),
      recurring_blockers: () => answers.recurringBlockers(team, minCount),
      completion_trends: () => answers.completionTrends(team, person(), limit),
      ticket_history: () => answers.ticketHistory(team, required(ticketId, operation, "ticketId")),
      team_health: () => answers.teamHealth(team),
      team_summary: () => answers.teamSummary(team),
    }[operation]();
    return withProblems(
      answer,
      team.standups.length
        ? team.problems
        : [...team.problems, "No standup is stored, so this rests on git history alone."],
    );
  },
});
