import { ToolError } from "../../base/errors";
import type { Location, WorkspaceChange } from "../../host/language";
import { isInDependency, type Workspace } from "../../workspace/workspace";
import type { Language } from "./language";
import { locate, wordAt, type Target } from "./target";
import { textIn } from "./text-edits";

export interface Rename {
  oldName: string;
  changes: WorkspaceChange[];
  /** Files that hold the old name and are not changed: a comment, a namesake, or a use that the server cannot see. */
  untouched: string[];
}

/** A server that has not yet seen a file's latest text sends edits for the wrong places. */
async function requireFresh({ oldName, changes }: Rename, language: Language, workspace: Workspace): Promise<void> {
  for (const change of changes) {
    if (change.kind !== "edit") continue;
    const text = await language.read(change.file);
    // Some servers, and the editor, send only the letters that differ.
    const fits = (replaced: string): boolean => replaced.includes(oldName) || oldName.includes(replaced);
    if (text !== undefined && !change.edits.every(({ range }) => fits(textIn(text, range)))) {
      throw new ToolError(
        `The language server has not caught up with ${workspace.display(change.file)}. Nothing was changed: try again.`,
      );
    }
  }
}

/** Renames at the definition, because at an import a server renames only the local alias. */
export async function planRename(
  { file, target, newName }: { file: string; target: Target; newName: string },
  language: Language,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<Rename> {
  const { position, oldName, definitions } = await language.use(file, signal, async (document) => {
    const position = await locate(document, target);
    return {
      position,
      oldName: wordAt(document.text, position),
      definitions: await document.locations("definition", position),
    };
  });
  if (!oldName)
    throw new ToolError("There is no name at that position. Lines and characters count from 1; or pass symbol.");

  const isOwnDefinition = async ({ file, range }: Location): Promise<boolean> => {
    const verdict = workspace.judge(file, "write");
    if (verdict.kind !== "allowed" || isInDependency(verdict.path)) return false;
    return wordAt((await language.read(file)) ?? "", range.start) === oldName;
  };
  const [definition] = definitions;
  const at =
    definition && (await isOwnDefinition(definition))
      ? { file: definition.file, position: definition.range.start }
      : { file, position };

  const mentions = await language.loadMentions(at.file, oldName, signal);
  const changes = await language.use(at.file, signal, (document) => document.rename(at.position, newName));
  const rename = {
    oldName,
    changes,
    untouched: mentions.filter((mention) => !changes.some((change) => change.file === mention)),
  };
  if (!rename.changes.length)
    throw new ToolError(
      `The language server cannot rename ${oldName} here. Point at a name that this project declares.`,
    );
  await requireFresh(rename, language, workspace);
  return rename;
}
