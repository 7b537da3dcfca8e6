import { findDeadline } from "./dates";
import { isName, namePattern, type Meeting, type Remark } from "./remarks";
import { standupContent, ticketsIn, type StandupContent } from "./standup";

const nothing =
  /^(none|nothing|nope|no|n\/a|na|-|all (good|clear)|(i have |has |with )?no (current |new )?(blockers?|issues|impediments)( \w+){0,2}|(i'?m |is )?not blocked|(good )?morning( all| team| everyone)?|hi( all| team)?|thanks( all)?)$/i;
const blocked =
  /(?<!not |no longer |un|was |were )\b(blocked|stuck|held up|waiting (on|for)|waits (on|for)|can(no|'|’)t \w+.* until)\b/i;
const decided = /\b(decided|agreed)\b|^we(?:'ll|’ll| will| are going to) (go with|use|switch|drop|move)/i;
const done =
  /\b(finished|completed|done|merged|shipped|fixed|closed|deployed|released|resolved|wrapped up|landed|reviewed|wrote|added|implemented|updated|migrated|did|yesterday)\b|^\[x\]|✅|✔/i;
const planned =
  /\b(will|going to|gonna|plans? to|planning|today|tomorrow|next|working on|needs? to|should|still|almost|not yet|to (do|finish|review|fix|write|send|check)|start(s|ing)?|continu\w+|picking up|looking (at|into))\b|['’]ll\b|^\[ \]|^(is |am |i'?m )?\w+ing\b/i;
const subject = new RegExp(
  String.raw`^(?:(?:[Yy]esterday|[Tt]oday|[Aa]lso|[Tt]hen),? )?(${namePattern})(?:['’]s|['’]ll)? (?=(?:is|was|has|had|will|to|can|needs?|said|says|wrote|did|took|got|and|also|still|just|\w+(?:ed|s))\b)`,
  "u",
);
const relations = {
  reviews_for: /\breview(s|ing|ed)?\b/i,
  mentors: /\b(mentor(s|ing)|onboarding|coaching)\b/i,
  reports_to: /\breports to\b/i,
} as const;

const tidy = (text: string): string => text.replace(/^(\[[ x]\]|and\b|but\b|then\b|[\s,])+|[\s.,;|]+$/gi, "");

/** A remark's sentences, and the clauses in them that turn from what is done to what is next or in the way. */
function clausesOf(text: string): string[] {
  const turn =
    /(?<=[.!?;])\s+|(?:,\s*(?:and |but )?|\s+(?:and|but)\s+)(?=(?:today|now|next|will|then|no blockers|I(?:['’]ll|['’]m| will| am)|(?:he|she|they) (?:is|are|will)|(?:is |am |still |currently )*(?:blocked|stuck|working|starting|going))\b)/i;
  return text
    .split(turn)
    .map(tidy)
    .filter((clause) => clause && !nothing.test(clause));
}

/** Reads English statements by their wording. It is what ingests notes when no model is set up. */
class StatementReader {
  readonly content: StandupContent;
  /** Who "he" or "she" is in running prose. */
  private lastSubject?: string;

  constructor(
    meeting: Meeting,
    private readonly day: string,
  ) {
    this.content = standupContent.parse({ teamName: meeting.teamName });
    for (const { speaker, section, text } of meeting.remarks) {
      if (speaker) this.meet(speaker);
      if (section === "participants")
        for (const name of text.split(/\s*(?:[,;&]|\band\b)\s*/).map(tidy)) this.meet(name);
    }
  }

  read({ speaker, section, text }: Remark): void {
    if (section === "participants") return;
    for (const clause of section === "decisions" ? [tidy(text)] : clausesOf(text)) {
      const [lead = "", named] = subject.exec(clause) ?? [];
      const isSubject = named && isName(named) && (speaker ? this.known(named) || named.startsWith("@") : true);
      const person = isSubject ? this.meet(named) : (speaker ?? this.lastSubject);
      this.lastSubject = person;
      this.classify(clause, isSubject ? clause.slice(lead.length) : clause, person, section);
      for (const id of ticketsIn(clause)) this.content.ticketMentions.push({ id, context: clause, assignee: person });
    }
  }

  private classify(clause: string, predicate: string, person: string | undefined, section: Remark["section"]): void {
    const { commitments, decisions, relationships } = this.content;
    if (section === "decisions" || (!section && decided.test(clause)))
      return void decisions.push({ summary: clause, participants: this.namesIn(clause) });
    if (section === "blockers" || blocked.test(clause)) return this.addBlocker(clause, predicate, person ?? "The team");
    if (!person || section === "other") return;
    const other = this.namesIn(predicate).find((name) => name !== person);
    const kind = (Object.keys(relations) as (keyof typeof relations)[]).find((key) => relations[key].test(predicate));
    if (other && kind) relationships.push({ from: person, to: other, kind, context: clause });
    const isUnfinished = /\b(still|almost|not yet|started|worked on|continu\w+|in progress)\b/i.test(clause);
    const isDone =
      /^\[x\]|✅|✔/i.test(clause) ||
      (!isUnfinished && (section === "done" || (done.test(clause) && !planned.test(clause))));
    if (
      !isDone &&
      !section &&
      !isUnfinished &&
      !planned.test(clause) &&
      !/^to /.test(predicate) &&
      !ticketsIn(clause).length
    )
      return;
    const action = predicate.replace(
      /^((yesterday|today|now|next),? |(i|he|she|they)(['’](ll|m|ve)| am| is| have| has)? |(will|to|is|am|going to) )+/i,
      "",
    );
    commitments.push({
      person,
      action,
      deadline: isDone ? undefined : findDeadline(clause, this.day),
      ticketIds: ticketsIn(clause),
      status: isDone ? "done" : "pending",
    });
  }

  private addBlocker(clause: string, predicate: string, person: string): void {
    const [, cause = predicate] =
      /.*\b(?:blocked|stuck|held up|waiting|waits) (?:on|by|for|until)\s+(.+)/i.exec(predicate) ?? [];
    const named = new RegExp(`(?:^|\\b(?:from|on|for|until) )(${namePattern})(?=['’]s\\b| to\\b| for\\b|$)`, "u")
      .exec(cause)?.[1]
      ?.replace(/['’]s$/, "");
    const owner =
      this.namesIn(cause).find((name) => name !== person) ??
      (named && isName(named) ? named.replace(/^@/, "") : person);
    this.content.blockers.push({ blocked: person, blockedBy: cause, owner, reason: clause });
    if (owner !== person)
      this.content.relationships.push({ from: person, to: owner, kind: "depends_on", context: clause });
  }

  private known(name: string): string | undefined {
    const wanted = name.replace(/^@|['’]s$/g, "").toLowerCase();
    const matches = this.content.participants.filter((full) =>
      [full, full.split(" ")[0]].some((form) => form?.toLowerCase() === wanted),
    );
    return matches.length === 1 ? matches[0] : undefined;
  }

  private meet(name: string): string {
    const plain = name.replace(/^@|['’]s$/g, "");
    if (plain && !this.known(name) && !this.content.participants.includes(plain)) this.content.participants.push(plain);
    return this.known(name) ?? plain;
  }

  private namesIn(text: string): string[] {
    return [
      ...new Set(
        (text.match(/@?[\p{L}][\p{L}._-]*\p{L}/gu) ?? []).flatMap((word) =>
          /^(@|\p{Lu})/u.test(word) ? (this.known(word) ?? []) : [],
        ),
      ),
    ];
  }
}

export function readStatements(meeting: Meeting, day: string): StandupContent {
  const reader = new StatementReader(meeting, day);
  for (const remark of meeting.remarks) reader.read(remark);
  return reader.content;
}
