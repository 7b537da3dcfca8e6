import { constants, existsSync, lstatSync, realpathSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, readlink, rm, symlink, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { foldersAbove, realPath, relativeInside } from "../../workspace/paths";
import { Workspace, type Root } from "../../workspace/workspace";
import { isLink, permissionsOf, type Content } from "../changes/content";
import { Walker, type Folder } from "../files/walker";

/** An ignored folder with more files than this, such as a build's output, is linked and not copied. */
const maxIgnoredFiles = 2000;
const leftOut = /^(\.git|\.codebuddy|__pycache__|\.(pytest|mypy|ruff)_cache|\.tox|\.nox|target)$/;

/** A temporary copy of a folder, in which tests run on other versions of its files. Dependencies are linked. */
export class ScratchCopy {
  /** The copy, for what plans a test run. */
  readonly workspace: Workspace;

  private constructor(
    private readonly original: Root,
    private readonly holder: string,
    readonly root: string,
  ) {
    this.workspace = new Workspace([{ name: original.name, path: root }], holder);
  }

  static async of(original: Root, signal: AbortSignal): Promise<ScratchCopy> {
    const holder = realpathSync(await mkdtemp(path.join(os.tmpdir(), "codebuddy-scratch-")));
    const root = path.join(holder, path.basename(original.path) || "root");
    await mkdir(root);
    const copy = new ScratchCopy(original, holder, root);
    try {
      await copy.copyFolder(new Walker(original.path).top(), original.exclusions.snapshot(), signal);
      // A package in a monorepo finds its dependencies above it.
      const above = foldersAbove(original.path).map((folder) => path.join(folder, "node_modules"));
      const shared = above.find(existsSync);
      if (shared) await copy.mirrorModules(shared, path.join(holder, "node_modules"));
      return copy;
    } catch (error) {
      await copy.dispose();
      throw error;
    }
  }

  /** Gives a file this content, or removes it. */
  async put(relative: string, content: Content | undefined): Promise<void> {
    const file = path.join(this.root, relative);
    // Beneath a linked folder lie the user's own files.
    if (relativeInside(this.root, realPath(path.dirname(file))) === undefined) return;
    await rm(file, { force: true, recursive: true });
    if (!content) return;
    await mkdir(path.dirname(file), { recursive: true });
    if (isLink(content.mode)) await symlink(content.bytes, file);
    else if (content.large?.file) await copyFile(content.large.file, file);
    else await writeFile(file, content.bytes, { mode: permissionsOf(content.mode) || undefined });
  }

  dispose(): Promise<void> {
    return rm(this.holder, { recursive: true, force: true, maxRetries: 3 });
  }

  private async copyFolder(folder: Folder, isExcluded: (path: string) => unknown, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const files: Promise<void>[] = [];
    for (const entry of folder.listOrNone()) {
      const { name } = entry;
      const [from, to] = [folder.pathOf(name), path.join(this.root, folder.prefix, name)];
      const isFolder = entry.isDirectory();
      if (name === ".git" || (leftOut.test(name) && folder.ignores(name, isFolder)) || name === "__pycache__") continue;
      // A copy of a secret would be readable in the sandbox, which hides the original.
      if (isExcluded(folder.prefix + name + (isFolder ? "/" : ""))) await this.link(from, to);
      else if (name === "node_modules") await this.mirrorModules(from, to);
      else if (entry.isSymbolicLink()) await this.copyLink(from, to);
      else if (entry.isFile()) files.push(copyFile(from, to, constants.COPYFILE_FICLONE).catch(() => undefined));
      else if (isFolder && isDependency(folder, name)) await this.link(from, to);
      else if (isFolder) {
        await mkdir(to);
        await this.copyFolder(folder.child(name), isExcluded, signal);
      }
    }
    await Promise.all(files);
  }

  /** Links each package, so that caches are written to the copy, and the project's own packages lead into it. */
  private async mirrorModules(from: string, to: string): Promise<void> {
    await mkdir(to, { recursive: true });
    for (const name of await readdir(from).catch(() => [])) {
      const [entry, mirrored] = [path.join(from, name), path.join(to, name)];
      if (name.startsWith("@")) await this.mirrorModules(entry, mirrored);
      else if (!/^\.(cache|vite.*)$/.test(name)) await this.copyLink(entry, mirrored);
    }
  }

  private async copyLink(from: string, to: string): Promise<void> {
    const target = existsSync(from) ? realPath(from) : path.resolve(path.dirname(from), await readlink(from));
    const inside = relativeInside(this.original.path, target);
    const isOwn = inside !== undefined && !inside.includes("node_modules");
    await this.link(isOwn ? path.join(this.root, inside) : target, to, target);
  }

  /** Windows lets anyone link a folder, as a junction, but not a file. */
  private async link(target: string, to: string, like = target): Promise<void> {
    const isFolder = lstatSync(like, { throwIfNoEntry: false })?.isDirectory();
    if (isFolder || process.platform !== "win32") await symlink(target, to, "junction");
    else await copyFile(like, to).catch(() => undefined);
  }
}

function isDependency(parent: Folder, name: string): boolean {
  const folder = parent.child(name);
  if (folder.has("pyvenv.cfg") || folder.has("conda-meta")) return true;
  if (!parent.ignores(name, true) || parent.parent?.ignores(parent.name, true)) return false;
  let files = 0;
  folder.walk(() => ++files <= maxIgnoredFiles);
  return files > maxIgnoredFiles;
}
