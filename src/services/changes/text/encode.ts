import iconv from "iconv-lite";
import { ToolError, userMust } from "../../../base/errors";
import { decodeText } from "../../../base/text";
import { splicesBetween } from "./lines";

const decode = (bytes: Buffer, encoding: string): string => iconv.decode(bytes, encoding, { stripBOM: false });

/** `text` in the encoding of `original`, whose bytes stay as they are wherever the text is the same. */
export function encodeLike(original: Buffer, text: string, name: string, configured?: string): Buffer {
  const { text: old, encoding, bom, guessed } = decodeText(original, configured);
  if (text === old) return original;
  if (guessed) refuseNewCharacters(old, text, name);
  const mark = bom ? "\ufeff" : "";
  const [before, after] = [mark + old, mark + text];
  const encode = (part: string): Buffer => {
    const bytes = iconv.encode(part, encoding, { addBOM: false });
    if (decode(bytes, encoding) === part) return bytes;
    const misfit = [...part].find((char) => decode(iconv.encode(char, encoding), encoding) !== char) ?? part;
    throw new ToolError(
      `${name} is saved as ${encoding}, which cannot hold ${JSON.stringify(misfit)}. Nothing was changed.`,
      {
        advice: {
          model:
            "Use an escape sequence, or ask the user to save the file as UTF-8 or to correct the setting files.encoding.",
          user: "Save the file as UTF-8, or correct the setting files.encoding.",
        },
      },
    );
  };
  if (!before.includes("\ufffd") && iconv.encode(before, encoding).equals(original)) return encode(after);

  // Damaged bytes, and characters that have two codes, would not survive being decoded and encoded again.
  const parts: Buffer[] = [];
  let [rest, at] = [original, 0];
  for (const { start, end, text: inserted } of splicesBetween(before, after)) {
    const kept = byteLength(rest, before.slice(at, start), encoding);
    parts.push(rest.subarray(0, kept), encode(inserted));
    rest = rest.subarray(kept);
    rest = rest.subarray(byteLength(rest, before.slice(start, end), encoding));
    at = end;
  }
  const bytes = Buffer.concat([...parts, rest]);
  if (decode(bytes, encoding) === after) return bytes;
  throw new ToolError(`${name} holds bytes that are not valid ${encoding} next to this edit. Nothing was changed.`, {
    advice: userMust("repair the file, or name its encoding in the setting files.encoding."),
  });
}

/** Under a wrong guess, only ASCII and the characters that the file already has are sure to get the right bytes. */
function refuseNewCharacters(old: string, text: string, name: string): void {
  const present = new Set(old.match(/\P{ASCII}/gu));
  const added = text.match(/\P{ASCII}/gu)?.find((char) => !present.has(char));
  if (!added) return;
  throw new ToolError(
    `${name} is not UTF-8 and its encoding is not known, so ${JSON.stringify(added)} cannot be written exactly. Nothing was changed.`,
    {
      advice: {
        model: "Use an escape sequence, or ask the user to name the encoding in the setting files.encoding.",
        user: "Name the encoding in the setting files.encoding.",
      },
    },
  );
}

/** How many of the first bytes decode to `prefix`: the most that give no more characters than it has. */
function byteLength(bytes: Buffer, prefix: string, encoding: string): number {
  let [low, high] = [0, Math.min(bytes.length, prefix.length * 4)];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (decode(bytes.subarray(0, middle), encoding).length <= prefix.length) low = middle;
    else high = middle - 1;
  }
  // Decoders of wide encodings drop half a unit without a trace.
  const unit = /^utf(16|32)/.test(encoding) ? Number(encoding.slice(3, 5)) / 8 : 1;
  return low - (low % unit);
}
