import { clipMiddle, shorten } from "../../base/words";
import { estimateTokens, withEveryCallAnswered, type Message } from "../messages";

/** The share of the room for messages that stays word for word. */
const keptShare = 0.3;
const charactersPerToken = 3;
const summaryLead = "[Summary of the conversation so far]";

/** Each gives a summary, or undefined if none could be had. */
export interface Summarizer {
  /** Asks at the end of the conversation as it is, which the provider has cached. */
  inPlace?(): Promise<string | undefined>;
  /** For a conversation that no longer fits. */
  fromTranscript(transcript: string): Promise<string | undefined>;
}

function asTranscript(messages: Message[], resultLimit: number): string {
  const line = (message: Message): string => {
    if (message.role === "system" || message.role === "note") return "";
    if (message.role === "user") return `User: ${clipMiddle(message.text, 12_000)}`;
    if (message.role === "tool") return resultLimit ? `Result: ${clipMiddle(message.text, resultLimit)}` : "";
    const calls = message.calls.map(
      ({ name, args }) => `Called ${name} ${shorten(JSON.stringify(args), Math.max(200, resultLimit))}`,
    );
    return [...(message.text ? [`Agent: ${message.text}`] : []), ...calls].join("\n");
  };
  return messages.map(line).filter(Boolean).join("\n\n");
}

/** Shortens the longest tool results, and if that is not enough the longest messages, until all fit in `room` tokens. */
export function clipToFit(messages: readonly Message[], room: number): Message[] {
  let fitted = [...messages];
  for (const roles of [["tool"], ["tool", "user"]]) {
    for (
      let limit = room * charactersPerToken;
      estimateTokens(fitted) > room && limit >= 400;
      limit = Math.floor(limit * 0.7)
    ) {
      const clip = (message: Message): Message =>
        (message.role !== "user" && message.role !== "tool") || !roles.includes(message.role)
          ? message
          : {
              ...message,
              text: clipMiddle(message.text, limit),
              images: message === messages.at(-1) ? message.images : undefined,
            };
      fitted = messages.map(clip);
    }
  }
  return fitted;
}

/** A history that takes well under `room` tokens: a summary of the older part, then the newest messages as they were. */
export async function compact(
  history: readonly Message[],
  room: number,
  summarizer: Summarizer,
  keepNewest = true,
): Promise<Message[]> {
  // The system prompt is written anew after a summary, with today's rules and memory.
  const messages = withEveryCallAnswered(history).filter((message) => message.role !== "system");
  // The cut never parts a call from its results, and the newest step always stays.
  let cut = keepNewest
    ? messages.findLastIndex(({ role }) => role === "user" || role === "assistant")
    : messages.length;
  for (let at = cut - 1; keepNewest && at >= 0 && estimateTokens(messages.slice(at)) <= room * keptShare; at--) {
    if (messages[at]?.role === "user" || messages[at]?.role === "assistant") cut = at;
  }
  const [older, newer] = [messages.slice(0, cut), messages.slice(cut)];
  if (!older.some(({ role }) => role === "assistant")) return clipToFit(history, room * 0.7);

  const limit = Math.floor(room * 0.7 * charactersPerToken);
  const transcript = [3000, 600]
    .map((resultLimit) => asTranscript(older, resultLimit))
    .find(({ length }) => length <= limit);
  const outline = asTranscript(older, 0);
  const summary =
    (await summarizer.inPlace?.()) ??
    (await summarizer.fromTranscript(transcript ?? clipMiddle(outline, limit))) ??
    outline;
  const request =
    keepNewest && !newer.some(({ role }) => role === "user")
      ? older.findLast((message) => message.role === "user")
      : undefined;
  const latest = request?.text.startsWith(summaryLead) ? request.text.split(latestLead)[1] : request?.text;
  const text = `${summaryLead}\n${clipMiddle(summary, Math.floor(limit / 3))}${latest ? latestLead + clipMiddle(latest, Math.floor(limit / 6)) : ""}`;
  const opening: Message = { role: "user", text };
  return [opening, ...clipToFit(newer, room * 0.7 - estimateTokens([opening]))];
}

const latestLead = "\n\n[The user's latest request, word for word]\n";
