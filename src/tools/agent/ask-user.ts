import { z } from "zod";
import { defineTool } from "../tool";
import { objectsIn } from "../translation";

export const askUser = defineTool({
  name: "ask_user",
  group: "agent",
  effect: "read",
  live: true,
  parallel: false,
  description: "Ask the user what only they can decide, and wait for the answer.",
  input: z.object({ question: z.string().min(1), options: z.array(z.string().min(1)).max(10).optional() }),
  display: { icon: "question", label: "Ask", subject: ({ question }) => question },
  aliases: ["askuserquestion", "question", "request_user_input"],
  translate: (args) => {
    const questions = objectsIn(args.questions);
    if (!questions) return args;
    const options = questions.length === 1 ? objectsIn(questions[0]?.options)?.map(({ label }) => label) : undefined;
    return { question: questions.map(({ question }) => question).join("\n"), options };
  },
  run: async ({ question, options = [] }, { caller, signal }) => {
    const answer = await caller.user.ask(question, options, signal);
    if (answer !== undefined) return { text: `The user answered: ${answer}`, data: { answer } };
    return { text: "Nobody can answer here. Choose what is safest, and say what you assumed.", isError: true };
  },
});
