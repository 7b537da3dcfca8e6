import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import path from "node:path";
import { openCore, type CoreOptions } from "../../support/core";
import type { Files } from "../../support/folders";

export const numbered = (count: number, word = "line") =>
  Array.from({ length: count }, (_, i) => `${word} ${i + 1}\n`).join("");

/** Every entry under a folder, with its mode and a hash of its content. Names have a character for each byte. */
export function fingerprint(root: string, skipped = /^$/, relative = ""): Record<string, string> {
  const native = (name: string) => Buffer.concat([Buffer.from(root + path.sep), Buffer.from(name, "latin1")]);
  const names = readdirSync(native(relative), "latin1").map((name) => path.join(relative, name));
  const kept = names.sort().filter((name) => name !== ".codebuddy" && !skipped.test(name));
  const entries = kept.flatMap((name) => {
    const stats = lstatSync(native(name));
    const content = stats.isFile()
      ? readFileSync(native(name))
      : stats.isSymbolicLink()
        ? readlinkSync(native(name))
        : "";
    const own = [name, `${stats.mode.toString(8)} ${createHash("sha1").update(content).digest("hex")}`];
    return [own, ...(stats.isDirectory() ? Object.entries(fingerprint(root, skipped, name)) : [])];
  });
  return Object.fromEntries(entries);
}

/** A core in which edits apply at once, and every call belongs to the turn "turn" unless it names another. */
export async function openEditing(files: Files, options: CoreOptions = {}) {
  const opened = await openCore({ files, mode: "full", ...options });
  const call = (tool: string, args: object, turnId = "turn") => opened.call(tool, args, { turnId });
  return {
    ...opened,
    call,
    file: (name: string) => path.join(opened.root, name),
    bytes: (name: string) => readFileSync(path.join(opened.root, name)),
    replace: (filePath: string, search: string, replace: string, turnId?: string) =>
      call("edit_file", { filePath, mode: "replace", search, replace }, turnId),
    overwrite: (filePath: string, content: string, turnId?: string) =>
      call("edit_file", { filePath, mode: "overwrite", content }, turnId),
    look: (name: string) => opened.core.changes.read(opened.core.workspace.resolve(name, "read"), opened.caller()),
    /** Changes files as a command outside the sandbox would, one that names the whole workspace. */
    command: (work: () => unknown, turnId = "turn") => {
      const grant = { sandboxed: false, intent: { writes: [opened.root], deletes: [], runsGit: false } };
      return opened.core.checkpoints.track(opened.caller({ turnId }), grant, async () => work());
    },
    undo: async (...turns: string[]) => (await opened.core.checkpoints.restore(turns.length ? turns : ["turn"])).text,
  };
}
