// The pipeline's hook stage: what runs before and after one tool call.
import { DeniedError } from "../../base/errors";
import type { Caller, PlannedFile } from "../../host/caller";
import type { Access } from "../../permissions/access";
import type { ToolOutput } from "../../tools/tool";
import type { Workspace } from "../../workspace/workspace";
import type { Arguments } from "../arguments";
import type { BoundTool } from "../bound-tool";
import type { Hooks } from "./hooks";
import { commandUses, fileUse, usesOf, type ToolUse } from "./tool-use";

/** A hook has ended the turn. */
export class HaltedError extends DeniedError {}

export class ToolHooks {
  private uses: ToolUse[] = [];

  constructor(
    private readonly hooks: Hooks,
    private readonly tool: BoundTool,
    private readonly caller: Caller,
    private readonly workspace: Workspace,
  ) {}

  /** What the hooks had to tell the model. */
  readonly notes: string[] = [];

  /** Throws if a hook blocks the call. Gives the input that a hook put in its place, if any. */
  async beforeCall(args: Arguments, accesses: Access[]): Promise<{ name: string; args: unknown } | undefined> {
    for (const use of usesOf(this.tool, args, accesses, this.workspace)) {
      const updated = await this.before(use);
      if (updated) return { name: use.names[0] ?? this.tool.name, args: updated };
    }
    return undefined;
  }

  /** For a command that the tool comes to while it runs. */
  async beforeAccess(access: Access): Promise<void> {
    for (const use of commandUses(this.tool, [access])) await this.before({ ...use, isWhole: false });
  }

  /** For each file of an edit that the call itself did not show. */
  async beforeEdit(files: PlannedFile[]): Promise<void> {
    if (this.uses.some(({ input, isWhole }) => isWhole && input.file_path)) return;
    for (const { file, ...text } of files) await this.before(fileUse(this.tool, file, text));
  }

  async after(output: ToolOutput, isRead: boolean): Promise<ToolOutput> {
    const { text, isError } = output;
    let halt: string | undefined;
    for (const subject of this.uses) {
      const response = { success: !isError, stdout: text, stderr: "", filePath: subject.input.file_path };
      const input = isError ? { error: text } : { tool_response: response };
      const answer = await this.hooks.run(
        isError ? "PostToolUseFailure" : "PostToolUse",
        { subject, input, mayEdit: !isRead },
        this.caller,
      );
      this.notes.push(...[answer.block, answer.context].filter((note) => note !== undefined));
      halt ??= answer.halt;
    }
    return { ...output, halt, text: [text, ...this.notes.map((note) => `A hook says: ${note}`)].join("\n\n") };
  }

  private async before(use: ToolUse): Promise<ToolUse["input"] | undefined> {
    const { block, ask, halt, context, updatedInput } = await this.hooks.run(
      "PreToolUse",
      { subject: use, input: {} },
      this.caller,
    );
    if (halt) throw new HaltedError(halt);
    if (block) throw new DeniedError(`A hook blocked this: ${block}`);
    if (ask) await this.askUser(use, ask);
    if (context) this.notes.push(context);
    const updated = updatedInput && { ...use.input, ...updatedInput };
    const isChanged = updated && JSON.stringify(updated) !== JSON.stringify(use.input);
    this.uses.push(isChanged ? { ...use, input: updated } : use);
    if (isChanged && !use.isWhole)
      throw new DeniedError(`A hook wants this as ${use.names[0]} with ${JSON.stringify(updated)}.`);
    return isChanged ? updated : undefined;
  }

  private async askUser({ names, input }: ToolUse, reason: string): Promise<void> {
    const subject =
      [input.command, input.file_path].find((value) => typeof value === "string") ?? JSON.stringify(input);
    const request = { tool: this.tool.name, title: `A hook asks about ${names[0]}`, subject, reason };
    const answer = await this.caller.user.approve(request, this.caller.signal);
    if (answer.choice === "deny") throw new DeniedError(`Not approved: ${answer.reason ?? reason}`);
  }
}
