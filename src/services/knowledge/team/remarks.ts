import { z } from "zod";
import { isoDay } from "../../../base/day";
import { parseJsonc } from "../../../base/jsonc";
import { splitLines } from "../../../base/lines";
import { findDate, type FoundDate } from "./dates";

export type Section = "done" | "planned" | "blockers" | "decisions" | "participants" | "other";

/** One thing that was said, with who said it and under which heading, as far as the layout shows. */
export interface Remark {
  speaker?: string;
  section?: Section;
  text: string;
}

/** The notes of one day, with their layout taken off. */
export interface Meeting {
  date?: FoundDate;
  teamName?: string;
  remarks: Remark[];
  lines: string[];
}

const sectionWords: [Section, RegExp][] = [
  ["done", /^(y|yesterday|done|did|completed|finished|last (week|time)|friday|what i did.*|progress|shipped)$/i],
  [
    "planned",
    /^(t|today|doing|next|next steps|plans?|planned|to ?dos?|in progress|wip|tomorrow|this week|action items?|actions|what i('ll| will) do.*)$/i,
  ],
  ["blockers", /^(b|blockers?|blocked|blocks|impediments?|obstacles?|issues|risks?)$/i],
  ["decisions", /^(decisions?|decided|agreed)$/i],
  ["participants", /^(attendees|attending|participants|present)$/i],
  [
    "other",
    /^(notes?|agenda|absent|updates?|misc|fyi|announcements?|discussion|parking lot|summary|reminders?|date|team|time|meeting|subject|webvtt)$/i,
  ],
];

export const namePattern = String.raw`@[\p{L}\p{N}._-]*[\p{L}\p{N}]|\p{Lu}[\p{L}'’-]*(?: (?:(?:van|von|de|der|da|di|la) )*\p{Lu}(?:[\p{L}'’-]+|\.)?){0,2}`;
const wholeName = new RegExp(`^(?:${namePattern})$`, "u");
const notNames =
  /^(i|we|he|she|they|it|you|the|this|that|there|everyone|nobody|someone|all|no|none|nothing|also|then|still|just|and|but|so|will|daily|sprint|stand-?up|sync|scrum|team|ok|hi|hello|morning|good|thanks|work|review|fix|pr|ci|qa|api|(mon|tues|wednes|thurs|fri|satur|sun)day|[\p{L}]{3,}(ing|ed))\b/iu;
const givenNamesLikeVerbs = /^(will|ahmed|jared|fred|alfred|manfred|mohamm?ed|ming|jing|ling|irving|ewing)\b/i;

export function sectionOf(label: string): Section | undefined {
  return sectionWords.find(([, words]) => words.test(label.trim()))?.[0];
}

export function isName(text: string): boolean {
  return (
    wholeName.test(text) &&
    !sectionOf(text) &&
    (!notNames.test(text) || givenNamesLikeVerbs.test(text)) &&
    !/\b(stand-?up|sync|meeting)\b/i.test(text)
  );
}

const clock = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?m\.?)?`;
/** `[24/12/2026, 09:01] `, `12/24/26, 9:01 AM - `, `09:01 `. */
const leadingStamp = new RegExp(String.raw`^\[?((?:[\d./-]{6,10}[,T]? ?)?)${clock}\]?(?: -| From)?\s+`, "i");
/** `Ann Lee  9:01 AM`, `Ann Lee — Today at 09:01`, `Ann Lee [9:01]`. */
const chatHeader = new RegExp(
  String.raw`^(\S.{0,40}?)[\s,—–[(-]+((?:today|yesterday|[\d./-]{6,10}),?(?: at)? )?${clock}[\])]?:?$`,
  "i",
);

const slackExport = z.array(
  z.object({
    text: z.string(),
    ts: z.coerce.number().optional(),
    user: z.string().optional(),
    user_profile: z.object({ real_name: z.string() }).optional(),
  }),
);

function noteLines(notes: string): string[] {
  const json = notes.trimStart().startsWith("[") ? parseJsonc(notes) : undefined;
  const messages = json?.kind === "parsed" ? slackExport.safeParse(json.value).data : undefined;
  const text = messages
    ?.map(
      ({ text: said, ts, user, user_profile }) =>
        `[${ts ? isoDay(new Date(ts * 1000)) : ""} 00:00] ${user_profile?.real_name ?? user}: ${said}`,
    )
    .join("\n");
  return splitLines((text ?? notes).replace(/[\u200e\ufeff]/g, "").replace(/[\u00a0\u202f]/g, " "));
}

/** Follows the layout of pasted notes, line by line: bullets under names, `Name: …`, chat exports, tables. */
class LayoutReader {
  readonly meetings: Meeting[] = [];
  private meeting: Meeting = { remarks: [], lines: [] };
  private speaker?: string;
  private section?: Section;
  /** Whether the heading stands above the speakers, and so holds for each of them. */
  private sectionIsShared = false;
  private columns?: (Section | undefined)[];

  constructor(private readonly today: string) {
    this.meetings.push(this.meeting);
  }

  read(raw: string, next: string): void {
    this.interpret(raw, next);
    this.meeting.lines.push(raw);
  }

  private interpret(raw: string, next: string): void {
    if (/^\s*\|/.test(raw) || /\S\t+\S.*\t/.test(raw)) return this.row(raw);
    const isBullet = /^\s*([-*+•◦▪–]|\d+[.)])\s/.test(raw);
    const isHeading = /^\s*(#+\s|\*\*.*\*\*:?\s*$)/.test(raw);
    let line = raw
      .replace(/^\s*(#+\s|>|[-*+•◦▪–]\s|\d+[.)]\s)+\s*/, "")
      .replace(/\*+|__|`/g, "")
      .replace(/^<v ([^>]+)>(.*?)(<\/v>)?$/, "$1: $2")
      .trim();
    if (!/\p{L}|\d{4}|\d[./]\d/u.test(line) || line.includes("-->")) return;
    const stamp = leadingStamp.exec(line);
    const header = stamp ? undefined : chatHeader.exec(line);
    this.startDay(findDate(stamp?.[1] ?? header?.[2] ?? "", this.today));
    if (header?.[1] && (isName(header[1]) || /^[\w.-]+$/.test(header[1]))) return this.setSpeaker(header[1]);
    if (stamp) line = line.slice(stamp[0].length).replace(/^<([\w.-]+)>/, "$1:");
    else if (!isBullet && this.title(line)) return;

    const bare = line.replace(/\s*\([^)]*\)|[:?]$|\p{Extended_Pictographic}/gu, "").trim();
    const section = bare.length > 1 ? sectionOf(bare) : undefined;
    if (section)
      return this.setSection(
        section,
        isHeading || (!isBullet && (this.sectionIsShared || section === "decisions" || /^action/i.test(bare))),
      );
    const leadsAList = /^\s*([-*+•◦▪]|\d+[.)])\s/.test(next) && (!isBullet || /^\s/.test(next));
    if (isName(bare) && (isHeading || line.endsWith(":") || leadsAList || sectionOf(next.split(":")[0] ?? ""))) {
      // Decisions end where the next person's part begins.
      if (this.section === "decisions") this.sectionIsShared = false;
      return this.setSpeaker(bare);
    }
    this.labelled(line, Boolean(stamp));
  }

  /** `Ann: …`, `Today: …`, `Ann - Yesterday: … Today: …`. */
  private labelled(line: string, isChat: boolean): void {
    const [, label = "", rest = ""] = /^([^:]{1,45}?)(?:\s*\([^)]*\))?(?::\s*(?!\/\/)|\s[-–—]\s)(.*)$/.exec(line) ?? [];
    const isHandle =
      /^[a-z][\w.-]{1,20}$/.test(label) &&
      !sectionOf(label) &&
      (isChat || /^\s*(i\b|will\b|\w+(ed|ing)\b)/i.test(rest));
    if (isName(label) || isHandle) {
      this.setSpeaker(label);
      line = rest;
    }
    const parts = line.split(/(?:^|(?<=[.;,|]\s*))([\p{L} ]{1,14}):\s*(?!\/\/)/u);
    this.add(parts[0] ?? "");
    for (let index = 1; index < parts.length; index += 2) {
      const [word = "", text = ""] = [parts[index], parts[index + 1]];
      const section = sectionOf(word);
      // "Decision: …" speaks for its own line only.
      const isAside = section === "decisions" || section === "participants" || section === "other";
      if (section && !isAside) this.setSection(section, false);
      this.add(section ? text : `${word}: ${text}`, isAside ? section : this.section);
    }
  }

  /** A line such as `Platform standup, 3 March`, which names the team or begins a day. */
  private title(line: string): boolean {
    const date = line.length <= 80 ? findDate(line, this.today) : undefined;
    const rest = line
      .replace(date?.text ?? "", " ")
      .replace(new RegExp(String.raw`\b(mon|tues|wednes|thurs|fri|satur|sun)day\b|^date\b|${clock}`, "gi"), " ");
    const words = rest.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
    const [, team] =
      /^(.{0,30}?)\s*(?:team\s*)?(?:daily\s*)?(?:stand ?up|scrum|sync|daily)(?: (?:notes|meeting|for|on))*$/i.exec(
        words,
      ) ??
      /^team:\s*(.{1,40})$/i.exec(line) ??
      [];
    if (
      team === undefined &&
      (!date ||
        words.split(" ").length > (this.meeting.remarks.length ? 0 : 3) ||
        words.length > (this.meeting.remarks.length ? 3 : 30))
    )
      return false;
    this.startDay(date);
    this.meeting.teamName = team || this.meeting.teamName;
    return true;
  }

  private row(raw: string): void {
    const cells = raw
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/\||\t/)
      .map((cell) => cell.replace(/\*+/g, "").trim());
    if (cells.every((cell) => /^[-: ]*$/.test(cell))) return;
    if (!this.columns || cells.slice(1).every((cell) => sectionOf(cell)))
      return void (this.columns = cells.map(sectionOf));
    this.setSpeaker(cells[0] ?? "");
    cells
      .slice(1)
      .forEach((cell, index) => cell.split(/<br\s*\/?>/).forEach((text) => this.add(text, this.columns?.[index + 1])));
  }

  private startDay(date: FoundDate | undefined): void {
    if (!date || date.day === this.meeting.date?.day) return;
    if (this.meeting.date && this.meeting.remarks.length) {
      this.meetings.push((this.meeting = { teamName: this.meeting.teamName, remarks: [], lines: [] }));
      this.speaker = this.section = undefined;
    }
    this.meeting.date = date;
  }

  private setSpeaker(name: string): void {
    this.speaker = name.replace(/^@/, "");
    if (this.section === "participants" || this.section === "other") this.sectionIsShared = false;
    if (!this.sectionIsShared) this.section = undefined;
    this.meeting.remarks.push({ speaker: this.speaker, text: "" });
  }

  private setSection(section: Section, standsAlone: boolean): void {
    const belongsToAll = section === "decisions" || section === "participants" || section === "other";
    this.sectionIsShared = !this.speaker || (standsAlone && (this.sectionIsShared || belongsToAll));
    if (belongsToAll || this.sectionIsShared) this.speaker = undefined;
    this.section = section;
  }

  private add(text: string, section = this.section): void {
    if (text.trim()) this.meeting.remarks.push({ speaker: this.speaker, section, text: text.trim() });
  }
}

/** Splits notes into days, and each day into remarks. */
export function readMeetings(notes: string, today: string): Meeting[] {
  const reader = new LayoutReader(today);
  const lines = noteLines(notes);
  const filled = lines.filter((line) => line.trim());
  let position = 0;
  for (const line of lines) reader.read(line, line.trim() ? (filled[++position] ?? "") : "");
  return reader.meetings;
}
