import { shorten } from "../base/words";
import type { Clock } from "./commands/limits";
import { timedMatcher } from "./timed-match";

const lengthLimit = 200;

/** Why a pattern is matched as plain text, if it is. */
export function patternProblem(pattern: string): string | undefined {
  const subject = `the deny pattern "${shorten(pattern, 60)}"`;
  if (pattern.length > lengthLimit)
    return `${subject} is over ${lengthLimit} characters, so it is matched as plain text.`;
  try {
    new RegExp(withoutFlag(pattern));
    return undefined;
  } catch {
    return `${subject} is not a valid regular expression, so it is matched as plain text.`;
  }
}

/** The first pattern that matches any of `texts`. One that runs out of time counts as a match. */
export async function firstDenial(
  patterns: readonly string[],
  texts: readonly string[],
  clock: Clock,
): Promise<string | undefined> {
  if (!patterns.length) return undefined;
  const matches = await timedMatcher();
  return patterns.find((pattern) =>
    clock.count(() =>
      patternProblem(pattern)
        ? texts.some((text) => text.toLowerCase().includes(pattern.toLowerCase()))
        : (matches(withoutFlag(pattern), texts) ?? true),
    ),
  );
}

function withoutFlag(pattern: string): string {
  return pattern.replace(/^\(\?i\)/, "");
}
