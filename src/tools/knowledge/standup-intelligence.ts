import { z } from "zod";
import { isoDay } from "../../base/day";
import { ToolError } from "../../base/errors";
import { tryGit } from "../../services/git/run";
import { myName } from "../../services/knowledge/settings";
import { onlyFitting } from "../operation-arguments";
import { defineTool, type ToolContext, type ToolOutput } from "../tool";
import { required, withProblems } from "./team-operations";

type Context = ToolContext<{ models: { complete(prompt: string, signal: AbortSignal): Promise<string | undefined> } }>;

const maxNotesLength = 100_000;

const takes = {
  ingest: ["notes", "date"],
  my_tasks: ["person"],
  blockers: [],
  history: ["person", "ticketId", "dateRange"],
};

async function ingest(
  notes: string,
  date: string | undefined,
  today: string,
  { workspace, models, signal }: Context,
): Promise<ToolOutput> {
  const [{ readNotes }, { StandupLog }, { standupText }] = await Promise.all([
    import("../../services/knowledge/team/ingest"),
    import("../../services/knowledge/team/standup-log"),
    import("../../services/knowledge/team/standup-answers"),
  ]);
  const { standups, remarks } = await readNotes(notes, {
    today,
    date,
    signal,
    complete: (prompt) => models.complete(prompt, signal),
  });
  await new StandupLog(workspace).add(standups);
  if (!standups.some(({ participants }) => participants.length))
    remarks.push('Nobody was recognised, though the notes are kept. Begin each person\'s part with "Name:".');
  return {
    text: [...standups.map(standupText), ...remarks].join("\n\n"),
    data: { standups: standups.map(({ notes: _notes, datedInNotes: _dated, ...standup }) => standup) },
  };
}

async function whoAmI({ host, workspace, signal }: Context): Promise<string> {
  const name =
    host.settings.get(myName) || (await tryGit(workspace.root, ["config", "--get", "user.name"], { signal }))?.trim();
  if (!name) throw new ToolError("Whose tasks? Give args.person, or set codebuddy.standup.myName.");
  return name;
}

export const standupIntelligence = defineTool({
  name: "standup_intelligence",
  group: "knowledge",
  effect: "read",
  effectOf: ({ operation }) => (operation === "ingest" ? "note" : "read"),
  description: "Store standup notes as they were pasted, and ask what people committed to or are blocked on.",
  input: z
    .object({
      operation: z.enum(["ingest", "my_tasks", "blockers", "history"]),
      args: z
        .object({
          notes: z.string().trim().min(1).max(maxNotesLength).optional(),
          date: z.string().optional().describe("For notes that give none"),
          person: z.string().optional(),
          ticketId: z.string().optional(),
          dateRange: z.string().optional().describe('Such as "last 3 days"'),
        })
        .default({}),
    })
    .superRefine(onlyFitting(takes)),
  display: { icon: "comment-discussion", label: "Standups", subject: ({ operation }) => operation },
  run: async ({ operation, args }, context: Context) => {
    const today = isoDay(new Date());
    if (operation === "ingest") return ingest(required(args.notes, operation, "notes"), args.date, today, context);
    const [{ readTeam }, answers] = await Promise.all([
      import("../../services/knowledge/team/team"),
      import("../../services/knowledge/team/standup-answers"),
    ]);
    const team = await readTeam(context.workspace, context.signal);
    if (!team.standups.length)
      return withProblems(
        { text: "No standup is stored yet. Give notes to the operation ingest.", data: {} },
        team.problems,
      );
    if (operation === "my_tasks")
      return withProblems(answers.myTasks(team, args.person ?? (await whoAmI(context))), team.problems);
    return withProblems(
      operation === "blockers" ? answers.openBlockers(team) : answers.history(team, args, today),
      team.problems,
    );
  },
});
