import { ToolError } from "../../base/errors";
import type { FileEdit } from "../changes/contract";
import type { WorkspaceChange } from "../../host/language";
import { isInDependency, type Workspace } from "../../workspace/workspace";
import type { Language } from "./language";
import { applyTextEdits } from "./text-edits";

interface Draft {
  /** Where the file was, and what it held. Absent for a new file. */
  origin?: { path: string; text: string };
  text: string | undefined;
}

/** Plays a server's steps through in memory, and gives their net effect as edits for the edit engine. */
export async function toFileEdits(
  changes: WorkspaceChange[],
  language: Language,
  workspace: Workspace,
): Promise<FileEdit[]> {
  const drafts = new Map<string, Draft>();
  const draftOf = async (file: string): Promise<Draft> => {
    const place = workspace.resolve(workspace.display(file), "write");
    const { display, absolute } = place;
    if (isInDependency(place)) {
      throw new ToolError(`This would change ${display}, which belongs to a dependency. Nothing was changed.`);
    }
    if (!drafts.has(file)) {
      const text = await language.read(absolute);
      drafts.set(file, { text, origin: text === undefined ? undefined : { path: display, text } });
    }
    return drafts.get(file)!;
  };
  for (const change of changes) {
    const draft = await draftOf(change.file);
    if (change.kind === "edit") draft.text = applyTextEdits(draft.text ?? "", change.edits);
    else if (change.kind === "move") drafts.set(change.to, draft).delete(change.file);
    else draft.text = change.kind === "create" ? (draft.text ?? "") : undefined;
  }
  return [...drafts].flatMap(([file, { origin, text }]): FileEdit[] => {
    const path = workspace.display(file);
    if (text === undefined) return origin ? [{ kind: "delete", path: origin.path }] : [];
    const move: FileEdit[] = origin && origin.path !== path ? [{ kind: "move", path: origin.path, to: path }] : [];
    return text === origin?.text ? move : [...move, { kind: "write", path, text, base: origin?.text }];
  });
}
