import { execFile } from "node:child_process";
import path from "node:path";
import { escapeRegExp } from "../../base/regexp";
import { ripgrepPath } from "../../base/ripgrep";
import type { Workspace } from "../../workspace/workspace";

/** The files with these endings that git does not ignore, and if `pattern` is given only those that match it. */
export async function sourceFiles(
  workspace: Workspace,
  endings: readonly string[],
  pattern?: string,
): Promise<string[]> {
  const program = await ripgrepPath();
  const args = [
    ...["--no-config", "--null", "--no-require-git", "--glob=!node_modules", "--type=source"],
    ...endings.map((ending) => `--type-add=source:*${ending}`),
    ...(pattern ? ["--files-with-matches", "--max-filesize=1M", `--regexp=${pattern}`] : ["--files"]),
    ...["--", ...workspace.roots.map((root) => root.path)],
  ];
  // It fails when it finds nothing, and when one folder cannot be read. What it did find stands.
  const output = await new Promise<string>((resolve) =>
    execFile(program, args, { maxBuffer: 256 * 1024 * 1024, windowsHide: true }, (_error, stdout) => resolve(stdout)),
  );
  return output
    .split("\0")
    .filter(Boolean)
    .map((file) => path.normalize(file))
    .sort();
}

/** Files whose import lines name one of these files' modules. A guess by text, which needs no index. */
export function likelyImporters(
  workspace: Workspace,
  files: readonly string[],
  endings: readonly string[],
): Promise<string[]> {
  const modules = files.map((file) => {
    const stem = path.basename(file).replace(/(?<=.)\..*/, "");
    return escapeRegExp(["index", "__init__", "mod"].includes(stem) ? path.basename(path.dirname(file)) : stem);
  });
  return sourceFiles(
    workspace,
    endings,
    `\\b(import|from|require|use|include)\\b.*\\b(${[...new Set(modules)].join("|")})\\b`,
  );
}
