import { existsSync } from "node:fs";
import type { ApprovalMode } from "../../protocol/permissions";
import type { CommandAccess, CommandIntent, ProgramAccess } from "../access";
import { firstDenial } from "../deny-patterns";
import { rulesFileName } from "../rules-file";
import type { Verdict } from "../verdict";
import type { Concern } from "./concern";
import {
  fileConcerns,
  firstIgnored,
  forbiddenFileUse,
  harmlessDevices,
  treeConcerns,
  treesRead,
  type CommandContext,
} from "./file-concerns";
import { fileUses, type FileUse } from "./file-use";
import { gitConcerns } from "./git-concerns";
import { Clock } from "./limits";
import { parseCommand, type Script } from "./parse";
import { follow, matchedPaths } from "./word-paths";
import { prefixOf, startsWithAny } from "./prefixes";
import { programConcerns, pushes } from "./program-concerns";
import { commandLine } from "./quoting";
import { onlyReads } from "./read-only";
import { intentOf, undoConcerns, type UndoRoom } from "./undo-coverage";

export interface CommandRules extends CommandContext {
  mode: ApprovalMode;
  /** Whether the user's shell has the grammar that is parsed here. */
  posix: boolean;
  denyPatterns: readonly string[];
  allowedPrefixes(): string[];
  sandboxProblem(): Promise<string | undefined>;
  /** Whether the sandbox guards each write, which is what lets git change a repository in it. */
  guardsWrites(): Promise<boolean>;
  undoRoom(): UndoRoom;
}

interface ParsedCommand {
  access: CommandAccess | ProgramAccess;
  cwd: string;
  subject: string;
  /** It is for a shell with another grammar. */
  foreign: boolean;
  script: Script;
  uses: FileUse[];
  intent: CommandIntent;
  clock: Clock;
}

/** Decides on a command. It runs nothing, and throws on one that passes a limit. */
export async function judgeCommand(access: CommandAccess | ProgramAccess, rules: CommandRules): Promise<Verdict> {
  const { workspace, mode } = rules;
  const cwd = access.cwd ?? workspace.root;
  const subject = access.kind === "command" ? access.command : commandLine(access.argv);
  const foreign = access.kind === "command" && !rules.posix && !access.posix;
  const clock = new Clock();
  const script = await parseCommand(
    access.kind === "program" ? access.argv : foreign ? asPosix(subject) : subject,
    cwd,
    rules.userHome,
    clock,
  );
  const uses = clock.limit(() => fileUses(script));
  const concerns = clock.limit(() => [
    ...programConcerns(script),
    ...uses.flatMap((use) => forbiddenFileUse(use, rules)),
  ]);
  const forbidden = firstOf(concerns, "forbidden");
  if (forbidden) return { kind: "deny", message: `This command is refused in every mode: it ${forbidden}.` };
  const pattern = await firstDenial(rules.denyPatterns, [...new Set([subject, ...spellings(script)])], clock);
  if (pattern)
    return {
      kind: "deny",
      message: `This command is refused: it matches "${pattern}" of commandDenyPatterns in ${rulesFileName}.`,
    };
  const intent = clock.limit(() => intentOf(script, uses, workspace));
  // The other modes ask about it, and this one asks only about a push.
  const ignored = mode === "full" && clock.limit(() => firstIgnored(uses, rules));
  if (ignored)
    return {
      kind: "deny",
      message: `This command is refused: ${ignored} is named in .codebuddyignore.`,
      advice: { model: "Ask the user if you need it." },
    };
  if (mode === "full" && !pushes(script)) return { kind: "allow", by: "mode", intent };
  const command = { access, cwd, subject, foreign, script, uses, intent, clock };
  return { ...(await decide(command, concerns, rules)), intent };
}

function firstOf(concerns: Concern[], level: Concern["level"]): string | undefined {
  return concerns.find((concern) => concern.level === level)?.why;
}

/** Whether a command that is not refused runs, runs in the sandbox, or asks. */
async function decide(command: ParsedCommand, known: Concern[], rules: CommandRules): Promise<Verdict> {
  const { access, cwd, subject, foreign, script, uses, intent, clock } = command;
  const { workspace, mode } = rules;
  const ask = (reason: string | undefined, prefixes: string[] = []): Verdict => {
    const title = cwd === workspace.root ? "Run this command?" : `Run this command in ${workspace.display(cwd)}?`;
    const offered = prefixes.map((value) => ({ kind: "command" as const, value }));
    if (mode === "auto" && access.covers) reason = [reason, access.covers].join(" ").trim();
    return { kind: "ask", question: { title, subject, reason, rules: offered.length ? offered : undefined } };
  };
  const concerns = known.concat(clock.limit(() => uses.flatMap((use) => fileConcerns(use, rules))));
  const first = (level: Concern["level"]): string | undefined => firstOf(concerns, level);
  if (!first("risky")) concerns.push(...undoConcerns(intent, workspace, rules.undoRoom));
  if (first("risky")) return ask(`It ${first("risky")}.`);
  if (foreign) return ask("It is for a shell whose commands CodeBuddy cannot parse.");
  if (script.unparsed) return ask("It could not be parsed, so what it runs is not known.");

  const noSandbox = mode === "auto" ? await rules.sandboxProblem() : undefined;
  if (mode === "auto" && !noSandbox && intent.runsGit)
    concerns.push(...(await gitConcerns(script, workspace, await rules.guardsWrites())));
  const sandboxable = mode === "auto" && !noSandbox && !access.unsandboxed && !first("leaves-sandbox");
  const missing = clock.limit(() => missingPrefixes(script, rules));
  if (sandboxable && missing?.length !== 0) return { kind: "sandbox" };

  const trees = clock.limit(() => treesRead(uses));
  concerns.push(...(await treeConcerns(trees, rules)));
  if (first("needs-sandbox")) return sandboxable ? { kind: "sandbox" } : ask(`It ${first("needs-sandbox")}.`);
  if (missing?.length === 0) return { kind: "allow", by: "rule" };
  if (mode === "auto" && clock.limit(() => isReadOnly(script, uses, rules))) return { kind: "allow", by: "harmless" };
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
