import { count } from "../../../base/words";
import { mondayOf } from "./dates";
import { sameTicket, ticketsIn } from "./standup";
import { commitmentText, type TeamAnswer } from "./standup-answers";
import type { Team, Work } from "./team";

const top = 5;
const maxMembersListed = 30;

/** Values with how often each occurs, most often first. */
function tally(values: string[]): [string, number][] {
  return [...Map.groupBy(values, (value) => value)]
    .map(([value, all]): [string, number] => [value, all.length])
    .sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
}

function completion(work: Work[]): { done: number; total: number; percent: number } {
  const done = work.filter(({ status }) => status === "done").length;
  return { done, total: work.length, percent: work.length ? Math.round((100 * done) / work.length) : 0 };
}

const completionText = ({ done, total, percent }: ReturnType<typeof completion>): string =>
  `${done} of ${total} done (${percent}%)`;
const section = (title: string, lines: string[]): string =>
  `\n### ${title}\n${lines.map((line) => `- ${line}`).join("\n") || "None."}`;

function collaboratorsOf(
  { standups, commits }: Team,
  name: string,
): { person: string; meetings: number; sharedFiles: number }[] {
  const meetings = new Map(
    tally(
      standups.filter(({ participants }) => participants.includes(name)).flatMap(({ participants }) => participants),
    ),
  );
  const files = new Map(
    [...Map.groupBy(commits, ({ author }) => author)].map(([author, own]) => [
      author,
      new Set(own.flatMap((commit) => commit.files)),
    ]),
  );
  return [...new Set([...meetings.keys(), ...files.keys()])]
    .map((person) => ({
      person,
      meetings: meetings.get(person) ?? 0,
      sharedFiles: [...(files.get(person) ?? [])].filter((file) => files.get(name)?.has(file)).length,
    }))
    .filter(({ person, meetings: met, sharedFiles }) => person !== name && met + sharedFiles > 0)
    .sort((a, b) => b.meetings - a.meetings || b.sharedFiles - a.sharedFiles || a.person.localeCompare(b.person));
}

const collaboratorText = ({ person, meetings, sharedFiles }: ReturnType<typeof collaboratorsOf>[number]): string =>
  `${person}: ${count(meetings, "meeting")}${sharedFiles ? `, ${count(sharedFiles, "shared file")}` : ""}`;

function pairsOf({ standups }: Team): [string, number][] {
  return tally(
    standups.flatMap(({ participants }) =>
      participants.flatMap((a) => participants.filter((b) => a < b).map((b) => `${a} and ${b}`)),
    ),
  );
}

function blockerOwners({ standups }: Team, minCount: number): { owner: string; count: number; blocked: string[] }[] {
  return [
    ...Map.groupBy(
      standups.flatMap(({ blockers }) => blockers),
      ({ owner }) => owner,
    ),
  ]
    .map(([owner, own]) => ({
      owner,
      count: own.length,
      blocked: [...new Set(own.map((one) => `${one.blocked} (${one.blockedBy})`))],
    }))
    .filter((entry) => entry.count >= minCount)
    .sort((a, b) => b.count - a.count);
}

export function personProfile(team: Team, given: string): TeamAnswer {
  const { name, aliases } = team.people.find(given);
  const [standups, work, commits] = [
    team.standups.filter((one) => one.participants.includes(name)),
    team.work.filter((one) => one.person === name),
    team.commits.filter((one) => one.author === name),
  ];
  const expertise = tally(
    commits.flatMap(({ files }) => [
      ...new Set(files.map((file) => file.split("/").slice(0, -1).slice(0, 2).join("/") || "the root folder")),
    ]),
  ).slice(0, top);
  const kinds = new Set(
    team.standups.flatMap(({ relationships }) =>
      relationships.filter(({ from }) => from === name).map(({ kind }) => kind),
    ),
  );
  const role =
    [commits.length && "commits code", kinds.has("reviews_for") && "reviews", kinds.has("mentors") && "mentors"]
      .filter(Boolean)
      .join(", ") || "unknown";
  const sizes = commits.map(({ files }) => files.length).sort((a, b) => a - b);
  const workStyle = [
    ...(commits.length
      ? [`${count(commits.length, "commit")}, typically of ${count(sizes[sizes.length >> 1] ?? 0, "file")}`]
      : []),
    ...(standups.length ? [`${(work.length / standups.length).toFixed(1)} commitments a standup`] : []),
  ].join("; ");
  const dates = [...standups, ...commits].map(({ date }) => date).sort();
  const collaborators = collaboratorsOf(team, name).slice(0, top);
  const latest = work.slice(-top).reverse();
  const text = [
    `## ${name}${aliases.length ? ` (also ${aliases.join(", ")})` : ""}`,
    `- Role, as inferred: ${role}`,
    `- Expertise: ${expertise.map(([folder, n]) => `${folder} (${count(n, "commit")})`).join(", ") || "unknown"}`,
    `- Work style: ${workStyle}`,
    `- ${count(standups.length, "standup")}; commitments: ${completionText(completion(work))}`,
    `- First seen ${dates[0]}, last seen ${dates.at(-1)}`,
    section(
      "Latest commitments",
      latest.map((one) => `${one.date} ${commitmentText(one)}`),
    ),
    section("Collaborators", collaborators.map(collaboratorText)),
  ].join("\n");
  const seen = { firstSeen: dates[0], lastSeen: dates.at(-1) };
  return {
    text,
    data: {
      name,
      aliases,
      role,
      expertise: Object.fromEntries(expertise),
      workStyle,
      standups: standups.length,
      commits: commits.length,
      ...completion(work),
      ...seen,
      latest,
      collaborators,
    },
  };
}

export function topCollaborators(team: Team, given: string, limit = top): TeamAnswer {
  const { name } = team.people.find(given);
  const collaborators = collaboratorsOf(team, name).slice(0, limit);
  return {
    text: section(`Collaborators of ${name}`, collaborators.map(collaboratorText)).trim(),
    data: { person: name, collaborators },
  };
}

export function recurringBlockers(team: Team, minCount = 2): TeamAnswer {
  const owners = blockerOwners(team, minCount);
  const lines = owners.map(({ owner, count: n, blocked }) => `${owner}, ${count(n, "time")}: ${blocked.join("; ")}`);
  return { text: section(`Owners of ${minCount} or more blockers`, lines).trim(), data: { owners } };
}

export function completionTrends(team: Team, given: string, limit = 8): TeamAnswer {
  const { name } = team.people.find(given);
  const byWeek = Map.groupBy(
    team.work.filter(({ person }) => person === name),
    ({ date }) => mondayOf(date),
  );
  const weeks = [...byWeek]
    .map(([week, work]) => ({ week, ...completion(work) }))
    .reverse()
    .slice(0, limit);
  return {
    text: section(
      `Commitments of ${name}, by week`,
      weeks.map((one) => `${one.week}: ${completionText(one)}`),
    ).trim(),
    data: { person: name, weeks },
  };
}

export function ticketHistory({ standups, commits }: Team, ticketId: string): TeamAnswer {
  const isIt = (id: string): boolean => sameTicket(id, ticketId);
  const events = [
    ...commits
      .filter(({ subject }) => ticketsIn(subject).some(isIt))
      .reverse()
      .map(({ date, author, subject }) => ({ date, kind: "commit", person: author, text: subject })),
    ...standups.flatMap(({ date, commitments, ticketMentions }) => {
      const own = commitments.filter(({ ticketIds }) => ticketIds.some(isIt));
      const mentions = ticketMentions.filter(
        ({ id, context }) => isIt(id) && !own.some(({ action }) => context.includes(action)),
      );
      return [
        ...own.map((one) => ({ date, kind: "commitment", person: one.person, text: commitmentText(one) })),
        ...mentions.map(({ assignee = "", context }) => ({ date, kind: "mention", person: assignee, text: context })),
      ];
    }),
  ].sort((a, b) => a.date.localeCompare(b.date));
  const lines = events.map(({ date, kind, person, text }) => `${date} ${kind}${person && `, ${person}`}: ${text}`);
  return {
    text: events.length ? section(ticketId, lines).trim() : `No standup or commit mentions ${ticketId}.`,
    data: { ticketId, events },
  };
}

export function teamHealth(team: Team): TeamAnswer {
  const { people, standups, work } = team;
  const leaders = [...Map.groupBy(work, ({ person }) => person)]
    .map(([person, own]) => ({ person, ...completion(own) }))
    .filter(({ total }) => total >= 3)
    .sort((a, b) => b.percent - a.percent || b.total - a.total)
    .slice(0, top);
  const data = {
    people: people.all.length,
    standups: standups.length,
    ...completion(work),
    blockers: standups.flatMap(({ blockers }) => blockers).length,
    collaborationLinks: pairsOf(team).length,
    leaders,
  };
  const text = [
    `## Team health`,
    `- ${count(data.people, "person", "people")}, ${count(data.standups, "standup")}`,
    `- Commitments: ${completionText(data)}`,
    `- ${count(data.blockers, "blocker")}, ${count(data.collaborationLinks, "collaboration link")}`,
    section(
      "Most done, of those with 3 or more commitments",
      leaders.map((one) => `${one.person}: ${completionText(one)}`),
    ),
  ];
  return { text: text.join("\n"), data };
}

export function teamSummary(team: Team): TeamAnswer {
  const [met, committed] = [
    new Map(tally(team.standups.flatMap(({ participants }) => participants))),
    new Map(tally(team.commits.map(({ author }) => author))),
  ];
  const members = team.people.all
    .map(({ name }) => ({ name, standups: met.get(name) ?? 0, commits: committed.get(name) ?? 0 }))
    .sort((a, b) => b.standups - a.standups || b.commits - a.commits);
  const [pairs, owners] = [pairsOf(team).slice(0, top), blockerOwners(team, 2).slice(0, top)];
  const listed = members
    .slice(0, maxMembersListed)
    .map(({ name, standups, commits }) => `${name}: ${count(standups, "standup")}, ${count(commits, "commit")}`);
  const text = [
    section(
      "Members",
      members.length > maxMembersListed ? [...listed, `and ${members.length - maxMembersListed} more`] : listed,
    ),
    section(
      "Strongest pairs",
      pairs.map(([pair, n]) => `${pair}: ${count(n, "meeting")}`),
    ),
    section(
      "Owners of 2 or more blockers",
      owners.map(({ owner, count: n }) => `${owner}: ${n}`),
    ),
  ];
  return { text: text.join("\n").trim(), data: { members, pairs: Object.fromEntries(pairs), blockerOwners: owners } };
}
