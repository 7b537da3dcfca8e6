import { count } from "../../../base/words";
import { readRange } from "./dates";
import { sameTicket, type Commitment, type Standup } from "./standup";
import type { Team } from "./team";

export interface TeamAnswer {
  text: string;
  data: object;
}

const maxStandupsShown = 10;
const maxTasksShown = 50;

export function commitmentText({ action, deadline, status }: Commitment): string {
  return `[${status}] ${action}${deadline ? ` (by ${deadline})` : ""}`;
}

export function standupText({ date, teamName, participants, commitments, blockers, decisions }: Standup): string {
  return [
    `## ${date}${teamName && ` ${teamName}`}: ${participants.join(", ") || "nobody named"}`,
    ...commitments.map((one) => `- ${one.person} ${commitmentText(one)}`),
    ...blockers.map(
      ({ blocked, blockedBy, owner }) =>
        `- ${blocked} [blocked] ${blockedBy}${owner && owner !== blocked ? ` (owner: ${owner})` : ""}`,
    ),
    ...decisions.map(({ summary }) => `- [decision] ${summary}`),
  ].join("\n");
}

export function myTasks({ people, work }: Team, person: string): TeamAnswer {
  const { name } = people.find(person);
  const tasks = work.filter((one) => one.person === name && one.status === "pending").reverse();
  const lines = tasks.slice(0, maxTasksShown).map((one) => `- ${one.date} ${commitmentText(one)}`);
  return {
    text: [`${name} has ${count(tasks.length, "open commitment")}.`, ...lines].join("\n"),
    data: { person: name, tasks },
  };
}

/** A blocker holds until the blocked person is at a later standup and does not name it again. */
export function openBlockers({ standups }: Team): TeamAnswer {
  const blockers = standups.flatMap(({ date, blockers: own }) =>
    own
      .filter(({ blocked }) => !standups.some((later) => later.date > date && later.participants.includes(blocked)))
      .map((one) => ({ ...one, date })),
  );
  const lines = blockers
    .reverse()
    .map(({ date, blocked, blockedBy, owner }) => `- ${date} ${blocked}: ${blockedBy} (owner: ${owner})`);
  return { text: lines.join("\n") || "Nobody was blocked at their latest standup.", data: { blockers } };
}

export function history(
  { people, standups }: Team,
  filter: { person?: string; ticketId?: string; dateRange?: string },
  today: string,
): TeamAnswer {
  const name = filter.person && people.find(filter.person).name;
  const range = filter.dateRange ? readRange(filter.dateRange, today) : undefined;
  const { ticketId } = filter;
  const found = standups.flatMap(({ notes, ...standup }) => {
    const mentions = standup.ticketMentions.filter(({ id }) => ticketId && sameTicket(id, ticketId));
    const isAbout = (text: string): boolean => !ticketId || mentions.some(({ id }) => text.includes(id));
    const commitments = standup.commitments.filter(
      (one) =>
        (!name || one.person === name) &&
        (isAbout(one.action) || one.ticketIds.some((id) => sameTicket(id, ticketId ?? ""))),
    );
    if (range && (standup.date < range.from || standup.date > range.to)) return [];
    if ((name && !standup.participants.includes(name)) || (ticketId && !mentions.length && !commitments.length))
      return [];
    const blockers = standup.blockers.filter(
      (one) => (!name || one.blocked === name || one.owner === name) && isAbout(one.reason),
    );
    return [
      { ...standup, commitments, blockers, decisions: standup.decisions.filter(({ summary }) => isAbout(summary)) },
    ];
  });
  const more =
    found.length > maxStandupsShown
      ? [`[The latest ${maxStandupsShown} of ${found.length}; give a dateRange for others]`]
      : [];
  const none = `No standup matches${range ? ` from ${range.from} to ${range.to}` : ""}; ${count(standups.length, "is", "are")} stored.`;
  return {
    text: [...found.reverse().slice(0, maxStandupsShown).map(standupText), ...more].join("\n\n") || none,
    data: { standups: found },
  };
}
