import { z } from "zod";
import { ToolError } from "../../base/errors";
import { readTextIfExists, writeAtomic } from "../../base/files";
import { describeIssues, lineOfValue, parseJsonc } from "../../base/jsonc";
import { withLock } from "../../base/lock";
import type { Workspace } from "../../workspace/workspace";

export interface ListContents<Entry> {
  entries: Entry[];
  /** What could not be read, each with the file and the place. */
  problems: string[];
}

/** A JSON array that people may edit by hand and several windows may write. What cannot be read is never overwritten. */
export class ListFile<Entry> {
  constructor(
    /** `write` may make the folder. */
    private readonly locate: (intent: "read" | "write") => string,
    /** How messages name the file. */
    private readonly label: string,
    private readonly entry: z.ZodType<Entry>,
  ) {}

  static inWorkspace<Entry>(
    workspace: Workspace,
    name: string,
    entry: z.ZodType<Entry>,
    root = workspace.root,
  ): ListFile<Entry> {
    const locate = (intent: "read" | "write"): string =>
      intent === "read" ? workspace.ownFile(name, root) : workspace.ownFileForWriting(name, root);
    return new ListFile(locate, workspace.display(locate("read")), entry);
  }

  async read(): Promise<ListContents<Entry>> {
    const { entries, problems } = await this.load(this.locate("read"));
    return { entries, problems };
  }

  /** Lets `change` alter the entries in place, and saves them. Entries that are not valid stay in the file as they are. */
  async update<Result>(change: (entries: Entry[]) => Result): Promise<Result> {
    const file = this.locate("write");
    return withLock(file, async () => {
      const { entries, invalid, problems } = await this.load(file);
      if (!invalid)
        throw new ToolError(`${problems.join(" ")} It was left as it is: mend or delete it, then try again.`);
      const result = change(entries);
      await writeAtomic(file, `${JSON.stringify([...entries, ...invalid], null, 2)}\n`);
      return result;
    });
  }

  /** Without `invalid`, the file as a whole could not be read. */
  private async load(file: string): Promise<ListContents<Entry> & { invalid?: unknown[] }> {
    const text = (await readTextIfExists(file)) ?? "";
    const json = parseJsonc(text);
    if (json.kind === "invalid")
      return { entries: [], problems: [`${this.label}:${json.line} is not JSON (${json.problem}).`] };
    const list = z.array(z.unknown()).safeParse(json.value ?? []);
    if (!list.success) return { entries: [], problems: [`${this.label}:1 must hold a JSON array.`] };
    const contents = { entries: [] as Entry[], problems: [] as string[], invalid: [] as unknown[] };
    list.data.forEach((value, index) => {
      const parsed = this.entry.safeParse(value);
      if (parsed.success) return void contents.entries.push(parsed.data);
      contents.invalid.push(value);
      contents.problems.push(
        `${this.label}:${lineOfValue(text, [index])} is passed over (${describeIssues(parsed.error)}).`,
      );
    });
    return contents;
  }
}
