// A model often reads again, or around, lines that it has just been shown. They are sent once.
import type { Message } from "../messages";
import { recentMessages } from "./masking";

/** A shorter run saves too little for the break in the text. */
const minRun = 20;

interface Row {
  text: string;
  callId: string;
}

export class ShownLines {
  /** By file and line number, the row as it was last shown. */
  private readonly files = new Map<string, Map<number, Row>>();

  /**
   * A result's numbered lines of `file`, with a note in the place of each long run that a recent result shows the same.
   * What is left out once is shown if it is asked for again.
   */
  withoutRepeats(file: string, { text, callId }: Row, history: readonly Message[]): string {
    const inSight = new Set(recentMessages(history).flatMap((it) => (it.role === "tool" ? it.callId : [])));
    const shown = this.files.get(file) ?? new Map<number, Row>();
    this.files.set(file, shown);
    const runs: { isRepeat: boolean; rows: { line: number; text: string }[] }[] = [];
    let line = NaN;
    for (const row of text.split("\n")) {
      line = row ? Number(/^(\d+)\t/.exec(row)?.[1]) : line + 1;
      const earlier = shown.get(line);
      const isRepeat = earlier?.text === row && inSight.has(earlier.callId);
      const run = runs.at(-1);
      if (run?.isRepeat === isRepeat && line === run.rows.at(-1)!.line + 1) run.rows.push({ line, text: row });
      else runs.push({ isRepeat, rows: [{ line, text: row }] });
      if (line) shown.set(line, { text: row, callId });
    }
    const parts = runs.flatMap(({ isRepeat, rows }) => {
      if (!isRepeat || rows.length < minRun) return rows.map((row) => row.text);
      const [first, last] = [rows[0]!, rows.at(-1)!];
      for (const row of rows) shown.delete(row.line);
      const note = `[Lines ${first.line + 1}-${last.line - 1} are as you last saw them. A second read shows them.]`;
      return [first.text, note, last.text];
    });
    return parts.join("\n");
  }

  /** After an edit that failed, the model needs the exact text before its eyes. */
  forget(): void {
    this.files.clear();
  }
}
