import { randomBytes } from "node:crypto";
import { constants, existsSync, rmdirSync } from "node:fs";
import fs, { type FileHandle } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { codeOf, isMissing, ToolError } from "../../base/errors";
import { nativePath } from "../../base/file-names";
import { stampOfStats } from "../../base/file-stamp";
import { readTextIfExists, writeAtomic } from "../../base/files";
import { foldersAbove, toPosix } from "../../workspace/paths";
import { Walker } from "../files/walker";
import { idOf, isLink, permissionsOf, readAnyContent, type Content } from "./content";
import type { Change } from "./store/undo-store";

const journalRecord = z.object({
  version: z.literal(1),
  token: z.string(),
  steps: z.array(
    z.object({
      path: z.string(),
      before: z.string().nullable(),
      after: z.string().nullable(),
      newFolders: z.number(),
      keepInode: z.boolean().optional(),
    }),
  ),
});
type JournalRecord = z.infer<typeof journalRecord>;

/** How many of the folders above `file` do not exist. */
export function missingFolders(file: string): number {
  const folder = path.dirname(file);
  return folder === file || existsSync(nativePath(folder)) ? 0 : 1 + missingFolders(folder);
}

export async function removeEmptyFolders(file: string, levels: number): Promise<void> {
  for (let folder = path.dirname(file); levels-- > 0; folder = path.dirname(folder)) {
    await fs.rmdir(nativePath(folder)).catch(() => undefined);
  }
}

/**
 * A change to several files that is under way. New content is staged beside each file and the old is kept beside it
 * too, so that going forward and going back both take only renames, which a full disk still allows.
 */
export class WriteJournal {
  private targets?: Set<string>;

  private constructor(
    private readonly file: string,
    private readonly root: string,
    private readonly record: JournalRecord,
  ) {}

  static async begin(
    file: string,
    root: string,
    changes: (Change<Content> & { inPlace: boolean })[],
  ): Promise<WriteJournal> {
    const steps = changes.map((change) => ({
      path: toPosix(path.relative(root, change.file)),
      before: change.before ? idOf(change.before) : null,
      after: change.after ? idOf(change.after) : null,
      newFolders: missingFolders(change.file),
      keepInode:
        !change.newInode &&
        !change.inPlace &&
        [change.before, change.after].every((side) => side && !isLink(side.mode)),
    }));
    const record: JournalRecord = { version: 1, token: randomBytes(6).toString("hex"), steps };
    await writeAtomic(file, JSON.stringify(record));
    return new WriteJournal(file, root, record);
  }

  static async find(file: string, root: string): Promise<WriteJournal | undefined> {
    const text = await readTextIfExists(file);
    try {
      return text === undefined ? undefined : new WriteJournal(file, root, journalRecord.parse(JSON.parse(text)));
    } catch (cause) {
      const advice = "Update CodeBuddy, or check your files and delete the record.";
      throw new ToolError(`${file}, the record of an interrupted edit, cannot be read. ${advice}`, { cause });
    }
  }

  get token(): string {
    return this.record.token;
  }

  /** `inPlace` is for a file that an editor will write into, which a hard link would not preserve. */
  async stage(index: number, after: Content | undefined, inPlace: boolean): Promise<void> {
    const { target, staged, backup, scratchFolder } = this.paths(index);
    const old = this.record.steps[index]!.before ? await fs.lstat(target) : undefined;
    if (old?.isSymbolicLink()) await fs.symlink(await fs.readlink(target, "buffer"), backup);
    else if (old) {
      const copy = (): Promise<void> => fs.copyFile(target, backup, constants.COPYFILE_FICLONE);
      await (inPlace ? copy() : fs.link(target, backup).catch(copy));
    }
    if (!after || inPlace) return;
    await fs.mkdir(scratchFolder, { recursive: true });
    if (isLink(after.mode)) return fs.symlink(after.bytes, staged);
    const permissions = permissionsOf(after.mode);
    if (after.large) await fs.copyFile(after.large.file!, staged, constants.COPYFILE_FICLONE);
    const handle = await fs.open(staged, after.large ? "r+" : "wx", permissions || 0o666);
    try {
      if (!after.large) await handle.writeFile(after.bytes);
      // Only some users and file systems may set these two.
      if (old) await handle.chown(old.uid, old.gid).catch(() => undefined);
      if (permissions) await handle.chmod(permissions).catch(() => undefined);
      await handle.sync();
    } finally {
      await handle.close();
    }
  }

  async swap(index: number): Promise<void> {
    const { target, staged } = this.paths(index);
    if (this.record.steps[index]!.after) await this.putInPlace(staged, index);
    else await whenFree(() => fs.unlink(target));
  }

  /** Puts back each file that holds what the change wrote. One that holds something else is the user's newer work. */
  async rollBack(): Promise<void> {
    for (const [index, { before, after }] of [...this.record.steps.entries()].reverse()) {
      const { file, target, backup } = this.paths(index);
      const now = await readAnyContent(file).catch(() => null);
      if (now === null || (now ? idOf(now) : null) !== after) continue;
      if (before === null) await fs.rm(target, { force: true });
      else if (await fs.lstat(backup).catch(unlessMissing)) await this.putInPlace(backup, index);
    }
    await this.removeScratchFiles();
    for (const [index, { newFolders }] of this.record.steps.entries()) {
      await removeEmptyFolders(this.paths(index).file, newFolders);
    }
    await fs.rm(this.file, { force: true });
  }

  async finish(): Promise<void> {
    for (const [index, { keepInode }] of this.record.steps.entries()) {
      // If this fails, the file is whole all the same, under a new inode.
      if (keepInode) await this.returnToOldInode(index).catch(() => undefined);
    }
    await this.removeScratchFiles();
    await fs.rm(this.file, { force: true });
  }

  /**
   * Hard links, extended attributes and access lists belong to the old inode, which the backup still names. The new
   * content is written into it, and it takes the file's place again. So the path never shows half a file.
   */
  private async returnToOldInode(index: number): Promise<void> {
    const { file, target, backup } = this.paths(index);
    const [old, written] = await Promise.all([fs.lstat(backup), fs.lstat(target)]);
    const content = await readAnyContent(file);
    if (!content || idOf(content) !== this.record.steps[index]!.after) return;
    if (content.large && old.nlink === 1) return;
    const handle = await fs.open(backup, "r+");
    try {
      await overwrite(handle, old.size, content.large ? await fs.readFile(target) : content.bytes);
      if (old.mode !== written.mode) await handle.chmod(permissionsOf(written.mode));
      await handle.sync();
    } finally {
      await handle.close();
    }
    const now = await fs.lstat(target);
    if (stampOfStats(now) === stampOfStats(written)) await whenFree(() => fs.rename(backup, target));
  }

  /** A file may take the place of a folder that this change has emptied, and a folder that of a file. */
  private async putInPlace(source: string | Buffer, index: number): Promise<void> {
    const { file, target } = this.paths(index);
    if ((await fs.lstat(target).catch(unlessMissing))?.isDirectory()) removeEmptyTree(file);
    if (missingFolders(file)) await fs.mkdir(nativePath(path.dirname(file)), { recursive: true });
    await whenFree(() => fs.rename(source, target));
  }

  private async removeScratchFiles(): Promise<void> {
    for (const index of this.record.steps.keys()) {
      const { staged, backup } = this.paths(index);
      for (const file of [staged, backup]) await fs.unlink(file).catch(unlessMissing);
    }
  }

  private paths(
    index: number,
  ): { file: string } & Record<"target" | "staged" | "backup" | "scratchFolder", string | Buffer> {
    const targets = (this.targets ??= new Set(this.record.steps.map((step) => path.resolve(this.root, step.path))));
    const file = path.resolve(this.root, this.record.steps[index]!.path);
    // Scratch files must not lie in a folder that is itself to be replaced.
    const folder = path.dirname(foldersAbove(file).findLast((above) => targets.has(above)) ?? file);
    const scratch = path.join(folder, `.codebuddy-${this.token}-${index}`);
    return {
      file,
      target: nativePath(file),
      staged: nativePath(`${scratch}.new`),
      backup: nativePath(`${scratch}.old`),
      scratchFolder: nativePath(folder),
    };
  }
}

/** What needs new space is written first, so that a full disk leaves the old content as it was. */
async function overwrite(handle: FileHandle, oldSize: number, bytes: Buffer): Promise<void> {
  const write = async (start: number, end: number): Promise<void> => {
    for (let at = start; at < end;) at += (await handle.write(bytes, at, end - at, at)).bytesWritten;
  };
  try {
    await write(oldSize, bytes.length);
  } catch (error) {
    await handle.truncate(oldSize);
    throw error;
  }
  await write(0, Math.min(oldSize, bytes.length));
  await handle.truncate(bytes.length);
}

/** Throws if there is a file anywhere in it. */
function removeEmptyTree(top: string): void {
  const folders = [top];
  new Walker(top).top().walk((entry, folder) => entry.isDirectory() && folders.push(folder.pathOf(entry.name)) > 0);
  for (const folder of folders.reverse()) rmdirSync(nativePath(folder));
}

function unlessMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}

/** On Windows a virus scanner or an indexer holds a new file for a moment. */
async function whenFree(work: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      const held = process.platform === "win32" && ["EPERM", "EBUSY", "EACCES"].includes(codeOf(error) ?? "");
      if (!held || attempt === 10) throw error;
      await sleep(attempt * 30);
    }
  }
}
