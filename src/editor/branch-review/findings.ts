// A review's findings are read from its answer, so any model can give them, and the chat and the lines say the same.
import { linesOf } from "../../base/lines";

export interface Finding {
  /** What `locate` gave. */
  file: string;
  line: number;
  endLine: number;
  severity?: string;
  /** Markdown. */
  text: string;
}

const severityWord = /\b(critical|blocker|high|major|medium|low|minor|nit)\b/i;
const listMark = /^(\s*)(?:[-*+]|\d+[.)])\s+/;
const heading = /^#{1,6}\s+|^\*\*[^*]+\*\*:?\s*$/;
/** `path:12`, `path:12-14` or `path#L12-L14`. A path with spaces must be in backticks. */
const place = /(?:`([^`\n]{1,300}?)`?|(?<![^\s(*["'|])([^\s`*"'|]{1,300}?))(?::L?|#L)(\d+)(?:[-–]L?(\d+))?/g;

interface Block {
  lines: string[];
  /** The heading above it. */
  under: string;
  isHeading?: boolean;
}

/** `locate` gives the file for a path as it was written, or undefined if there is none to show. */
export function findingsIn(answer: string, locate: (path: string) => string | undefined): Finding[] {
  const findings: Finding[] = [];
  let open: Finding | undefined;
  let title = "";
  for (const { lines, under, isHeading } of blocksOf(answer)) {
    const text = lines.join("\n").trim();
    const found = placeIn(text, locate);
    if (isHeading) open = undefined;
    if (isHeading && !found) title = /^[\W\d]*(\w+\W*){1,2}$/.test(text) ? "" : text;
    else if (open) open.text += `\n\n${text}`;
    else if (found) {
      const severity = (severityWord.exec(text.slice(0, 30)) ?? severityWord.exec(under))?.[1]?.toLowerCase();
      const isTitled = title && /^\W*(location|file|where|at)\b/i.test(text);
      findings.push({ ...found, severity, text: isTitled ? `${title}\n\n${text}` : text });
      // A finding that has a heading of its own takes all up to the next heading.
      if (isHeading || isTitled) open = findings.at(-1);
    }
  }
  return findings;
}

function placeIn(
  text: string,
  locate: (path: string) => string | undefined,
): Pick<Finding, "file" | "line" | "endLine"> | undefined {
  for (const [, quoted, bare, first, last] of text.replace(/^\s*```[^]*?^\s*```/gm, "").matchAll(place)) {
    const written = (quoted ?? bare)!;
    const word = written.split(/[\s*"'|]/).at(-1)!;
    const spellings = [written, word, word.replace(/^[([]+/, ""), word.split(/[([]/).at(-1)!];
    const file = spellings.map(locate).find(Boolean);
    const line = Math.max(1, Number(first));
    if (file) return { file, line, endLine: Math.max(line, Number(last ?? 0)) };
  }
  return undefined;
}

/** Headings, paragraphs, table rows, and list items with all that is indented under them. */
function blocksOf(answer: string): Block[] {
  const blocks: Block[] = [];
  let [under, isInFence, isAfterBlank, itemIndent] = ["", false, true, -1];
  for (const line of linesOf(answer)) {
    const isFence = /^\s*(```|~~~)/.test(line);
    const indent = line.search(/\S/);
    const item = listMark.exec(line);
    const last = blocks.at(-1);
    if (last && (isInFence || isFence || indent < 0 || (itemIndent >= 0 && indent > itemIndent)))
      last.lines.push(line.replace(new RegExp(`^ {0,${itemIndent < 0 ? 0 : itemIndent + 3}}`), ""));
    else if (heading.test(line)) {
      under = line.replace(/^#+\s+/, "");
      blocks.push({ lines: [under], under, isHeading: true });
      itemIndent = -1;
    } else if (item || line.startsWith("|") || isAfterBlank || !last || last.isHeading) {
      const text = line.startsWith("|") ? line.replace(/^\||\|\s*$/g, "").replaceAll("|", "·") : line;
      blocks.push({ lines: [text.slice(item?.[0].length)], under });
      itemIndent = item ? indent : -1;
    } else last.lines.push(line);
    if (isFence) isInFence = !isInFence;
    isAfterBlank = indent < 0;
  }
  return blocks;
}
