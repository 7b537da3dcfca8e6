import path from "node:path";
import { cacheMarks, isBuildOutput } from "../../files/build-output";
import { Walker, type Folder } from "../../files/walker";

/** Git's own folder, the edit engine's scratch files, and what CodeBuddy keeps for itself. */
const bookkeeping =
  /(^|\/)(\.git|\.codebuddy-[0-9a-f]+-\d+\.(new|old)|\.codebuddy\/(logs|\.gitignore|[^/]*\.lock))(\/|$)/i;
const RULES_KEPT_MS = 200;

export function isCovered(folder: Folder, name: string, isFolder: boolean): boolean {
  return !bookkeeping.test(folder.prefix + name) && !isBuildOutput(folder, name, isFolder);
}

/** Which paths undo answers for: all in the workspace, but for build output and bookkeeping. */
export class Coverage {
  private readonly walkers: Walker[];
  private readonly folders = new Map<string, Folder | undefined>();
  private readAt = 0;

  constructor(
    roots: string[],
    private readonly dataHome: string,
  ) {
    this.walkers = roots.map((root) => new Walker(root));
  }

  covers(file: string, isFolder: boolean): boolean {
    if (Date.now() - this.readAt > RULES_KEPT_MS) {
      this.folders.clear();
      this.readAt = Date.now();
    }
    const folder = this.folderAt(path.dirname(file));
    // Once this file is written, the rules are different.
    if ([".gitignore", ...cacheMarks].includes(path.basename(file))) this.readAt = 0;
    return folder !== undefined && isCovered(folder, path.basename(file), isFolder);
  }

  private folderAt(absolute: string): Folder | undefined {
    if (this.folders.has(absolute)) return this.folders.get(absolute);
    const parent = path.dirname(absolute);
    const top = this.walkers.find(({ root }) => root === absolute)?.top();
    const isOutside = parent === absolute || absolute === this.dataHome;
    const folder = top ?? (isOutside ? undefined : this.folderAt(parent)?.child(path.basename(absolute)));
    this.folders.set(absolute, folder);
    return folder;
  }
}
