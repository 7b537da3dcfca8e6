import { existsSync, statfsSync } from "node:fs";
import type { HealthCheck } from "../../../base/health";
import { megabytes } from "../../../base/words";
import { foldersAbove } from "../../../workspace/paths";
import { UndoDatabase } from "./database";

/** How many more bytes one command may have copied: half of the store's cap in all, and half of the free space. */
export function roomForCopies(
  { folder }: Pick<UndoDatabase, "folder">,
  maxStoreBytes: number,
  copiedBytes = 0,
): number {
  const { bavail, bsize } = statfsSync(
    existsSync(folder) ? folder : foldersAbove(folder).find((above) => existsSync(above))!,
  );
  return Math.max(0, Math.min(maxStoreBytes / 2 - copiedBytes, (bavail * bsize) / 2));
}

/** Why the store cannot take a change now, if it cannot. A new connection is used, since an open one hides damage. */
export function storeProblem(storeFolder: string, thorough = false): string | undefined {
  const database = new UndoDatabase(storeFolder, { unsynced: true });
  try {
    database.run("INSERT OR REPLACE INTO meta VALUES ('checked', ?)", String(Date.now()));
    for (const table of ["blobs", "parts", "sets", "entries", "pending", "copies", "baseline"])
      database.all(`SELECT 1 FROM ${table} LIMIT 1`);
    const [{ quick_check: verdict = "ok" } = {}] = thorough
      ? database.all<{ quick_check?: string }>("PRAGMA quick_check(1)")
      : [];
    return verdict === "ok" ? undefined : database.explain(new Error(verdict.split("\n").at(-1))).message;
  } catch (error) {
    return database.explain(error).message;
  } finally {
    database.close();
  }
}

export function checkStoreHealth(storeFolder: string, maxStoreBytes: number): HealthCheck {
  const problem = storeProblem(storeFolder, true);
  if (problem) return { name: "Undo", status: "broken", detail: problem };
  const room = megabytes(roomForCopies({ folder: storeFolder }, maxStoreBytes));
  return { name: "Undo", status: "ok", detail: `There is room for ${room} of copies for a command.` };
}
