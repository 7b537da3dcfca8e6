import { readdir, stat } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { isMissing, messageOf } from "../../base/errors";
import { readTextIfExists, writeAtomic } from "../../base/files";
import { parseJsonc } from "../../base/jsonc";
import type { ConversationSummary } from "../../protocol/transcript";
import { replay } from "./replay";

const extension = ".jsonl";
const entry = z.object({ size: z.number(), title: z.string(), worktree: z.string().optional() });
const cache = z.record(z.string(), entry).catch({});

export function conversationFile(folder: string, id: string): string {
  return path.join(folder, id + extension);
}

async function describe(file: string, size: number): Promise<z.infer<typeof entry>> {
  try {
    const { metadata: facts, items } = await replay(file);
    const first = items.find((item) => item.kind === "user");
    return {
      size,
      title: facts.title || first?.message.text.slice(0, 60) || "Untitled",
      worktree: facts.worktree?.folder,
    };
  } catch (error) {
    return { size: -1, title: messageOf(error) };
  }
}

/** The stored conversations. `list.json` only saves reading each of them: the files themselves say what exists. */
export async function listStored(folder: string): Promise<ConversationSummary[]> {
  const names = await readdir(folder).catch((error: unknown) => (isMissing(error) ? [] : Promise.reject(error)));
  const cacheFile = path.join(folder, "list.json");
  const json = parseJsonc((await readTextIfExists(cacheFile)) ?? "");
  const known = cache.parse(json.kind === "parsed" ? json.value : undefined);
  const current: typeof known = {};
  const summaries: ConversationSummary[] = [];
  for (const id of names.filter((name) => name.endsWith(extension)).map((name) => path.basename(name, extension))) {
    const stats = await stat(conversationFile(folder, id)).catch(() => undefined);
    if (!stats) continue;
    const found = (current[id] =
      known[id]?.size === stats.size ? known[id] : await describe(conversationFile(folder, id), stats.size));
    summaries.push({ id, title: found.title, worktree: found.worktree, updated: stats.mtimeMs, activity: "idle" });
  }
  if (JSON.stringify(current) !== JSON.stringify(known))
    await writeAtomic(cacheFile, JSON.stringify(current)).catch(() => undefined);
  return summaries;
}

/** Whether the user or the agent said `query` in a conversation, in any letter case. */
export async function mentions(file: string, query: string): Promise<boolean> {
  const { items } = await replay(file).catch(() => ({ items: [] }));
  const needle = query.toLowerCase();
  return items.some((item) => {
    const said =
      item.kind === "user" ? item.message.text : item.kind === "assistant" || item.kind === "plan" ? item.text : "";
    return said.toLowerCase().includes(needle);
  });
}
