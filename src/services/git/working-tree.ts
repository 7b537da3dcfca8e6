// What harmless git cannot tell by itself, since it neither looks inside submodules nor runs a repository's filters.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { repositoryAt } from "./layout";
import { disabledFilters, readGit, tryGit } from "./run";

/** The submodules with uncommitted changes inside, as paths from `folder`. */
export async function dirtySubmodules(folder: string, pathspec: string, signal?: AbortSignal): Promise<string[]> {
  const listing = await readGit(folder, ["ls-files", "--stage", "-z", "--", pathspec], { signal });
  const dirty: string[] = [];
  for (const [, name = ""] of listing.matchAll(/(?<=^|\0)160000 \w+ 0\t([^\0]*)/g)) {
    const inner = path.join(folder, name);
    const status = repositoryAt(inner) && (await tryGit(inner, ["status", "--porcelain"], { signal }));
    if (status || (status === "" && (await dirtySubmodules(inner, ".", signal)).length)) dirty.push(name);
  }
  return dirty;
}

/**
 * Of the files that look modified, those that pass through a filter that is switched off. Git LFS's pointer has the
 * content's hash, so its files are `clean` or really modified. Of any other filter's, it is `unknown`.
 */
export async function filteredFiles(
  folder: string,
  modified: string[],
  signal?: AbortSignal,
): Promise<Map<string, "clean" | "unknown">> {
  const found = new Map<string, "clean" | "unknown">();
  const disabled = modified.length ? await disabledFilters(folder, signal) : [];
  if (disabled.length === 0) return found;
  const input = modified.map((file) => `${file}\0`).join("");
  const attributes = await readGit(folder, ["check-attr", "-z", "--stdin", "filter"], { input, signal });
  for (const [, file = "", filter = ""] of attributes.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    if (!disabled.includes(filter)) continue;
    const staged = await tryGit(folder, ["cat-file", "blob", `:./${file}`], { signal });
    const hash = /^version .*git-lfs.*\noid sha256:(\w{64})\n/.exec(staged ?? "")?.[1];
    if (!hash) found.set(file, "unknown");
    else if (hash === (await sha256Of(path.join(folder, file), signal))) found.set(file, "clean");
  }
  return found;
}

async function sha256Of(file: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash, { signal });
  return hash.digest("hex");
}
