import type { z } from "zod";
import { appendJsonLine, readJsonLines } from "../../../base/json-lines";
import type { IndexedProject } from "../../graph/extension";
import { recordsFileOf } from "../../graph/store/location";

/**
 * A log of what a user gave or asked to keep. It lies beside the index, not in it, so that a rebuild leaves it alone.
 * It is only appended to: a line that this release cannot read, being damaged or newer, is passed over and stays.
 */
export class Records<Record> {
  readonly file: string;

  constructor(
    project: Pick<IndexedProject, "dataHome" | "root">,
    name: string,
    private readonly schema: z.ZodType<Record>,
  ) {
    this.file = recordsFileOf(project, name);
  }

  append(record: Record): void {
    appendJsonLine(this.file, record);
  }

  async read(): Promise<{ records: Record[]; unreadable: number }> {
    const { records: lines, damaged } = await readJsonLines(this.file);
    const records = lines.flatMap(({ value }) => this.schema.safeParse(value).data ?? []);
    return { records, unreadable: damaged.length + lines.length - records.length };
  }
}
