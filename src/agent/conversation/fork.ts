import { ToolError } from "../../base/errors";
import { writeAtomic } from "../../base/files";
import type { Journal } from "./journal";
import { formatVersion, type LogRecord } from "./records";
import { readRecords } from "./replay";

/** Stores a copy of a conversation in `file`: all before a message of the user's, or all up to and with an answer. */
export async function writeFork(journal: Journal, itemId: string, file: string): Promise<void> {
  const { title, planMode, worktree } = journal.metadata;
  if (worktree)
    throw new ToolError("A conversation in a worktree cannot be forked, since both would work in one folder.");
  journal.flush();
  const { shown } = await readRecords(journal.file);
  const isRow = (record: LogRecord): boolean => record.type === "item" && !record.item.parentId;
  const at = shown.findIndex((record) => record.type === "item" && record.item.id === itemId);
  if (at < 0) throw new ToolError("That message is no longer part of this conversation.");
  const end =
    journal.contents.item(itemId)?.kind === "user"
      ? at
      : shown.findIndex((record, later) => later > at && isRow(record));
  const kept = shown.slice(0, end < 0 ? undefined : end).filter(({ type }) => type !== "header");
  const last = kept.findLast((record) => record.type === "message");
  // Calls whose results were not copied would look as if a crash had cut them off.
  if (last?.message.role === "assistant" && last.message.calls.length)
    kept[kept.indexOf(last)] = { ...last, message: { role: "assistant", text: last.message.text || "…", calls: [] } };
  const records: LogRecord[] = [
    { type: "header", version: formatVersion },
    { type: "facts", facts: { title: `${title} (fork)`, planMode } },
    ...kept,
  ];
  await writeAtomic(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}
