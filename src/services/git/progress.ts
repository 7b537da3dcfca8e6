import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { findRepository } from "./layout";

export interface OperationInProgress {
  operation: "rebase" | "merge" | "cherry-pick" | "revert" | "am" | "bisect";
  /** A sentence or two on where it stands and how it goes on. */
  text: string;
}

/** The operation that git has stopped in the middle of, if any. */
export function operationInProgress(folder: string): OperationInProgress | undefined {
  const gitFolder = findRepository(folder)?.gitFolder;
  if (!gitFolder) return undefined;
  const has = (name: string): boolean => existsSync(path.join(gitFolder, name));
  const read = (name: string): string => (has(name) ? readFileSync(path.join(gitFolder, name), "utf8").trim() : "");
  const byTool = (operation: string): string =>
    `Resolve any conflicts and add the files, then use git_ops ${operation} with action continue, or abort.`;
  const byCommand = (operation: OperationInProgress["operation"]): OperationInProgress => ({
    operation,
    text: `A git ${operation} is in progress. End it with git ${operation} ${operation === "bisect" ? "reset" : "--continue or --abort"}.`,
  });
  if (has("rebase-apply/applying")) return byCommand("am");
  const rebase = ["rebase-merge", "rebase-apply"].find(has);
  if (rebase) {
    const branch = read(`${rebase}/head-name`).replace("refs/heads/", "");
    const [step, steps] = (rebase === "rebase-merge" ? ["msgnum", "end"] : ["next", "last"]).map((name) =>
      read(`${rebase}/${name}`),
    );
    const where = `A rebase of ${branch} onto ${read(`${rebase}/onto`).slice(0, 7)} is in progress, at commit ${step} of ${steps}.`;
    return { operation: "rebase", text: `${where} ${byTool("rebase")}` };
  }
  if (has("MERGE_HEAD"))
    return {
      operation: "merge",
      text: `A merge of ${read("MERGE_HEAD").slice(0, 7)} is in progress. ${byTool("merge")}`,
    };
  if (has("CHERRY_PICK_HEAD")) return byCommand("cherry-pick");
  if (has("REVERT_HEAD")) return byCommand("revert");
  return has("BISECT_LOG") ? byCommand("bisect") : undefined;
}
