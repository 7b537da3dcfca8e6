import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { tryLock, type Lock } from "../../../base/lock";

const marker = z.object({
  id: z.string(),
  author: z.object({ conversation: z.string(), turn: z.string(), label: z.string() }),
  started: z.number(),
  /** Absent for a command whose writes are guarded. */
  intent: z.object({ writes: z.array(z.string()), deletes: z.array(z.string()), runsGit: z.boolean() }).optional(),
});
export type Marker = z.infer<typeof marker>;

const HEARTBEAT_MS = 1000;
/** A command is ended within a second or two of the process that started it. */
const GRACE_MS = 2000;

/** A file for each command under way, by which the next start finds those that a kill cut short. */
export class RunningCommands {
  private readonly folder: string;
  readonly processId = randomUUID();
  private readonly own = new Set<string>();
  private lock?: Lock;
  private heartbeat?: NodeJS.Timeout;

  constructor(storeFolder: string) {
    this.folder = path.join(storeFolder, "running");
  }

  add(command: Marker): void {
    if (!this.lock) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.lock ??= tryLock(path.join(this.folder, this.processId));
    writeFileSync(this.fileOf(command.id), JSON.stringify(command));
    this.own.add(command.id);
    this.heartbeat ??= setInterval(() => this.beat(), HEARTBEAT_MS).unref();
  }

  remove(id: string): void {
    if (this.own.delete(id)) rmSync(this.fileOf(id), { force: true });
  }

  /** Calls `recover` for each command whose process is gone, with the latest time at which it can have written. */
  async recoverAbandoned(recover: (command: Marker, processId: string, ended: number) => Promise<void>): Promise<void> {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    for (const [processId, own] of Map.groupBy(names, (name) => name.split(".").find(Boolean)!)) {
      const lock = processId === this.processId ? undefined : tryLock(path.join(this.folder, processId));
      if (!lock) continue;
      try {
        for (const file of own.filter((name) => name.endsWith(".json")).map((name) => path.join(this.folder, name))) {
          const command = readMarker(file);
          if (command) await recover(command, processId, statSync(file).mtimeMs + HEARTBEAT_MS + GRACE_MS);
          rmSync(file, { force: true });
        }
      } finally {
        lock.release();
      }
    }
  }

  dispose(): void {
    clearInterval(this.heartbeat);
    this.lock?.release();
    [this.lock, this.heartbeat] = [undefined, undefined];
  }

  private beat(): void {
    if (this.own.size === 0) this.heartbeat = void clearInterval(this.heartbeat);
    try {
      for (const id of this.own) utimesSync(this.fileOf(id), new Date(), new Date());
    } catch {
      // The data folder has been deleted.
    }
  }

  private fileOf(id: string): string {
    return path.join(this.folder, `${this.processId}.${id}.json`);
  }
}

/** Undefined if another process has just recovered it, or a kill cut it short before its command began. */
function readMarker(file: string): Marker | undefined {
  try {
    return marker.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}
