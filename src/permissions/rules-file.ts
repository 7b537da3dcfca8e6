import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { isMissing, messageOf } from "../base/errors";
import { describeIssues, lineOfValue, parseJsonc } from "../base/jsonc";
import { didYouMean, similarNames } from "../base/similar";
import { decodeText } from "../base/text";
import type { WorkspaceFolder } from "../host/host";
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
const known = Object.keys(rulesSchema.shape);
export type Rules = z.infer<typeof rulesSchema>;

export interface RulesFile {
  rules: Rules;
  /** The text that a confirmation is for. */
  text: string;
  warnings: string[];
}

const noRules = (): Rules => rulesSchema.parse({});

export function rulesFileIn(folder: WorkspaceFolder): string {
  return path.join(folder.path, rulesFileName);
}

/** The files of all folders as one: every list counts, and the tightest profile. */
export function readRulesFiles(folders: readonly WorkspaceFolder[]): RulesFile {
  const files = folders.map((folder) => ({ ...readRulesFile(rulesFileIn(folder)), name: folder.name }));
  const all = (key: Exclude<keyof Rules, "profile">): string[] => files.flatMap(({ rules }) => rules[key]);
  const lead = (name: string): string => (files.length > 1 ? `${name}/` : "");
  return {
    rules: {
      profile: profiles.find((profile) => files.some(({ rules }) => rules.profile === profile)),
      commandDenyPatterns: all("commandDenyPatterns"),
      toolAllowlist: all("toolAllowlist"),
      toolBlocklist: all("toolBlocklist"),
    },
    text: files.flatMap(({ text, name }, index) => (!text ? [] : index ? `// In ${name}:\n${text}` : text)).join("\n"),
    warnings: files.flatMap(({ warnings, name }) => warnings.map((warning) => lead(name) + warning)),
  };
}

/** Never throws: a file that cannot be used gives the profile `restricted`, and says why. */
function readRulesFile(file: string): RulesFile {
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
  if (typeof json.value !== "object" || json.value === null || Array.isArray(json.value))
    return unusable("is not a JSON object");
  const value = withKnownKeys(json.value);
  const parsed = rulesSchema.safeParse(value);
  if (!parsed.success) {
    const key = String(parsed.error.issues[0]?.path[0]);
    const line = lineOfValue(text, [key]);
    return unusable(`has a wrong value at line ${line} (${describeIssues(parsed.error)})`);
  }
  const warnings = Object.keys(value)
    .filter((key) => key !== "$schema" && !known.includes(key))
    .map(
      (key) =>
        `${rulesFileName}: the key "${key}" is unknown and ignored.${didYouMean(similarNames(key, known)) || ` The keys are ${known.join(", ")}.`} To keep files from the agent, name them in .codebuddyignore.`,
    );
  const commandDenyPatterns = parsed.data.commandDenyPatterns.filter((pattern) => pattern.trim());
  for (const pattern of commandDenyPatterns) {
    const problem = patternProblem(pattern);
    if (problem) warnings.push(`${rulesFileName}: ${problem}`);
  }
  return { rules: { ...parsed.data, commandDenyPatterns }, text, warnings };
}

/** A key counts in any letter case, and with `_` or `-` between its words. Lists under several spellings are joined. */
function withKnownKeys(given: object): Record<string, unknown> {
  const plain = (key: string): string => key.replace(/[\s_-]/g, "").toLowerCase();
  const values = new Map<string, unknown>();
  for (const [spelled, value] of Object.entries(given) as [string, unknown][]) {
    const key = known.find((name) => plain(name) === plain(spelled)) ?? spelled;
    const earlier = values.get(key);
    values.set(key, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(values);
}

function unusable(why: string): RulesFile {
  return {
    rules: { ...noRules(), profile: "restricted" },
    text: "",
    warnings: [`${rulesFileName} ${why}, so the profile is restricted until you fix it.`],
  };
}
