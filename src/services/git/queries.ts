import { ToolError } from "../../base/errors";
import { linesOf } from "../../base/lines";
import { decodeText, isBinary } from "../../base/text";
import { count, some } from "../../base/words";
import type { WorkspacePath } from "../../workspace/workspace";
import { operationInProgress } from "./progress";
import type { Repository } from "./repository";

export interface QueryOptions {
  ref?: string;
  limit?: number;
  offset?: number;
  staged?: boolean;
  stat?: boolean;
  content?: boolean;
  /** The user's `files.encoding`, for `content`. */
  encoding?: string;
  startLine?: number;
  endLine?: number;
}

type Query = (repository: Repository, location: WorkspacePath, options: QueryOptions) => Promise<string>;

export const status: Query = async (repository, location) => {
  const spec = repository.pathspec(location);
  const [heading] = (
    await repository.read("status", "--porcelain", "--branch", "--untracked-files=no", "--", spec)
  ).split("\n", 1);
  const listed = (await repository.changes([spec], "--untracked-files=normal")).filter(
    ({ file }) => repository.exclusion(file) !== "ignored",
  );
  const filtered = await repository.filtered(listed.flatMap(({ status, file }) => (status[1] === "M" ? file : [])));
  const changes = listed
    .map(({ status, file }) => ({ file, status: filtered.has(file) ? `${status[0]} ` : status }))
    .filter(({ status }) => status.trim());
  const remarks = await remarksOnWorkingTree(repository, spec, filtered);
  const section = (title: string, describe: (status: string) => string | undefined): string[] => {
    const lines = changes.flatMap(({ status, file }) =>
      describe(status) === undefined ? [] : `  ${describe(status)}${file}`,
    );
    return lines.length ? [`${title}:`, ...lines] : [];
  };
  const conflict = /U|AA|DD/;
  const letter = (status: string, side: number): string | undefined =>
    conflict.test(status) || /[ ?]/.test(status[side] ?? " ") ? undefined : `${status[side]} `;
  return [
    `Branch: ${heading?.slice(3)}`,
    ...[operationInProgress(repository.folder)?.text ?? []].flat(),
    ...section("Conflicts", (status) => (conflict.test(status) ? "" : undefined)),
    ...section("Staged", (status) => letter(status, 0)),
    ...section("Not staged", (status) => letter(status, 1)),
    ...section("Untracked", (status) => (status === "??" ? "" : undefined)),
    ...remarks,
    ...(changes.length || remarks.length ? [] : ["The working tree is clean."]),
  ].join("\n");
};

async function remarksOnWorkingTree(
  repository: Repository,
  spec: string,
  filtered: Map<string, string>,
): Promise<string[]> {
  const submodules = await repository.dirtySubmodules(spec);
  const unknown = [...filtered].flatMap(([file, verdict]) => (verdict === "unknown" ? file : []));
  return [
    submodules.length ? `Submodules with uncommitted changes (pass one as path to see them): ${some(submodules)}` : "",
    unknown.length
      ? `Touched, but not compared, since that takes a filter that only git status as a command runs: ${some(unknown)}`
      : "",
  ].filter(Boolean);
}

export const log: Query = async (repository, location, { ref, limit = 20, offset = 0 }) => {
  const spec = repository.pathspec(location);
  const paths = spec === "." ? [] : ["--follow", "--", spec];
  // With --follow, git's own --skip counts commits that it does not show.
  const options = [`--max-count=${offset + limit + 1}`, "--date=short", "--format=%h %ad %an: %s%d"];
  const lines = (await repository.read("log", ...options, await range(repository, ref ?? "HEAD"), ...paths))
    .split("\n")
    .filter(Boolean)
    .slice(offset);
  const more = lines.length > limit ? [`[There are more: pass offset ${offset + limit}.]`] : [];
  return [...lines.slice(0, limit), ...more].join("\n") || "No commits.";
};

export const diff: Query = async (repository, location, { ref, staged, stat }) => {
  // Against a branch's tip, all that has been added there since would show as removed here.
  const base = ref && (await repository.mergeBaseWithBranch(ref));
  const command = ["diff", ...(staged ? ["--cached"] : []), ...(ref ? [base || (await range(repository, ref))] : [])];
  const spec = repository.pathspec(location);
  const ofWorkingTree = !staged && !ref?.includes("..");
  const modified = ofWorkingTree ? await repository.changes([spec], "--untracked-files=no") : [];
  const filtered = await repository.filtered(modified.flatMap(({ status, file }) => (status[1] === "M" ? file : [])));
  const nothing =
    ref || staged ? "No differences." : "No unstaged changes. Staged ones need staged: true; new files show in status.";
  return [
    ...(base ? [`[Since ${base.slice(0, 7)}, where this branch and ${ref} part.]`] : []),
    (await patch(repository, location, command, stat, [...filtered.keys()])).trimEnd() || nothing,
    ...(ofWorkingTree ? await remarksOnWorkingTree(repository, spec, filtered) : []),
  ].join("\n");
};

export const show: Query = async (repository, location, { ref = "HEAD", stat, content, encoding }) => {
  const commit = await repository.commit(ref);
  if (content) {
    const bytes = await repository.blob(commit, location);
    if (isBinary(bytes, encoding)) throw new ToolError(`${location.display} is a binary file.`);
    return linesOf(decodeText(bytes, encoding).text).join("\n");
  }
  const heading = await repository.read(
    "show",
    "--no-patch",
    "--date=iso",
    "--format=%H%n%an <%ae>, %ad%n%n%B",
    commit,
  );
  return `${heading.trimEnd()}\n\n${await patch(repository, location, ["show", "--format=", "--first-parent", "-m", commit], stat)}`;
};

export const blame: Query = async (repository, location, { ref, startLine, endLine }) => {
  const lines = startLine || endLine ? [`-L${startLine ?? 1},${endLine ?? ""}`] : [];
  return repository.read(
    "blame",
    "--date=short",
    ...lines,
    ...(ref ? [await repository.commit(ref)] : []),
    "--",
    repository.relative(location),
  );
};

export const branches: Query = async (repository) => {
  const format =
    "%(HEAD) %(refname:short) %(objectname:short) %(committerdate:short) %(upstream:track)%(if)%(upstream:track)%(then) %(end)%(subject)";
  return (
    (await repository.read(
      "for-each-ref",
      "--sort=-committerdate",
      `--format=${format}`,
      "refs/heads",
      "refs/remotes",
    )) || "No branches yet."
  );
};

/** A commit, or two with `..` or `...` between them. */
async function range(repository: Repository, ref: string): Promise<string> {
  const pieces = ref.split(/(\.{2,3})/).map((piece, index) => (index % 2 ? piece : repository.commit(piece || "HEAD")));
  return (await Promise.all(pieces)).join("");
}

/** The differences, without those in files that may not be read. */
async function patch(
  repository: Repository,
  location: WorkspacePath,
  command: string[],
  stat = false,
  skipped: string[] = [],
): Promise<string> {
  const spec = repository.pathspec(location);
  const names = await repository.read(...command, "--relative", "--name-only", "--no-renames", "-z", "--", spec);
  const hidden = names.split("\0").filter((name) => name && repository.exclusion(name));
  const text = await repository.read(
    ...command,
    "--relative",
    stat ? "--stat=200" : "--patch",
    "--",
    spec,
    ...repository.excluding([...hidden, ...skipped]),
  );
  const note = hidden.length ? `[${count(hidden.length, "secret or ignored file")} left out.]` : "";
  return text.replace(/^index [\da-f]+\.\.[\da-f]+.*\n/gm, "") + note;
}
