/** The next step, where it is not the same for a model, which has tools, and a person, who has commands. */
export interface Advice {
  model?: string;
  user?: string;
}

/**
 * A failure that is fit to show. `problem` says what went wrong, with any next step that suits every reader.
 * `message` is for a person, so code that shows or quotes an error needs no care. A tool's result takes `forModel`.
 */
export class ToolError extends Error {
  override name = "ToolError";
  readonly advice: Advice;

  constructor(
    readonly problem: string,
    { advice = {}, ...options }: ErrorOptions & { advice?: Advice } = {},
  ) {
    super(advice.user ? `${problem} ${advice.user}` : problem, options);
    this.advice = advice;
  }

  get forModel(): string {
    return this.advice.model ? `${this.problem} ${this.advice.model}` : this.problem;
  }
}

/** Advice for a step that only a person can take, such as "make it writable." */
export function userMust(step: string): Advice {
  return { model: `Ask the user to ${step}`, user: step.charAt(0).toUpperCase() + step.slice(1) };
}

/** A call is written wrongly. Only its writer can mend that, so the text may name tools and arguments. */
export class ArgumentError extends ToolError {}

/** A call that the rules or the user did not allow. It is audited as `denied`. */
export class DeniedError extends ToolError {
  override name = "DeniedError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

/** An error, its cause, that one's cause and so on. */
export function causesOf(error: unknown): unknown[] {
  const chain: unknown[] = [];
  for (let link = error; link && chain.length < 8; link = (link as Error).cause) chain.push(link);
  return chain;
}
