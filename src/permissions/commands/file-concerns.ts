import { existsSync } from "node:fs";
import path from "node:path";
import { survey } from "../../services/files/survey";
import { relativeInside } from "../../workspace/paths";
import { isProtected, type Workspace } from "../../workspace/workspace";
import { keyFolders } from "../key-folders";
import { temporaryFolders } from "../sandbox/plan";
import { runsByItself } from "../self-running";
import type { Concern } from "./concern";
import type { FileUse } from "./file-use";
import { entryOf, follow, isUncertain, matchedPaths, posixForm, spelledPaths } from "./word-paths";
import { unknown } from "./words";

export interface CommandContext {
  workspace: Workspace;
  userHome: string;
  dataHome: string;
}

const systemFolders =
  /^(\/private)?\/(bin|boot|dev|etc|home|lib\w*|mnt|opt|proc|root|run|sbin|srv|sys|usr(\/(s?bin|lib\w*|local|share|include))?|var(\/(lib|log))?|applications|library|system|users|volumes|windows(\/system32)?|program files( \(x86\))?|programdata|private)?$/i;
export const harmlessDevices = /^\/dev\/(null|zero|stdin|stdout|stderr|tty|u?random|fd\/\d+)$/;

const forbidden = (why: string): Concern[] => [{ level: "forbidden", why }];
const risky = (why: string): Concern[] => [{ level: "risky", why }];
const needsSandbox = (why: string): Concern[] => [{ level: "needs-sandbox", why }];
const holds = (folder: string, file: string): boolean => relativeInside(folder, file) !== undefined;

/** What is refused in every mode. It is cheap, and all that mode `full` needs. */
export function forbiddenFileUse(
  { kind, word, folder }: FileUse,
  { workspace, userHome, dataHome }: CommandContext,
): Concern[] {
  if (kind === "read" || kind === "read-tree" || kind === "delete-some") return [];
  if (kind === "delete-tree" || kind === "move") {
    if (/^[a-z]:\/?(\*|windows|users|program files)?\/?$/i.test(word.text))
      return forbidden("deletes a drive or a system folder");
    if (kind === "delete-tree" && [`${unknown}/`, `${unknown}/*`].includes(word.text)) {
      return forbidden('deletes the whole disk if its variable is empty. Write the path out, or use "${NAME:?}"');
    }
    for (const spelled of [...spelledPaths(word, folder), ...matchedPaths(word, folder)]) {
      const whole = entryOf(word.pattern && kind === "delete-tree" ? folderEmptiedBy(spelled) : spelled);
      if (systemFolders.test(posixForm(whole))) return forbidden(`deletes ${whole}, which the system needs`);
      if (holds(whole, follow(userHome))) return forbidden("deletes the home folder");
      if (workspace.roots.some((root) => holds(whole, root.path))) return forbidden("deletes the whole workspace");
    }
  }
  return matchedPaths(word, folder).flatMap((file) => {
    if (harmlessDevices.test(posixForm(file))) return [];
    const target = kind === "write" ? follow(path.resolve(file)) : entryOf(file);
    if (kind === "write" && /^\/dev\/(?!null$|shm\/|pts\/|tcp\/|udp\/)/.test(posixForm(target)))
      return forbidden(`writes onto the device ${target}`);
    const relative = workspace.locate(target)?.relative ?? "";
    // A stale lock is git's to lose, and a clone inside the workspace may be thrown away after a question.
    const exempt = kind !== "write" && /^\.git\/.*\.lock$|\/\.git$/.test(relative);
    const guarded = (isProtected(relative) && !exempt) || (kind !== "write" && /^\.codebuddy$/i.test(relative));
    const consent = holds(follow(path.join(dataHome, "projects")), target) && path.basename(target) === "consent.json";
    return guarded || consent ? forbidden(`changes ${workspace.display(target)}, which no agent may change`) : [];
  });
}

/** The first file that `.codebuddyignore` names among those that a command uses. */
export function firstIgnored(uses: FileUse[], { workspace }: CommandContext): string | undefined {
  if (!workspace.roots.some((root) => existsSync(path.join(root.path, ".codebuddyignore")))) return undefined;
  const files = uses.flatMap(({ word, folder }) => (word.text.includes(unknown) ? [] : matchedPaths(word, folder)));
  const committed = uses.flatMap(({ word, folder, inHistory }) => (inHistory ? matchedPaths(word, folder) : []));
  const ignored = [...files.filter(existsSync), ...committed].find(
    (file) => workspace.judge(file, "read").kind === "ignored",
  );
  return ignored && workspace.display(ignored);
}

/** To delete all that is in a folder is to delete the folder. Any other path is given back as it is. */
function folderEmptiedBy(spelled: string): string {
  const names = spelled.split(/(?<=[\\/])/);
  return names.slice(0, names.findLastIndex((name) => !/^\*+(\.\*+)*[\\/]?$/.test(name)) + 1).join("");
}

/** What decides between running, sandboxing and asking. */
export function fileConcerns(use: FileUse, context: CommandContext): Concern[] {
  const { kind, word, folder } = use;
  const files = word.text.includes(unknown)
    ? []
    : matchedPaths(word, folder).filter((file) => !harmlessDevices.test(posixForm(file)));
  const uncertain = isUncertain(word, folder);
  if (files.some((file) => /^\/dev\/(tcp|udp)\//.test(posixForm(file)))) return risky("opens a network connection");
  switch (kind) {
    case "read":
    case "read-tree": {
      const isCommittedSecret = (file: string): boolean =>
        !!use.inHistory && /secret|ignored/.test(context.workspace.judge(file, "read").kind);
      const secret = files.find((file) => isExcluded(file, context) || isCommittedSecret(file));
      if (secret)
        return risky(`reads ${context.workspace.display(secret)}, which is secret or named in .codebuddyignore`);
      return uncertain ? needsSandbox("reads files that are known only when it runs") : [];
    }
    case "write":
      return [
        ...files.flatMap((file) => writeConcerns(file, use, context)),
        ...(uncertain ? needsSandbox("writes to a place that is known only when it runs") : []),
      ];
    case "move":
      return files.flatMap((file) => writeConcerns(file, use, context));
    default:
      if (uncertain) return risky("deletes files that are known only when it runs");
      return files.flatMap((file) => deleteConcerns(entryOf(file), context));
  }
}

/** The folders that are searched or copied whole. */
export function treesRead(uses: FileUse[]): Set<string> {
  const named = uses.flatMap(({ kind, word, folder }) => (kind === "read-tree" ? matchedPaths(word, folder) : []));
  return new Set(named.filter(existsSync).map(follow));
}

/** Whether reading these folders would meet an excluded file. It walks them, so it is asked last. */
export async function treeConcerns(trees: Set<string>, { workspace }: CommandContext): Promise<Concern[]> {
  for (const tree of trees) {
    const location = workspace.locate(tree);
    if (!location) return needsSandbox("reads a whole folder outside the workspace");
    const [excluded] = (await survey(location)).excluded;
    if (excluded)
      return needsSandbox(`reads a folder that holds ${workspace.display(excluded)}, which is secret or ignored`);
  }
  return [];
}

function isExcluded(file: string, { workspace, userHome }: CommandContext): boolean {
  if (/^\/proc\/.+\/environ$/.test(file) || keyFolders(userHome).some((folder) => holds(folder, file))) return true;
  // Any word may look like such a name, as `event.key` does.
  if (!existsSync(file)) return false;
  const real = follow(file);
  const { kind } = workspace.judge(file, "read");
  if (kind !== "outside") return kind !== "allowed";
  return (
    keyFolders(follow(userHome)).some((folder) => holds(folder, real)) ||
    workspace.roots[0]?.exclusions.reason(path.basename(real)) === "secret"
  );
}

function writeConcerns(file: string, { word }: FileUse, context: CommandContext): Concern[] {
  const target = follow(path.resolve(file));
  const location = context.workspace.locate(target);
  if (!location) {
    const temporary = path.isAbsolute(word.text) && temporaryFolders().some((folder) => holds(folder, target));
    const personal = [context.dataHome, context.userHome].some((folder) => holds(follow(folder), target));
    return temporary && !personal ? [] : risky(`writes to ${target}, outside the workspace`);
  }
  if (runsByItself(location.relative)) return risky(`changes ${location.display}, which takes effect by itself`);
  return isExcluded(target, context) ? risky(`changes ${location.display}, which undo does not cover`) : [];
}

function deleteConcerns(file: string, { workspace }: CommandContext): Concern[] {
  const location = workspace.locate(file);
  if (!location) return risky(`deletes ${file}, outside the workspace`);
  return runsByItself(location.relative) ? risky(`deletes ${location.display}, which holds rules or settings`) : [];
}
