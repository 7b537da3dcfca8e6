export interface FileChange {
  path: string;
  /** Its name before this commit, if it was renamed. */
  from?: string;
  added: number;
  deleted: number;
}

export interface Commit {
  hash: string;
  parents: string[];
  /** Seconds since 1970, by the author's date. */
  time: number;
  author: string;
  /** By its message. `chore` (typos, lint, tests…) never counts as a fix, even on a fix branch. */
  kind: "fix" | "chore" | "fix-merge" | "merge" | "other";
  taskIds: string[];
  changes: FileChange[];
}

const ticket = String.raw`(?:[A-Z][A-Z\d]+-\d+|[A-Z]*#\d+)`;
const fixOpening = new RegExp(
  String.raw`^(?:(?:hot|bug)?fix(?:\([^)]*\))?!?:|\[(?:fix|bug|hotfix|bugfix)\]|\[?${ticket}\]?[\s:-]*fix(?:e[sd])?\b)`,
  "i",
);
const closesIssue = /\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):?\s+#\d+/i;
const chores = String.raw`(?:typos?|lint(?:er|ing)?|eslint|styles?|formatting|tests?|specs?|ci)`;
/** The chore must be what is fixed: "fix: lint" is one, and "fix: crash when the test list is empty" is not. */
const choreFix = new RegExp(
  String.raw`^(?:\w+\()?${chores}(?:\([^)]*\)|\))?!?:|\btypos?\b|` +
    String.raw`(?:fix(?:e[sd])?|bug)(?:\([^)]*\))?[\]!:\s]+(?:(?:the|a|an|some|flaky|failing|broken|unit|code)\s+)*${chores}\b`,
  "i",
);
const fixBranch = /^Merge\b(?:(?! into ).)*?[\s'/](?:hot|bug)?fix[/_-]/i;
const notTickets = /^(?:UTF|SHA|ISO|RFC|AES|CVE|PEP|HTTP|TLS|MD|ES)-/;

export function kindOf(message: string, parents: number): Commit["kind"] {
  const subject = message.trimStart().split("\n", 1)[0]!;
  if (parents > 1) return fixBranch.test(subject) ? "fix-merge" : "merge";
  if (choreFix.test(subject)) return "chore";
  return fixOpening.test(subject) || closesIssue.test(message) ? "fix" : "other";
}

export function taskIdsOf(message: string): string[] {
  const found = message.match(/\b[A-Z][A-Z\d]+-\d+\b|(?:\b[A-Z]{2,}|(?<![\w&]))#\d+\b/g) ?? [];
  return [...new Set(found)].filter((id) => !notTickets.test(id));
}

/** The hashes of the commits that fix a bug, by their own message or by the branch that brought them. Newest first. */
export function findFixes(commits: readonly Commit[]): Set<string> {
  const fixes = new Set(commits.filter(({ kind }) => kind === "fix").map(({ hash }) => hash));
  const unvisited = new Map(commits.map((commit) => [commit.hash, commit]));
  const branches = commits[0] ? [{ tip: commits[0].hash, isFix: false }] : [];
  // The oldest merge is taken first, so each branch ends where it meets a line of history that was walked already.
  for (let branch = branches.pop(); branch; branch = branches.pop()) {
    for (let commit = unvisited.get(branch.tip); commit; commit = unvisited.get(commit.parents[0] ?? "")) {
      unvisited.delete(commit.hash);
      if (branch.isFix && commit.kind === "other") fixes.add(commit.hash);
      for (const tip of commit.parents.slice(1)) branches.push({ tip, isFix: commit.kind === "fix-merge" });
    }
  }
  return fixes;
}
