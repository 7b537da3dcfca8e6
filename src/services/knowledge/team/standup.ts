import { z } from "zod";

const text = z.string().trim();
const optionalText = text
  .nullish()
  .transform((value) => value || undefined)
  .optional();
const list = <Element extends z.ZodType>(element: Element): z.ZodDefault<z.ZodArray<Element>> =>
  z.array(element).default([]);

/** What was said at one standup. */
export const standupContent = z.object({
  teamName: text.catch(""),
  participants: list(text),
  commitments: list(
    z.object({
      person: text,
      action: text,
      deadline: optionalText,
      ticketIds: list(text),
      status: z.enum(["pending", "done"]).catch("pending"),
    }),
  ),
  /** `owner` is who can lift the blocker: the person waited for, or else the one who is blocked. */
  blockers: list(z.object({ blocked: text, blockedBy: text.catch(""), owner: text.catch(""), reason: text.catch("") })),
  decisions: list(z.object({ summary: text, participants: list(text) })),
  ticketMentions: list(z.object({ id: z.coerce.string(), context: text.catch(""), assignee: optionalText })),
  relationships: list(
    z.object({
      from: text,
      to: text,
      kind: z.enum(["reviews_for", "reports_to", "mentors", "depends_on"]),
      context: text.catch(""),
    }),
  ),
});
export type StandupContent = z.infer<typeof standupContent>;

export const standup = standupContent.extend({
  date: z
    .string()
    .regex(/^\d{4}-\d\d-\d\d/, "must be an ISO date")
    .transform((date) => date.slice(0, 10)),
  /** The notes as they were given, so that nothing the reading missed is lost. */
  notes: z.string().optional(),
});
export type Standup = z.infer<typeof standup>;
export type Commitment = Standup["commitments"][number];

export function ticketsIn(words: string): string[] {
  const found = words.match(/\b[A-Z][A-Z\d]{1,9}[-#]\d+\b|(?<![\w&])[#!]\d+\b/g) ?? [];
  return [...new Set(found.filter((id) => !/^(UTF|SHA|ISO|RFC|GPT|COVID|TLS|AES)-/.test(id)))];
}

export function sameTicket(a: string, b: string): boolean {
  const plain = (id: string): string => id.trim().replace(/^#/, "").toUpperCase();
  return plain(a) === plain(b);
}
