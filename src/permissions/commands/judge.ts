import { existsSync } from "node:fs";
import type { ApprovalMode } from "../../protocol/permissions";
import type { CommandAccess, ProgramAccess } from "../access";
import { firstDenial } from "../deny-patterns";
import { rulesFileName } from "../rules-file";
import type { Verdict } from "../verdict";
import type { Concern } from "./concern";
import {
  fileConcerns,
  forbiddenFileUse,
  harmlessDevices,
  treeConcerns,
  treesRead,
  type Surroundings,
} from "./file-concerns";
import { fileUses, type FileUse } from "./file-use";
import { Clock } from "./limits";
import { parseCommand, type Script } from "./parse";
import { follow, matchedPaths } from "./places";
import { prefixOf, startsWithAny } from "./prefixes";
import { programConcerns } from "./program-concerns";
import { commandLine } from "./quoting";
import { onlyReads } from "./read-only";

export interface CommandRules extends Surroundings {
  mode: ApprovalMode;
  /** Whether the user's shell has the grammar that is parsed here. */
  posix: boolean;
  denyPatterns: readonly string[];
  allowedPrefixes(): string[];
  sandboxProblem(): Promise<string | undefined>;
}

/** Decides on a command. It runs nothing, and throws on one that passes a limit. */
export async function judgeCommand(access: CommandAccess | ProgramAccess, rules: CommandRules): Promise<Verdict> {
  const { workspace, mode } = rules;
  const cwd = access.cwd ?? workspace.root;
  const subject = access.kind === "command" ? access.command : commandLine(access.argv);
  const foreign = access.kind === "command" && !rules.posix;
  const clock = new Clock();
  const script = await parseCommand(
    access.kind === "program" ? access.argv : foreign ? asPosix(subject) : subject,
    cwd,
    rules.userHome,
    clock,
  );
  const uses = clock.limit(() => fileUses(script));
  let concerns = clock.limit(() => [
    ...programConcerns(script),
    ...uses.flatMap((use) => forbiddenFileUse(use, rules)),
  ]);
  const first = (level: Concern["level"]): string | undefined =>
    concerns.find((concern) => concern.level === level)?.why;

  if (first("forbidden"))
    return { kind: "deny", message: `This command is refused in every mode: it ${first("forbidden")}.` };
  const pattern = await firstDenial(rules.denyPatterns, [...new Set([subject, ...spellings(script)])], clock);
  if (pattern)
    return {
      kind: "deny",
      message: `This command is refused: it matches "${pattern}" of commandDenyPatterns in ${rulesFileName}.`,
    };
  if (mode === "full") return { kind: "allow" };

  const ask = (reason: string | undefined, prefixes: string[] = []): Verdict => {
    const title = cwd === workspace.root ? "Run this command?" : `Run this command in ${workspace.display(cwd)}?`;
    const offered = prefixes.map((value) => ({ kind: "command" as const, value }));
    return { kind: "ask", question: { title, subject, reason, rules: offered.length ? offered : undefined } };
  };
  concerns = concerns.concat(clock.limit(() => uses.flatMap((use) => fileConcerns(use, rules))));
  if (first("risky")) return ask(`It ${first("risky")}.`);
  if (foreign) return ask("It is for a shell whose commands CodeBuddy cannot parse.");
  if (script.unparsed) return ask("It could not be parsed, so what it runs is not known.");

  const noSandbox = mode === "auto" ? await rules.sandboxProblem() : undefined;
  const sandboxable = mode === "auto" && !noSandbox && !access.unsandboxed && !first("leaves-sandbox");
  const missing = clock.limit(() => missingPrefixes(script, rules));
  if (sandboxable && missing?.length !== 0) return { kind: "sandbox" };

  const trees = clock.limit(() => treesRead(uses));
  concerns.push(...(await treeConcerns(trees, rules)));
  if (first("needs-sandbox")) return sandboxable ? { kind: "sandbox" } : ask(`It ${first("needs-sandbox")}.`);
  if (missing?.length === 0 || (mode === "auto" && clock.limit(() => isReadOnly(script, uses, rules))))
    return { kind: "allow" };
  if (mode === "ask") return ask(undefined, missing);
  return ask(noSandbox ?? `It ${first("leaves-sandbox") ?? "would run outside the sandbox"}.`, missing);
}

/** The rules that would have to be added to cover all of it. Undefined when no rules can. */
function missingPrefixes(script: Script, rules: CommandRules): string[] | undefined {
  const staysInside = script.parts.every(({ folder }) => rules.workspace.locate(follow(folder.path)));
  const parts = script.parts.filter(({ transparent, words }) => !transparent && words[0]?.text !== "cd");
  if (script.intricate || writesByRedirect(script) || !staysInside || parts.length === 0) return undefined;
  const allowed = rules.allowedPrefixes();
  const missing = parts.filter((part) => !startsWithAny(part, allowed)).map(prefixOf);
  return missing.every((prefix) => prefix !== undefined) ? [...new Set(missing)] : undefined;
}

function isReadOnly(script: Script, uses: FileUse[], { workspace }: CommandRules): boolean {
  const outside = (file: string): boolean =>
    existsSync(file) && !harmlessDevices.test(file) && !workspace.locate(follow(file));
  return (
    !script.intricate &&
    !writesByRedirect(script) &&
    script.parts.every((part) => (part.transparent || onlyReads(part)) && !outside(part.folder.path)) &&
    !uses.some(({ word, folder }) => matchedPaths(word, folder).some(outside))
  );
}

function writesByRedirect({ redirects }: Script): boolean {
  return redirects.some(({ writes, target }) => writes && (target.dynamic || !harmlessDevices.test(target.text)));
}

/** Each part by itself and without its quotes, so that a pattern anchored with `^` sees into chains and wrappers. */
function spellings({ parts }: Script): string[] {
  return parts.flatMap(({ name, words, args }) =>
    [words, [{ text: name }, ...args]].map((each) => each.map(({ text }) => text).join(" ")),
  );
}

/** Near enough to find what is refused in every mode, in a command for PowerShell or cmd. */
function asPosix(command: string): string {
  return command.replaceAll("\\", "/").replace(/%userprofile%|\$env:(userprofile|home)\b|\$home\b/gi, "$$HOME");
}
