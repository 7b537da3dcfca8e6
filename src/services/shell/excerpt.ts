import { count } from "../../base/words";
import { plainText, type OutputLog } from "./output-log";

const headBytes = 4000;
const tailBytes = 10_000;
const pageBytes = headBytes + tailBytes;

/** The output from `from` on. When that is long it is the head and the tail, with the way to the rest between them. */
export function excerpt(log: OutputLog, from: number, jobId: string): string {
  if (log.size - from <= pageBytes) return plainText(log.bytes(from, log.size));
  const head = log.firstKept(from) === from ? upToLineEnd(log, from, headBytes) : Buffer.alloc(0);
  const cut = from + head.length;
  let resume = log.boundary(log.size - tailBytes);
  resume += log.bytes(resume, resume + 500).indexOf("\n") + 1;
  const notice = `[${count(resume - cut, "byte")} cut. To read on: job_output ${JSON.stringify({ jobId, offset: cut })}]`;
  return [plainText(head).replace(/\n$/, ""), notice, plainText(log.bytes(resume, log.size))].join("\n");
}

export function page(log: OutputLog, offset: number, jobId: string): string {
  if (offset > log.size) return `[The output has only ${count(log.size, "byte")}.]`;
  const from = log.boundary(log.firstKept(offset));
  const bytes = upToLineEnd(log, from, pageBytes);
  const next = from + bytes.length;
  return [
    ...(from > offset + 3
      ? [`[${count(from - offset, "byte")} were not kept: only the first 64 MB and the end are.]`]
      : []),
    plainText(bytes).replace(/\n$/, ""),
    ...(next < log.size
      ? [`[${count(log.size - next, "byte")} more: job_output ${JSON.stringify({ jobId, offset: next })}]`]
      : []),
  ].join("\n");
}

function upToLineEnd(log: OutputLog, from: number, limit: number): Buffer {
  const bytes = log.bytes(from, from + limit < log.size ? log.boundary(from + limit) : log.size);
  const lineEnd = bytes.lastIndexOf("\n") + 1;
  return from + bytes.length < log.size && lineEnd > bytes.length / 2 ? bytes.subarray(0, lineEnd) : bytes;
}
