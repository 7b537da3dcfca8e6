import { shorten } from "../../../base/words";
import { fillerWords } from "../chunks/words";
import type { Query } from "../query/query";
import { weightOf, type SignalName } from "../ranking/relevance";
import type { Candidate } from "./candidates";

const maxReasons = 2;
const maxWords = 3;

/** Why a chunk is among the results, in a few words. `words` are those of the query that it has, the best first. */
export function reasonFor({ signals, details }: Candidate, query: Query, words: string[]): string {
  const has = (name: SignalName, least: number): boolean => weightOf(name, query) > 0 && (signals[name] ?? 0) >= least;
  // `get_user` says all that `get` and `user` do.
  const distinct = [...new Set(words)]
    .filter((word) => !fillerWords.has(word) && /\p{L}|\d{3}/u.test(word))
    .filter((word) => !words.some((other) => other !== word && other.toLowerCase().includes(word)));
  const user = has("reached", 0.3) ? details.reached : has("callee", 0.3) ? details.callee : undefined;
  const reasons = [
    has("frame", 1) ? "innermost frame of the trace" : has("frame", 0.01) && "in the trace",
    has("line", 0.5) && "holds the cited line",
    has("message", 0.5) && `has the message "${shorten(details.message ?? "", 50)}"`,
    !has("frame", 0.01) && has("name", 0.3) && "named in the query",
    !has("frame", 0.01) && user && `used by ${user}`,
    distinct.length > 0 &&
      `matches ${distinct
        .slice(0, maxWords)
        .map((word) => shorten(word, 40))
        .join(", ")}`,
    has("caller", 0.3) && `uses ${details.caller}`,
    has("meaning", distinct.length ? 1 : -Infinity) && "meaning" in signals && "similar in meaning",
  ].filter(Boolean);
  return (
    reasons.slice(0, maxReasons).join("; ") ||
    ((details.reached ?? details.callee ?? details.caller)
      ? "near the best matches in the call graph"
      : "named in the query")
  );
}
