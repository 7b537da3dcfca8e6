import { withinTime } from "./time-limit";

const backtrackingLimitMs = 250;

/**
 * Whether a case-insensitive regular expression matches any of `texts`, without the risk of hanging. RE2 takes linear
 * time; what it lacks, such as look-ahead, runs on JavaScript's engine and gives undefined when time is up.
 */
export async function matchesInTime(pattern: string, texts: readonly string[]): Promise<boolean | undefined> {
  return (await timedMatcher())(pattern, texts);
}

/** The same with the engine loaded beforehand, for a caller that counts the time of matching alone. */
export async function timedMatcher(): Promise<(pattern: string, texts: readonly string[]) => boolean | undefined> {
  const { RE2JS } = await import("re2js");
  return (pattern, texts) => {
    try {
      const linear = RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
      return texts.some((text) => linear.matcher(text).find());
    } catch {
      const expression = new RegExp(pattern, "im");
      return withinTime(backtrackingLimitMs, () => texts.some((text) => expression.test(text)))?.value;
    }
  };
}
