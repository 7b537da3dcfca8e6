import type { UserMessage } from "../../protocol/transcript";

/** What each command of the editor menu asks for, by its id, given a mention of the code. */
export const codePrompts: Record<string, (code: string) => string> = {
  explain: (code) => `Explain ${code}: what it does, how it is used, and anything surprising. Change nothing.`,
  refactor: (code) => `Refactor ${code} to be clearer and simpler. Keep its behaviour, and update its callers.`,
  optimize: (code) =>
    `Make ${code} faster or leaner where it matters, keeping its behaviour. Say what improves and why.`,
  document: (code) =>
    `Document ${code} in the project's own style: its purpose and what the code cannot show. Change no code.`,
  writeTests: (code) =>
    `Write tests for ${code} in the project's own framework and style, with edge cases, and run them.`,
  reviewSelection: (code) =>
    `Review ${code} for bugs, security problems and unclear design. List findings by severity, each with path:line. Change nothing.`,
};

/** The transcript shows `text` as the user's words. How to go about it is for the model, so it is attached. */
export function withInstructions(text: string, instructions: string): UserMessage {
  return { text, attachments: [{ label: "Instructions for the model", text: instructions }] };
}

/** Of the mentioned code, or else of the project. */
export function diagramRequest(code?: string): UserMessage {
  const subject = code
    ? `${code} and its callers and callees`
    : "this project's main parts and how they depend on each other";
  return withInstructions(
    `Draw a diagram of ${subject}.`,
    "Take it from the code graph (visualize), and write it in Mermaid. Explain it briefly.",
  );
}

export const reviewBranchRequest = withInstructions(
  "Review this branch against its base.",
  "Start with review_changes. List the findings, worst first, each as one list item that begins with its severity (high, medium or low) and path:line. Then say which tests are missing. Change nothing.",
);

export const commitMessagePrompt =
  "Write a commit message for these changes, in the style of the recent ones. Answer with the message alone, and do not commit.";

export function fixPrompt(code: string, problems: string[]): string {
  if (problems.length === 0) return `Find what is wrong in ${code} and fix the cause.`;
  return `Fix the cause of this in ${code}, then check that it is gone:\n${problems.map((problem) => `- ${problem}`).join("\n")}`;
}

export function inlineEditPrompt(code: string, instruction: string): string {
  return `Edit ${code} and nothing else: ${instruction}`;
}
