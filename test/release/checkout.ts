import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import { root } from "../../scripts/bootstrap/programs.mjs";
import { git } from "../support/folders";

/** Fills `copy` with what a clone would hold if the checkout were committed as it is now. */
export function copyCheckout(copy: string) {
  const files = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((name) => name && existsSync(path.join(root, name))))
    cpSync(path.join(root, file), path.join(copy, file));
  return copy;
}
