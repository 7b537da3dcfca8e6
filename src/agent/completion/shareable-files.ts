import { posix } from "node:path";
import { Walker, type Folder } from "../../services/files/walker";
import type { Root, Workspace, WorkspacePath } from "../../workspace/workspace";

/** Undefined for a file that is outside the workspace, may hold secrets, or is ignored by CodeBuddy or by git. */
export type ShareCheck = (file: string) => WorkspacePath | undefined;

export class ShareableFiles {
  private readonly walkers: Map<Root, Walker>;

  constructor(private readonly workspace: Workspace) {
    this.walkers = new Map(workspace.roots.map((root) => [root, new Walker(root.path)]));
  }

  /** A check by the rules as they are now. It reads each ignore file once, so it serves one request. */
  now(): ShareCheck {
    const folders = new Map<string, Folder>();
    const verdicts = new Map<string, WorkspacePath | undefined>();
    const folderAt = (root: Root, relative: string): Folder => {
      const key = `${root.name}/${relative}`;
      const { dir, base } = posix.parse(relative);
      if (!folders.has(key)) folders.set(key, base ? folderAt(root, dir).child(base) : this.walkers.get(root)!.top());
      return folders.get(key)!;
    };
    const judge: ShareCheck = (file) => {
      const verdict = this.workspace.judge(file, "read");
      if (verdict.kind !== "allowed") return undefined;
      const { dir, base } = posix.parse(verdict.path.relative);
      const isIgnored = dir.split("/").includes(".git") || folderAt(verdict.path.root, dir).ignores(base, false);
      return isIgnored ? undefined : verdict.path;
    };
    return (file) => (verdicts.has(file) ? verdicts : verdicts.set(file, judge(file))).get(file);
  }
}
