// What becomes of a user's message on its way to the model, whether it starts a turn or steers one.
import { ToolError } from "../../base/errors";
import { findMentions } from "../../protocol/mentions";
import type { UserMessage } from "../../protocol/transcript";
import type { InvokedSkill } from "../../services/knowledge/guidance";
import { unseenInstructions } from "../loop/tool-calls";
import type { MessageHistory, Turn } from "../loop/turn";
import type { Journal } from "./journal";
import { applyMessageToPlan } from "./plans";

/** The model has not been given the message, so there is nothing to try again. */
export class MessageBlocked extends ToolError {}

export class Intake {
  /** The skill that the turn follows: the last that a message named. */
  skill?: InvokedSkill;

  constructor(
    private readonly turn: Turn,
    private readonly history: MessageHistory,
    private readonly journal: Journal,
  ) {}

  /** Adds the message to the history, unless a hook blocks it. */
  async take(message: UserMessage): Promise<void> {
    const { turn, history } = this;
    const { attachments = [], images = [] } = message;
    const caller = turn.callerFor("main");
    const { block, halt, context } = await turn.checkout.hooks.run(
      "UserPromptSubmit",
      { input: { prompt: message.text } },
      caller,
    );
    if (block ?? halt) throw new MessageBlocked(`A hook blocked this message: ${block ?? halt}`);

    const aboutPlan = applyMessageToPlan(this.journal, message);
    const attached = attachments.map(
      ({ label, text }) => `<attachment name=${JSON.stringify(label)}>\n${text}\n</attachment>`,
    );
    let [text, allImages, instructions] = [message.text, images, ""];
    // What the user typed is kept even if expanding it fails or is stopped.
    try {
      const prompt = await turn.services.mcp.library.expandPrompt(message.text, caller);
      allImages = [...images, ...(prompt?.images ?? [])];
      text = prompt?.text ?? (await this.expandSkill(message)) ?? text;
      const mentioned = attachments.flatMap(({ label }) => findMentions(label).map(({ path }) => path));
      instructions = await unseenInstructions({ turn, history }, mentioned);
    } finally {
      const whole = [text, ...(aboutPlan ? [aboutPlan] : []), ...attached].join("\n\n") + instructions;
      history.add({ role: "user", text: whole, images: allImages.length ? allImages : undefined });
    }
    if (context) history.add({ role: "note", text: `A hook says: ${context}` });
  }

  /** Narrows the tools as the skill that a message names asks. */
  async takeSkill({ text }: UserMessage): Promise<InvokedSkill | undefined> {
    const skill = await this.turn.services.guidance.skillFor(text).catch(() => undefined);
    this.skill = skill ?? this.skill;
    return skill;
  }

  /** The skill's instructions, and the output of the commands in them, which cross the gate like any other. */
  private async expandSkill(message: UserMessage): Promise<string | undefined> {
    const skill = await this.takeSkill(message);
    const outputs: string[] = [];
    for (const command of skill?.commands ?? []) {
      const { text } = await this.turn.checkout.tools.call(
        "run_terminal_command",
        { command },
        this.turn.callerFor("main"),
      );
      outputs.push(`<output of=${JSON.stringify(command)}>\n${text}\n</output>`);
    }
    return skill && [skill.text, ...outputs].join("\n\n");
  }
}
