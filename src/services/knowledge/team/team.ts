import { tryGit } from "../../git/run";
import type { Workspace } from "../../../workspace/workspace";
import { People, type Identity } from "./people";
import { sameTicket, type Commitment, type Standup } from "./standup";
import { StandupLog } from "./standup-log";

export interface Commit {
  author: string;
  date: string;
  subject: string;
  files: string[];
}

/** One piece of work, however many standups it came up in. */
export interface Work extends Commitment {
  /** When it was first said. */
  date: string;
}

/** Standups and git history, with every name in them made into one name for each person. */
export interface Team {
  people: People;
  standups: Standup[];
  work: Work[];
  commits: Commit[];
  problems: string[];
}

const maxCommits = 5000;

async function readCommits(root: string, signal: AbortSignal): Promise<(Commit & Identity)[]> {
  const format = "--format=%x1e%aN%x1f%aE%x1f%as%x1f%s%x1f";
  const log = await tryGit(
    root,
    ["log", "--no-merges", "--no-renames", "--name-only", "--relative", `--max-count=${maxCommits}`, format],
    { signal },
  );
  return (log ?? "")
    .split("\x1e")
    .slice(1)
    .flatMap((entry) => {
      const [name = "", email, date = "", subject = "", files = ""] = entry.split("\x1f");
      return /\[bot\]/.test(name)
        ? []
        : [{ name, email, author: name, date, subject, files: files.split("\n").filter(Boolean) }];
    });
}

function isSameWork(a: Commitment, b: Commitment): boolean {
  if (a.person !== b.person) return false;
  if (a.ticketIds.length && b.ticketIds.length)
    return a.ticketIds.some((id) => b.ticketIds.some((other) => sameTicket(id, other)));
  const stems = ({ action }: Commitment): Set<string> =>
    new Set(
      (action.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [])
        .filter(
          (word) =>
            !/^(the|and|for|with|finish\w*|work\w*|done|start\w*|complet\w*|continu\w*|still|\w+day|tomorrow)$/.test(
              word,
            ),
        )
        .map((word) => word.replace(/(ing|ed|es|s|e)$/, "")),
    );
  const [own, other] = [stems(a), stems(b)];
  const shared = [...own].filter((stem) => other.has(stem)).length;
  return shared > 0 && shared / Math.max(own.size, other.size) >= 0.6;
}

/** What someone says on a later day about open work is the same work: it closes it, or leaves it open. */
function workOf(standups: Standup[]): Work[] {
  const work: Work[] = [];
  for (const { date, commitments } of standups) {
    for (const commitment of commitments) {
      const open = work.findLast(
        (earlier) => earlier.status === "pending" && earlier.date < date && isSameWork(earlier, commitment),
      );
      if (open) Object.assign(open, { status: commitment.status, deadline: commitment.deadline ?? open.deadline });
      else work.push({ ...commitment, date });
    }
  }
  return work;
}

function renamed(standup: Standup, people: People): Standup {
  const name = (given: string): string => people.nameOf(given);
  const { participants, commitments, blockers, decisions, ticketMentions, relationships } = standup;
  return {
    ...standup,
    participants: [...new Set([...participants, ...commitments.map(({ person }) => person)].map(name))],
    commitments: commitments.map((one) => ({ ...one, person: name(one.person) })),
    blockers: blockers.map((one) => ({ ...one, blocked: name(one.blocked), owner: name(one.owner || one.blocked) })),
    decisions: decisions.map((one) => ({ ...one, participants: one.participants.map(name) })),
    ticketMentions: ticketMentions.map((one) => ({ ...one, assignee: one.assignee && name(one.assignee) })),
    relationships: relationships.map((one) => ({ ...one, from: name(one.from), to: name(one.to) })),
  };
}

export async function readTeam(workspace: Workspace, signal: AbortSignal): Promise<Team> {
  const [{ standups: stored, problems }, commits] = await Promise.all([
    new StandupLog(workspace).read(),
    readCommits(workspace.root, signal),
  ]);
  const spoken = stored.flatMap(({ participants, commitments }) => [
    ...participants,
    ...commitments.map(({ person }) => person),
  ]);
  const people = new People([...commits, ...spoken.map((name) => ({ name }))]);
  const standups = stored.map((standup) => renamed(standup, people));
  return {
    people,
    standups,
    problems,
    work: workOf(standups),
    commits: commits.map((commit) => ({ ...commit, author: people.nameOf(commit.author) })),
  };
}
