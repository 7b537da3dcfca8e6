// The rule files of Cursor, Copilot and Claude Code, which each hold always, for some files, or when they are wanted.
import path from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import { withLiteralBrackets } from "../../base/glob";
import type { GuidanceFiles, Source } from "./guidance-files";

export interface ScopedRule extends Source {
  /** The absolute folder that its globs start from. */
  base: string;
  /** `always`, for files that match `globs`, when the model finds that `description` fits, or only when mentioned. */
  applies: "always" | "globs" | "description" | "mention";
  globs: string[];
  description: string;
}

/** A list, or one line that is split at the commas outside braces. */
const globList = z
  .union([z.string(), z.array(z.string())])
  .nullish()
  .transform((given) =>
    [given ?? []]
      .flat()
      .flatMap((line) => line.match(/(?:\{[^}]*\}|[^,])+/g) ?? [])
      .map((glob) => glob.trim().replace(/^\.?\//, ""))
      .filter(Boolean),
  );

const header = z.object({
  description: z.coerce.string().nullish(),
  alwaysApply: z.union([z.boolean(), z.stringbool()]).nullish(),
  globs: globList,
  applyTo: globList,
  paths: globList,
});

const cursor = { folder: ".cursor/rules", name: /\.mdc?$/i, holdsByDefault: false };
const kinds = [
  cursor,
  { folder: ".github/instructions", name: /\.instructions\.md$/i, holdsByDefault: false },
  { folder: ".claude/rules", name: /\.md$/i, holdsByDefault: true },
];

/** The rules that a folder keeps. Below a root, only Cursor's are looked for, as it alone has them there. */
export async function readScopedRules(base: string, isRoot: boolean, files: GuidanceFiles): Promise<ScopedRule[]> {
  const rules: ScopedRule[] = [];
  for (const { folder, name, holdsByDefault } of isRoot ? kinds : [cursor]) {
    for (const file of await files.find(path.join(base, folder), name)) {
      const parsed = await files.readWithHeader(file, header);
      if (!parsed?.body) continue;
      const { alwaysApply, description, ...lists } = parsed.fields;
      const globs = Object.values(lists).flat();
      const isAlways =
        alwaysApply || (globs.length ? globs.some((glob) => /^\*\*(\/\*)?$/.test(glob)) : holdsByDefault);
      rules.push({
        ...{ file, name: files.name(file), text: parsed.body, base, globs },
        description: description?.trim() ?? "",
        applies: isAlways ? "always" : globs.length ? "globs" : description?.trim() ? "description" : "mention",
      });
    }
  }
  return rules;
}

/** Whether a rule holds for a file, given from the rule's base with `/`. A glob with no `/` matches at any depth. */
export function holdsFor({ applies, globs }: ScopedRule, relative: string): boolean {
  if (applies !== "globs") return applies === "always";
  const matches = (glob: string): boolean => {
    const whole = `${glob.includes("/") ? "" : "**/"}${glob}${glob.endsWith("/") ? "**" : ""}`;
    return picomatch.isMatch(relative, [whole, withLiteralBrackets(whole)], { dot: true });
  };
  const [excluded, included] = [globs.filter((glob) => glob[0] === "!"), globs.filter((glob) => glob[0] !== "!")];
  return included.some(matches) && !excluded.some((glob) => matches(glob.slice(1)));
}
