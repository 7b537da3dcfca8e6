import { watch, type FSWatcher } from "node:fs";
import path from "node:path";
import { codeOf, isMissing, messageOf } from "../../../base/errors";
import { toPosix } from "../../../workspace/paths";

/** On Linux, Node's recursive mode would watch every file of node_modules, so each listed folder is watched instead. */
const recursive = process.platform === "darwin" || process.platform === "win32";

/** Reports paths under a root that may have changed, or undefined when it cannot say which. */
export class TreeWatcher {
  /** Why watching stopped, if it has. Changes are then found by looking at every file. */
  failure: string | undefined;
  private watchers = new Map<string, FSWatcher>();
  private retired = new Map<string, FSWatcher>();

  constructor(
    private readonly root: string,
    private readonly onChange: (relative: string | undefined) => void,
  ) {}

  /**
   * Watches the folders that `list` names, and no others. All are watched anew, since one that was deleted and made
   * again has the old name and a dead watch.
   */
  follow<T>(list: (onFolder: (folder: string) => void) => T): T {
    if (!recursive) [this.retired, this.watchers] = [this.watchers, new Map()];
    try {
      return list((folder) => this.add(folder));
    } finally {
      for (const watcher of this.retired.values()) watcher.close();
      this.retired.clear();
    }
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private add(folder: string): void {
    if (this.failure || this.watchers.has(folder) || (recursive && folder)) return;
    try {
      const watcher = watch(path.join(this.root, folder), { recursive, persistent: false }, (_, name) =>
        this.onChange(name ? path.posix.join(folder, toPosix(name)) : undefined),
      );
      this.watchers.set(
        folder,
        watcher.on("error", (error) => this.fail(error)),
      );
    } catch (error) {
      if (!isMissing(error) && codeOf(error) !== "EACCES") this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.failure = messageOf(error);
    this.close();
  }
}
