import { existsSync, readlinkSync } from "node:fs";
import path from "node:path";
import { relativeInside } from "../../../workspace/paths";
import type { GitLayout } from "../../git/layout";
import type { HeldCall } from "./held-calls";

/** What git writes when it stages, commits and branches. None of it makes git run a program. */
const state =
  /^(refs|logs|reftable|rebase-merge|rebase-apply|sequencer|rr-cache)(\/|$)|^((index|next-index-\d+)(\.lock)?(\.stash\.\d+)?|sharedindex[._]\w+|packed-refs(\.new)?|(\w+_)?HEAD|AUTO_MERGE|MERGE_(MODE|RR|AUTOSTASH))(\.lock)*$/;
/** What hooks and git's helpers write too. */
const scratch = /^(\w+_EDITMSG|MERGE_MSG|SQUASH_MSG|lint-staged[\w.-]*)(\.lock)?$/;
const temporary = /(^|\/)(tmp|incomplete)(_\w+|\/.*)?$|^objects\/maintenance\.lock$/;

/** A path inside the repository's own folders, from there. */
export function inGitFolder({ gitFolder, commonFolder }: GitLayout, file: string): string | undefined {
  return relativeInside(gitFolder, file) ?? relativeInside(commonFolder, file);
}

/** `state` is a change that undo must record, and `free` one that loses nothing. */
export function judgeGitWrite(relative: string, file: string, call: HeldCall): "state" | "free" | "refused" {
  if (call.action === "make-folder" && existsSync(file)) return "free";
  if (scratch.test(relative)) return "free";
  const byGit = isGit(call.thread);
  if (state.test(relative)) {
    // Rewriting a reflog would let git collect the commits that only it names.
    const expiresReflog = /^logs\/(?!refs\/stash).*\.lock$/.test(relative);
    return byGit && !expiresReflog ? "state" : "refused";
  }
  if (!/^(objects|lfs)(\/|$)/.test(relative) || relative.startsWith("objects/info/")) return "refused";
  // Content is only ever added. Git may put an object over itself, and link to one.
  const keepsContent = !existsSync(file) || (byGit && call.action !== "open" && file === call.files[1]);
  return keepsContent || temporary.test(relative) ? "free" : "refused";
}

function isGit(thread: number): boolean {
  try {
    return /^git(-|$)/.test(path.basename(readlinkSync(`/proc/${thread}/exe`)));
  } catch {
    return false;
  }
}
