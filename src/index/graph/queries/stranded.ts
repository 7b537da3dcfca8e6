import { extractFile } from "../../../languages/extract-file";
import type { IndexedProject } from "../extension";
import { usersOfLost } from "./deleted";

/** What an edit removed and is still used, with each place that uses it. `before` holds the files' earlier text. */
export async function strandedUsers(
  project: IndexedProject,
  before: { path: string; text: string }[],
  signal: AbortSignal,
): Promise<{ symbolId: string; users: { path: string; line: number }[] }[]> {
  const old = await Promise.all(before.map(async ({ path, text }) => [path, await extractFile(path, text)] as const));
  return (await usersOfLost(project, new Map(old), signal)).map(({ symbolId, users }) => ({
    symbolId,
    users: users.flatMap(({ symbol, sites }) => sites.map(({ line }) => ({ path: symbol.path, line }))),
  }));
}
