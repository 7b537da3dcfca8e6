/** A failure whose message is fit to show to a person or a model: it names the cause and the next step. */
export class ToolError extends Error {
  override name = "ToolError";
}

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
