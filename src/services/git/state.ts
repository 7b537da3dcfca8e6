import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { settledStamp } from "../../base/file-stamp";
import type { GitLayout } from "./layout";
import { GitError, runGitWithoutHooks, tryGitSync } from "./run";

/*
 * A repository's state is a map. Its keys are `HEAD`, the names of branches and tags, `stash`, `index:PATH`, and
 * `file:NAME` for the files of a merge or a rebase that is under way. The files of .git cannot stand for it, since
 * git rewrites them when nothing has changed.
 */

/** For each key that changed, its value before and after; null where there was none. */
export type GitChange = Record<string, [before: string | null, after: string | null]>;

const operationFiles = /^(MERGE_(HEAD|MSG|MODE)|(CHERRY_PICK|REVERT|REBASE)_HEAD|SQUASH_MSG)$/;
const operationFolders = ["rebase-merge", "rebase-apply", "sequencer"];

export class GitState {
  private bytes?: Buffer;

  private constructor(
    private readonly values: Map<string, string>,
    /** As `ls-files --stage -z` prints it, with one character for each byte. It is taken apart only if it changes. */
    private readonly index: string,
  ) {}

  static read({ top, gitFolder }: GitLayout): GitState {
    const git = (...args: string[]): string => {
      const output = tryGitSync(top, args);
      if (!output) throw new GitError(`Git could not read the repository in ${top}.`);
      return output.toString("latin1");
    };
    const refs = git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags", "refs/stash");
    const values = new Map(refs.split("\n").flatMap((line) => (line ? [line.split(" ") as [string, string]] : [])));
    if (values.delete("refs/stash"))
      values.set("stash", git("log", "-g", "--format=%H %gs", "refs/stash", "--").trimEnd());
    const branch = tryGitSync(top, ["symbolic-ref", "--quiet", "HEAD"])?.toString("latin1");
    values.set("HEAD", (branch ?? git("rev-parse", "HEAD")).trimEnd());
    for (const name of operationFilesIn(gitFolder))
      values.set(`file:${name}`, readFileSync(path.join(gitFolder, name), "latin1"));
    return new GitState(values, git("ls-files", "--stage", "-z"));
  }

  /** Whether the index has this content for a path from the working tree's top. */
  stages(relative: string, blob: string): boolean {
    return this.index.includes(`${blob} 0\t${Buffer.from(relative).toString("latin1")}\0`);
  }

  toMap(): Map<string, string> {
    const all = new Map(this.values);
    for (const [, entry, name] of this.index.matchAll(/([^\t]*)\t([^\0]*)\0/g)) {
      const earlier = all.get(`index:${name}`);
      all.set(`index:${name}`, earlier ? `${earlier},${entry}` : entry!);
    }
    return all;
  }

  /** Undefined when nothing differs. */
  changeTo(next: GitState): GitChange | undefined {
    if (next === this) return undefined;
    return this.index === next.index ? difference(this.values, next.values) : difference(this.toMap(), next.toMap());
  }

  get serialized(): Buffer {
    return (this.bytes ??= Buffer.from(JSON.stringify([[...this.values], this.index])));
  }

  static parse(text: string): GitState {
    const [values, index] = JSON.parse(text) as [[string, string][], string];
    return new GitState(new Map(values), index);
  }
}

export function difference(before: Map<string, string>, after: Map<string, string>): GitChange | undefined {
  const change: GitChange = {};
  for (const [key, value] of before) if (after.get(key) !== value) change[key] = [value, after.get(key) ?? null];
  for (const [key, value] of after) if (!before.has(key)) change[key] = [null, value];
  return Object.keys(change).length ? change : undefined;
}

/** Reads a repository's state again only once git has written to it. */
export class GitStateCache {
  private last?: { stamp: string; state: GitState };

  constructor(readonly repository: GitLayout) {}

  read(): GitState {
    const stamp = this.stamp();
    if (!stamp || stamp !== this.last?.stamp) this.last = { stamp, state: GitState.read(this.repository) };
    return this.last.state;
  }

  /**
   * Git writes by renaming, which touches the folder. In .git itself the files are looked at, since every `git status`
   * makes a lock there. Empty while a time is too fresh to show a further write.
   */
  private stamp(): string {
    const { gitFolder, commonFolder } = this.repository;
    if (!existsSync(gitFolder)) return "";
    const places = [
      ...["HEAD", "index", "reftable", ...operationFolders, ...operationFilesIn(gitFolder)].map((name) =>
        path.join(gitFolder, name),
      ),
      ...["packed-refs", "refs", "reftable"].map((name) => path.join(commonFolder, name)),
      ...["refs/heads", "refs/tags"].flatMap((name) => foldersUnder(path.join(commonFolder, name))),
    ];
    const all = places.flatMap((place) => statSync(place, { throwIfNoEntry: false }) ?? []);
    const stamps = all.map(settledStamp);
    return stamps.includes("") ? "" : stamps.join();
  }
}

function foldersUnder(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const inner = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return [folder, ...inner.flatMap(({ name }) => foldersUnder(path.join(folder, name)))];
}

function operationFilesIn(gitFolder: string): string[] {
  const inFolders = operationFolders
    .filter((name) => existsSync(path.join(gitFolder, name)))
    .flatMap((folder) =>
      readdirSync(path.join(gitFolder, folder), { withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ name }) => `${folder}/${name}`),
    );
  return [...readdirSync(gitFolder).filter((name) => operationFiles.test(name)), ...inFolders];
}

/** A key, or a value of `HEAD`, as git's users name it. */
export function plainGitName(key: string): string {
  return utf8(key).replace(/^(refs\/(heads|tags)\/|index:|file:)/, "");
}

const utf8 = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

/** Makes a change in a repository. No working file is touched, and a commit that loses its branch stays in the reflog. */
export async function applyGitChange({ top, gitFolder }: GitLayout, change: GitChange): Promise<void> {
  const git = (args: string[], input = ""): Promise<string> =>
    runGitWithoutHooks(top, args, { input: Buffer.from(input, "latin1") });
  const keyed = (prefix: string): [string, GitChange[string]][] =>
    Object.entries(change).filter(([key]) => key.startsWith(prefix));
  const reason = ["-m", "CodeBuddy: undo"];

  const staged = keyed("index:").flatMap(([key, [before, after]]) => {
    const removal = `0 ${"0".repeat((before ?? after)!.split(" ")[1]!.length)} 0`;
    return [removal, ...(after?.split(",") ?? [])].map((entry) => `${entry}\t${key.slice("index:".length)}\0`);
  });
  if (staged.length) await git(["update-index", "-z", "--index-info"], staged.join(""));

  const refs = keyed("refs/").map(([ref, [before, after]]) =>
    !after ? `delete ${ref} ${before}\n` : before ? `update ${ref} ${after} ${before}\n` : `create ${ref} ${after}\n`,
  );
  if (refs.length) await git(["update-ref", ...reason, "--stdin"], refs.join(""));
  const head = change.HEAD?.[1];
  if (head?.startsWith("refs/")) await git(["symbolic-ref", ...reason, "HEAD", utf8(head)]);
  else if (head) await git(["update-ref", ...reason, "--no-deref", "HEAD", head]);

  if (change.stash) {
    const [before = [], after = []] = change.stash.map((list) => list?.split("\n").reverse() ?? []);
    const common = before.findIndex((entry, index) => entry !== after[index]);
    const kept = common < 0 ? before.length : common;
    for (let left = before.length; left > kept; left--) await git(["stash", "drop", "--quiet"]);
    for (const entry of after.slice(kept)) {
      const [commit = "", ...words] = entry.split(" ");
      await git(["stash", "store", "-m", utf8(words.join(" ")), commit]);
    }
  }

  for (const [key, [, content]] of keyed("file:")) {
    const file = path.join(gitFolder, key.slice("file:".length));
    mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) rmSync(file, { force: true });
    else writeFileSync(file, content, "latin1");
    if (readdirSync(path.dirname(file)).length === 0) rmdirSync(path.dirname(file));
  }
}
