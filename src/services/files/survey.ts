import { lstatSync } from "node:fs";
import path from "node:path";
import { ToolError } from "../../base/errors";
import { nativePath } from "../../base/file-names";
import { settledStamp, stampOfFile } from "../../base/file-stamp";
import { pacer } from "../../base/pacer";
import type { Root, WorkspacePath } from "../../workspace/workspace";
import { Walker, type Folder } from "./walker";

export interface Survey {
  /** Secrets and what `.codebuddyignore` names, as absolute paths. A folder stands for all that is in it. */
  excluded: string[];
  /** Every `.git`. */
  repositories: string[];
}

/** What one folder holds itself. It is listed again only when its stamp has changed. */
interface Listing extends Survey {
  stamp: string;
  size: number;
  subfolders: string[];
}

const entryLimit = 500_000;

/** Installed packages and caches hold certificates that are no secrets, and most of a tree's files. */
const packageFolders = /^(node_modules|site-packages)$/;
const packageMarks = /^(pyvenv\.cfg|conda-meta|CACHEDIR\.TAG)$/;

const remembered = new WeakMap<Root, { rulesStamp: string; listings: Map<string, Listing> }>();

/** Walks a folder for what commands must be kept from. Links to folders are not followed. */
export async function survey({ relative, root }: WorkspacePath): Promise<Survey> {
  const rulesStamp = stampOfFile(path.join(root.path, ".codebuddyignore"));
  if (remembered.get(root)?.rulesStamp !== rulesStamp) remembered.set(root, { rulesStamp, listings: new Map() });
  const { listings } = remembered.get(root)!;
  const reasonFor = root.exclusions.snapshot();
  const found: Survey = { excluded: [], repositories: [] };
  const folders = [new Walker(root.path).folder(relative)];
  const pace = pacer(new AbortController().signal);
  for (let seen = 0, folder; (folder = folders.pop()); await pace()) {
    const stamp = stampOf(folder);
    let listing = listings.get(folder.path);
    if (!stamp || listing?.stamp !== stamp) listings.set(folder.path, (listing = list(folder, stamp, reasonFor)));
    if ((seen += listing.size) > entryLimit)
      throw new ToolError("the workspace has over 500,000 files to check for secrets");
    for (const key of ["excluded", "repositories"] as const) for (const file of listing[key]) found[key].push(file);
    for (const name of listing.subfolders) folders.push(folder.child(name));
  }
  return found;
}

function stampOf(folder: Folder): string {
  try {
    return settledStamp(lstatSync(nativePath(folder.path)));
  } catch {
    return "";
  }
}

function list(folder: Folder, stamp: string, reasonFor: (relative: string) => unknown): Listing {
  const entries = folder.listOrNone();
  const listing: Listing = { stamp, size: 0, subfolders: [], excluded: [], repositories: [] };
  if (folder.parent && entries.some(({ name }) => packageMarks.test(name))) return listing;
  for (const entry of entries) {
    const { name } = entry;
    if (name === ".git") listing.repositories.push(folder.pathOf(name));
    else if (reasonFor(folder.prefix + name + (entry.isDirectory() ? "/" : "")))
      listing.excluded.push(folder.pathOf(name));
    else if (entry.isDirectory() && !packageFolders.test(name)) listing.subfolders.push(name);
  }
  return { ...listing, size: entries.length };
}
