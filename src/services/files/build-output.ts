import type { Folder } from "./walker";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Folders that hold nothing but installed packages and caches. */
const caches = words(
  `node_modules bower_components .pnpm-store __pycache__ site-packages .venv .tox .nox .mypy_cache .pytest_cache
  .ruff_cache .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .angular .dart_tool .vscode-test .nyc_output`,
);
/** Files by which such a folder says what it is. */
export const cacheMarks = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/** These are output only where git ignores them, since a project may keep its source under the same names. */
const outputFolders =
  /^(dist|build|_build|\.build|target|obj|coverage|htmlcov|\.cache|\.output|\.vite|\.astro|\.docusaurus|\.hypothesis|venv|Pods|DerivedData|\.?zig-cache|zig-out|\.stack-work|dist-newstyle|cmake-build-.*|.*\.egg-info)$/;
const outputFiles = /\.(o|obj|py[co]|class|tsbuildinfo)$|^\.(eslintcache|coverage)$/;

const known = new WeakMap<Folder, boolean>();

/** Whether a folder is, or lies in, installed packages, a cache or build output. */
function isOutputFolder(folder: Folder): boolean {
  const { parent, name } = folder;
  if (!parent) return false;
  let answer = known.get(folder);
  if (answer === undefined) {
    answer =
      isOutputFolder(parent) ||
      caches.has(name) ||
      (outputFolders.test(name) && parent.matchesPattern(name, true)) ||
      cacheMarks.some((mark) => folder.has(mark));
    known.set(folder, answer);
  }
  return answer;
}

/** Whether an entry can be installed or built again, so that undo needs no copy of it. What git tracks never can. */
export function isBuildOutput(folder: Folder, name: string, isFolder: boolean): boolean {
  const looksLikeOutput = isFolder
    ? isOutputFolder(folder.child(name))
    : isOutputFolder(folder) ||
      (cacheMarks.includes(name) && !!folder.parent) ||
      (outputFiles.test(name) && folder.matchesPattern(name, false));
  return looksLikeOutput && !folder.tracks(name, isFolder);
}
