import { ToolError } from "../../base/errors";
import { readTextIfExists } from "../../base/files";
import { splitLines } from "../../base/lines";
import { count } from "../../base/words";
import type { Breakpoint, DebugHost } from "../../host/debug";
import type { Workspace } from "../../workspace/workspace";

export function samePlace(a: Breakpoint, b: Breakpoint): boolean {
  return a.file === b.file && a.line === b.line;
}

/** Checks a breakpoint that a model gave. */
export async function toBreakpoint(
  { filePath, line, condition }: { filePath: string; line: number; condition?: string },
  workspace: Workspace,
): Promise<Breakpoint> {
  const { absolute, display } = workspace.resolve(filePath, "read");
  const text = await readTextIfExists(absolute).catch(() => undefined);
  if (text === undefined) throw new ToolError(`${display} is not a file that exists, so it cannot hold a breakpoint.`);
  const { length } = splitLines(text.trimEnd());
  if (line > length)
    throw new ToolError(`${display} has ${count(length, "line")}, so line ${line} cannot hold a breakpoint.`);
  return { file: absolute, line, condition };
}

/** In the editor these are the user's breakpoints too, so that both see one set. */
export class Breakpoints {
  private own: Breakpoint[] = [];

  constructor(private readonly editor: DebugHost | undefined) {}

  list(): Breakpoint[] {
    return this.editor?.breakpoints() ?? this.own;
  }

  /** Replaces any that is on the same line. */
  add(breakpoints: Breakpoint[]): void {
    this.remove(breakpoints);
    this.own = [...this.own, ...breakpoints];
    this.editor?.addBreakpoints(breakpoints);
  }

  remove(breakpoints: Breakpoint[]): void {
    this.own = this.own.filter((kept) => !breakpoints.some((gone) => samePlace(kept, gone)));
    this.editor?.removeBreakpoints(breakpoints);
  }

  /** Adds breakpoints until the function that it gives is called. Those that they replaced then come back. */
  lend(breakpoints: Breakpoint[]): () => void {
    const replaced = this.list().filter((old) => breakpoints.some((lent) => samePlace(old, lent)));
    this.add(breakpoints);
    return () => {
      this.remove(breakpoints);
      this.add(replaced);
    };
  }
}
