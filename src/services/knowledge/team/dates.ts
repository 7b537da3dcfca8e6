import * as chrono from "chrono-node";
import { isoDay } from "../../../base/day";
import { ToolError } from "../../../base/errors";

const dayMs = 86_400_000;
const parsers = [
  chrono.en.casual,
  chrono.de.casual,
  chrono.fr.casual,
  chrono.es.casual,
  chrono.pt.casual,
  chrono.nl.casual,
  chrono.it.casual,
  chrono.ru.casual,
  chrono.ja.casual,
];

const noonOf = (day: string): Date => new Date(`${day}T12:00:00`);

export function addDays(day: string, days: number): string {
  return isoDay(new Date(noonOf(day).getTime() + days * dayMs));
}

export function mondayOf(day: string): string {
  return addDays(day, -((noonOf(day).getDay() + 6) % 7));
}

function validDay(year: number, month: number, day: number): string | undefined {
  const date = new Date(year < 100 ? 2000 + year : year, month - 1, day, 12);
  return date.getMonth() === month - 1 && date.getDate() === day ? isoDay(date) : undefined;
}

export interface FoundDate {
  day: string;
  /** The words that spelled it. */
  text: string;
  /** The other reading of a date such as 03/04/2026. */
  orElse?: string;
}

function numericDate(text: string, today: string): FoundDate | undefined {
  const [yearFirst, year, month, day] =
    /\b(20\d\d)(?:[-/.年]|(?=\d{4}\b))(\d\d?)[-/.月]?(\d\d?)(?!\d)日?/.exec(text) ?? [];
  const iso = yearFirst && validDay(Number(year), Number(month), Number(day));
  if (iso) return { day: iso, text: yearFirst };
  const [whole, first, separator, second, last] = /(?<![\w.#-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b/.exec(text) ?? [];
  if (!whole) return undefined;
  const [dayFirst, monthFirst] = [
    validDay(Number(last), Number(second), Number(first)),
    validDay(Number(last), Number(first), Number(second)),
  ];
  const readings = [...new Set(separator === "." && dayFirst ? [dayFirst] : [dayFirst, monthFirst])].filter(
    (reading) => reading !== undefined,
  );
  // Notes are of a meeting that has been held, most often a recent one.
  const past = readings
    .filter((reading) => reading <= today)
    .sort()
    .reverse();
  const [chosen, orElse] = past.length ? past : readings.sort();
  return chosen ? { day: chosen, text: whole, orElse } : undefined;
}

/** A calendar date in a line, however it is spelled. One without a year is the latest such day that is not in the future. */
export function findDate(text: string, today: string): FoundDate | undefined {
  const numeric = numericDate(text, today);
  if (numeric || !/\d/.test(text)) return numeric;
  const results = parsers.flatMap((parser) => parser.parse(text, noonOf(today)));
  const dated = results.filter(
    ({ start, text: words }) => start.isCertain("day") && start.isCertain("month") && /\d/.test(words),
  );
  const [best] = dated.sort((a, b) => b.text.length - a.text.length);
  if (!best) return undefined;
  const inYear = (year: number): string | undefined =>
    validDay(year, best.start.get("month") ?? 1, best.start.get("day") ?? 1);
  const thisYear = Number(today.slice(0, 4));
  const day = best.start.isCertain("year")
    ? isoDay(best.start.date())
    : [thisYear, thisYear - 1].map(inYear).find((candidate) => candidate && candidate <= today);
  return day ? { day, text: best.text } : undefined;
}

/** A date that a person gives by itself: spelled out, or such as "yesterday" and "Monday". */
export function readDay(text: string, today: string): string | undefined {
  const loose = chrono.en.casual.parse(text, noonOf(today))[0];
  const day = findDate(text, today)?.day ?? (loose && isoDay(loose.start.date()));
  return day && day > today && loose?.start.isCertain("weekday") && !loose.start.isCertain("day")
    ? addDays(day, -7)
    : day;
}

/** The day in "by Friday" or "due 3 March", counted from the standup's own day. */
export function findDeadline(text: string, day: string): string | undefined {
  const [, words] = /\b(?:by|before|until|due(?: on)?|eta:?)\s+(.{2,30})|\b(?=tomorrow\b)/i.exec(text) ?? [];
  if (words && /^(eod|cob|end of (the )?day)\b(?! \w+day)/i.test(words)) return day;
  if (words && /^(eow|end of (the )?week)/i.test(words)) return addDays(mondayOf(day), 4);
  const found = chrono.en.casual.parse(words ?? /\btomorrow\b/i.exec(text)?.[0] ?? "", noonOf(day), {
    forwardDate: true,
  })[0];
  return found && isoDay(found.start.date());
}

/** "last 3 days", "this week", "since Monday", "1 March to 5 March", or one day. Both ends count. */
export function readRange(given: string, today: string): { from: string; to: string } {
  const text = given.trim().toLowerCase();
  const [, amount, unit = ""] = /^(?:the )?(?:last|past) (\d+) (day|week|month)s?$/.exec(text) ?? [];
  if (amount)
    return { from: addDays(today, -Number(amount) * (unit === "day" ? 1 : unit === "week" ? 7 : 30)), to: today };
  const firstOfMonth = (day: string): string => `${day.slice(0, 8)}01`;
  const start = /week$/.test(text) ? mondayOf : firstOfMonth;
  if (/^this (week|month)$/.test(text)) return { from: start(today), to: today };
  if (/^(last|past|previous) (week|month)$/.test(text))
    return { from: start(addDays(start(today), -1)), to: addDays(start(today), -1) };
  const [from, to] = text
    .replace(/^(since|from|between) /, "")
    .split(/ (?:to|until|through|and|-|–) |\.\./)
    .map((part) => readDay(part, today));
  if (from) return { from, to: to ?? (text.startsWith("since ") ? today : from) };
  throw new ToolError(
    `"${given}" is not a range of dates. Try "last 3 days", "this week" or "2026-03-01 to 2026-03-15".`,
  );
}
