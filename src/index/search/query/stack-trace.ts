import { languages } from "../../../languages/registry";

export interface Frame {
  path?: string;
  line?: number;
  /** The function as the trace names it, in its parts: `["Cart", "add"]`. */
  name: string[];
  /** Counts the traces of a text, such as an exception and its cause. */
  trace: number;
}

const formats = [...new Set(languages.flatMap(({ stackTrace }) => stackTrace ?? []))];

/** The frames of every stack trace in a text, each trace's innermost first, and the text without them. */
export function extractFrames(text: string): { frames: Frame[]; rest: string } {
  const frames: Frame[] = [];
  let rest = text;
  let trace = 0;
  for (const format of formats) {
    const pieces = format.start ? rest.split(format.start) : [rest];
    const remains = pieces.map((piece) => {
      const found: { at: number; frame: Frame }[] = [];
      trace++;
      for (const pattern of format.frames) {
        // Blanking a frame out keeps the offsets, by which the frames of all patterns are put in order.
        piece = piece.replace(new RegExp(pattern, "gm"), (whole, ...more: unknown[]) => {
          found.push({ at: more.at(-3) as number, frame: frameOf(more.at(-1) as Record<string, string>, trace) });
          return "\0".repeat(whole.length);
        });
      }
      found.sort((a, b) => (format.innermostLast ? b.at - a.at : a.at - b.at));
      frames.push(...found.map(({ frame }) => frame));
      return piece.replace(/\0+/g, "\n");
    });
    rest = remains.join("\n");
  }
  return { frames, rest };
}

function frameOf({ path, line, name = "" }: Partial<Record<string, string>>, trace: number): Frame {
  return { path, line: line ? Number(line) : undefined, name: name.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [], trace };
}
