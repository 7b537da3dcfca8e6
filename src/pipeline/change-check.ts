import { lstatSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import type { Documents } from "../host/documents";
import { Walker } from "../services/files/walker";
import type { Workspace } from "../workspace/workspace";

/** File systems stamp changes from a coarse clock, which can run this far behind ours. */
const clockLagMs = 16;
/** Past this many entries, looking costs more than running the tool again. */
const maxEntries = 5000;
const skipped = /(^|\/)(\.git|node_modules)$|^\.codebuddy\/(logs|\.gitignore)$/;

/**
 * Notes the present, and gives a test of whether the workspace has changed since. Nothing is watched: change times are
 * looked at only when a call repeats, which is rare. In doubt, the answer is "changed".
 */
export function watchForChanges(workspace: Workspace, paths: string[], documents?: Documents): () => boolean {
  const since = Date.now() - clockLagMs;
  const named = paths.map((given) => workspace.absolute(given));
  // A root is judged by its entries, since making `.codebuddy` for the audit log moves its change time.
  const observe = (): string =>
    JSON.stringify([
      workspace.roots.map((root) => readdirSync(root.path).filter((name) => name !== ".codebuddy")),
      documents?.unsaved(),
      named.map((file) => [statSync(file, { throwIfNoEntry: false })?.ctimeMs, documents?.get(file)?.text]),
    ]);
  try {
    const before = observe();
    return () => {
      try {
        return observe() !== before || workspace.roots.some((root) => changedSince(root.path, since));
      } catch {
        return true;
      }
    };
  } catch {
    return () => true;
  }
}

function changedSince(root: string, since: number): boolean {
  const isNew = (relative: string): boolean =>
    (lstatSync(path.join(root, relative), { throwIfNoEntry: false })?.ctimeMs ?? 0) >= since;
  const top = readdirSync(root);
  if (top.includes(".git") && statSync(path.join(root, ".git")).isDirectory()) {
    if ([".git/HEAD", ".git/index", ".git/logs/HEAD", ".git/refs/heads"].some(isNew)) return true;
  }
  let [seen, changed] = [0, false];
  new Walker(root).top().walk((entry, folder) => {
    const relative = folder.prefix + entry.name;
    if (changed || skipped.test(relative) || folder.ignores(entry.name, entry.isDirectory())) return false;
    changed = ++seen > maxEntries || (relative !== ".codebuddy" && isNew(relative));
    return !changed;
  });
  return changed;
}
