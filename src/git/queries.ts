import { ToolError } from "../base/errors";
import { linesOf } from "../base/lines";
import { decodeText, isBinary } from "../base/text";
import { count } from "../base/words";
import type { WorkspacePath } from "../workspace/workspace";
import type { Repository } from "./repository";

export interface QueryOptions {
  ref?: string;
  limit?: number;
  offset?: number;
  staged?: boolean;
  stat?: boolean;
  content?: boolean;
  startLine?: number;
  endLine?: number;
}

type Query = (repository: Repository, place: WorkspacePath, options: QueryOptions) => Promise<string>;

export const status: Query = async (repository, place) => {
  const spec = repository.pathspec(place);
  const [heading] = (
    await repository.read("status", "--porcelain", "--branch", "--untracked-files=no", "--", spec)
  ).split("\n", 1);
  const changes = (await repository.changes([spec], "--untracked-files=normal")).filter(
    ({ file }) => repository.exclusion(file) !== "ignored",
  );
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
    ...section("Conflicts", (status) => (conflict.test(status) ? "" : undefined)),
    ...section("Staged", (status) => letter(status, 0)),
    ...section("Not staged", (status) => letter(status, 1)),
    ...section("Untracked", (status) => (status === "??" ? "" : undefined)),
    ...(changes.length ? [] : ["The working tree is clean."]),
  ].join("\n");
};

export const log: Query = async (repository, place, { ref, limit = 20, offset = 0 }) => {
  const spec = repository.pathspec(place);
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

export const diff: Query = async (repository, place, { ref, staged, stat }) => {
  const sides = [...(staged ? ["--cached"] : []), ...(ref ? [await range(repository, ref)] : [])];
  const nothing =
    ref || staged ? "No differences." : "No unstaged changes. Staged ones need staged: true; new files show in status.";
  return (await patch(repository, place, ["diff", ...sides], stat)) || nothing;
};

export const show: Query = async (repository, place, { ref = "HEAD", stat, content }) => {
  const commit = await repository.commit(ref);
  if (content) {
    const bytes = await repository.blob(commit, place);
    if (isBinary(bytes)) throw new ToolError(`${place.display} is a binary file.`);
    return linesOf(decodeText(bytes).text).join("\n");
  }
  const heading = await repository.read(
    "show",
    "--no-patch",
    "--date=iso",
    "--format=%H%n%an <%ae>, %ad%n%n%B",
    commit,
  );
  return `${heading.trimEnd()}\n\n${await patch(repository, place, ["show", "--format=", "--first-parent", "-m", commit], stat)}`;
};

export const blame: Query = async (repository, place, { ref, startLine, endLine }) => {
  const lines = startLine || endLine ? [`-L${startLine ?? 1},${endLine ?? ""}`] : [];
  return repository.read(
    "blame",
    "--date=short",
    ...lines,
    ...(ref ? [await repository.commit(ref)] : []),
    "--",
    repository.relative(place),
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
async function patch(repository: Repository, place: WorkspacePath, command: string[], stat = false): Promise<string> {
  const spec = repository.pathspec(place);
  const names = await repository.read(...command, "--relative", "--name-only", "--no-renames", "-z", "--", spec);
  const hidden = names.split("\0").filter((name) => name && repository.exclusion(name));
  const text = await repository.read(
    ...command,
    "--relative",
    stat ? "--stat=200" : "--patch",
    "--",
    spec,
    ...repository.excluding(hidden),
  );
  const note = hidden.length ? `[${count(hidden.length, "secret or ignored file")} left out.]` : "";
  return text.replace(/^index [\da-f]+\.\.[\da-f]+.*\n/gm, "") + note;
}
