import type { Commit } from "./commit";
import { rounded } from "./signals";
import type { FileRevision } from "./timeline";

export interface CoChange {
  file: string;
  partner: string;
  /** Commits that changed both. */
  support: number;
  /** The share of `file`'s commits that changed `partner` too. */
  confidence: number;
  /** `support` over the smaller of the two files' commit counts. */
  couplingScore: number;
}

/** A larger commit is a sweep, which says nothing of what belongs together. */
const maxFilesInCommit = 20;
const minSupport = 3;
const minCoupling = 0.3;

/** For each file, the files that usually change with it, strongest first. */
export function findCoChanges(timelines: ReadonlyMap<string, FileRevision[]>, since: number): Map<string, CoChange[]> {
  const filesOf = new Map<Commit, string[]>();
  const commitsOf = new Map<string, Commit[]>();
  for (const [file, revisions] of timelines) {
    const commits = revisions
      .map(({ commit }) => commit)
      .filter(({ time, changes }) => time >= since && changes.length <= maxFilesInCommit);
    if (commits.length < minSupport) continue;
    commitsOf.set(file, commits);
    for (const commit of commits) if (!filesOf.get(commit)?.push(file)) filesOf.set(commit, [file]);
  }
  const result = new Map<string, CoChange[]>();
  for (const [file, commits] of commitsOf) {
    const together = new Map<string, number>();
    for (const commit of commits) {
      for (const other of filesOf.get(commit)!) together.set(other, (together.get(other) ?? 0) + 1);
    }
    const partners: CoChange[] = [];
    for (const [partner, support] of together) {
      const coupling = support / Math.min(commits.length, commitsOf.get(partner)!.length);
      if (partner === file || support < minSupport || coupling < minCoupling) continue;
      const confidence = rounded(support / commits.length);
      partners.push({ file, partner, support, confidence, couplingScore: rounded(coupling) });
    }
    partners.sort((a, b) => b.support - a.support || a.partner.localeCompare(b.partner));
    if (partners.length) result.set(file, partners);
  }
  return result;
}
