import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { GitError } from "../../../src/services/git/run";
import { GitState, GitStateCache } from "../../../src/services/git/state";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";

test(
  "the cached state follows every write of git's, and outlasts a look at the status",
  { tags: ["integration"] },
  async () => {
    const top = initRepository(tempFolder({ "a.txt": "one\n" }));
    const gitFolder = path.join(top, ".git");
    const cache = new GitStateCache({ top, gitFolder, commonFolder: gitFolder });
    // A state that was read just after a write is not kept.
    const settled = () => sleep(50).then(() => cache.read());

    const first = await settled();
    writeFiles(top, { ".git/index.lock": "" });
    rmSync(path.join(gitFolder, "index.lock"));
    expect(await settled()).toBe(first);

    const edit = (text: string) => writeFiles(top, { "a.txt": text });
    const steps = [
      () => git(top, "checkout", "-qb", "topic/one"),
      () => (edit("two\n"), git(top, "add", "a.txt")),
      () => git(top, "commit", "-qm", "Two"),
      () => (git(top, "tag", "v1"), git(top, "pack-refs", "--all")),
      () => git(top, "tag", "-d", "v1"),
      () => (edit("three\n"), git(top, "stash")),
      () => (edit("four\n"), git(top, "stash")),
      () => git(top, "stash", "drop", "stash@{1}"),
      () => git(top, "checkout", "-q", "--detach", "HEAD^"),
      () => git(top, "merge", "--no-ff", "--no-commit", "topic/one"),
      () => git(top, "merge", "--quit"),
    ];
    for (const step of steps) {
      const before = await settled();
      step();
      const after = await settled();
      expect(before.changeTo(after), String(step)).toBeDefined();
      expect(after.changeTo(GitState.read(cache.repository))).toBeUndefined();
    }

    rmSync(gitFolder, { recursive: true });
    expect(() => cache.read()).toThrow(GitError);
  },
);
