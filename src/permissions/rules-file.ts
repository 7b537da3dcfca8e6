import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { isMissing, messageOf } from "../base/errors";
import { describeIssues, lineOfValue, parseJsonc } from "../base/jsonc";
import { didYouMean, similarNames } from "../base/similar";
import { decodeText } from "../base/text";
import { profiles } from "../protocol/permissions";
import { patternProblem } from "./deny-patterns";

export const rulesFileName = ".codebuddy/permissions.json";
const sizeLimit = 64 * 1024;

const names = z.array(z.string().trim()).default([]);
const rulesSchema = z.object({
  profile: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(profiles, { error: ({ input }) => `"${String(input)}" is none of ${profiles.join(", ")}` }))
    .optional(),
  commandDenyPatterns: z.array(z.string()).default([]),
  toolAllowlist: names,
  toolBlocklist: names,
});
export type Rules = z.infer<typeof rulesSchema>;

export interface RulesFile {
  rules: Rules;
  /** The text that a confirmation is for. */
  text: string;
  warnings: string[];
}

const noRules = (): Rules => rulesSchema.parse({});

/** Never throws: a file that cannot be used gives the profile `restricted`, and says why. */
export function readRulesFile(file: string): RulesFile {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return unusable("is not a file");
    if (stats.size > sizeLimit) return unusable("is larger than 64 KiB");
    return parseRules(decodeText(readFileSync(file)).text);
  } catch (error) {
    if (isMissing(error)) return { rules: noRules(), text: "", warnings: [] };
    return unusable(`cannot be read (${messageOf(error)})`);
  }
}

function parseRules(text: string): RulesFile {
  const json = parseJsonc(text);
  if (json.kind === "invalid") return unusable(`does not parse at line ${json.line} (${json.problem})`);
  const { value } = json;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return unusable("is not a JSON object");
  const parsed = rulesSchema.safeParse(value);
  if (!parsed.success) {
    const key = String(parsed.error.issues[0]?.path[0]);
    const line = lineOfValue(text, [key]);
    return unusable(`has a wrong value at line ${line} (${describeIssues(parsed.error)})`);
  }
  const known = Object.keys(rulesSchema.shape);
  const warnings = Object.keys(value)
    .filter((key) => key !== "$schema" && !known.includes(key))
    .map((key) => `${rulesFileName}: the key "${key}" is unknown and ignored.${didYouMean(similarNames(key, known))}`);
  const commandDenyPatterns = parsed.data.commandDenyPatterns.filter((pattern) => pattern.trim());
  for (const pattern of commandDenyPatterns) {
    const problem = patternProblem(pattern);
    if (problem) warnings.push(`${rulesFileName}: ${problem}`);
  }
  return { rules: { ...parsed.data, commandDenyPatterns }, text, warnings };
}

function unusable(why: string): RulesFile {
  return {
    rules: { ...noRules(), profile: "restricted" },
    text: "",
    warnings: [`${rulesFileName} ${why}, so the profile is restricted until you fix it.`],
  };
}
