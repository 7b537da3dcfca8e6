import { appendFileSync, readFileSync } from "node:fs";
import path from "node:path";
import { threadId } from "node:worker_threads";
import type { ProbeRecord, ProbeSettings } from "./contract";

export const settings = JSON.parse(readFileSync(process.env.CODEBUDDY_PROBE!, "utf8")) as ProbeSettings;

// Tests may mock `fs` later on.
const append = appendFileSync;
const file = path.join(settings.output, `${process.pid}-${threadId}.jsonl`);

export function write(record: ProbeRecord): void {
  append(file, `${JSON.stringify(record)}\n`);
}
