import { appendJsonLine, readJsonLines } from "../../../base/json-lines";
import { describeIssues } from "../../../base/jsonc";
import { withLock } from "../../../base/lock";
import type { Workspace } from "../../../workspace/workspace";
import { standup, type Standup } from "./standup";

const fileName = "standups.jsonl";
const formatVersion = 1;

export type NewStandup = Standup & { datedInNotes: boolean };

/** Every standup that was ingested, a line each. Lines are only added. */
export class StandupLog {
  constructor(private readonly workspace: Workspace) {}

  /** Oldest first. Of the same notes ingested again for the same day, or to correct a date, the last reading counts. */
  async read(): Promise<{ standups: Standup[]; problems: string[] }> {
    const { records, damaged } = await readJsonLines(this.workspace.ownFile(fileName));
    const problems = damaged.map((line) => `.codebuddy/${fileName}:${line} is not JSON, and is passed over.`);
    const standups = new Map<string, Standup>();
    for (const { line, value } of records) {
      const { data, error } = standup.safeParse(value);
      if (!data) problems.push(`.codebuddy/${fileName}:${line} is passed over (${describeIssues(error)}).`);
      else standups.set(keyOf(data, line, (value as { datedInNotes?: boolean }).datedInNotes), data);
    }
    return { standups: [...standups.values()].sort((a, b) => a.date.localeCompare(b.date)), problems };
  }

  async add(standups: NewStandup[]): Promise<void> {
    const file = this.workspace.ownFileForWriting(fileName);
    await withLock(file, async () => {
      for (const one of standups) appendJsonLine(file, { v: formatVersion, ...one });
    });
  }
}

/** Notes without a date of their own may be word for word the same on two days. */
function keyOf({ notes, date }: Standup, line: number, datedInNotes = false): string {
  return notes === undefined ? String(line) : `${datedInNotes ? "" : date} ${notes}`;
}
