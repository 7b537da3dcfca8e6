import { lstatSync } from "node:fs";
import path from "node:path";
import { ToolError, userMust } from "../../base/errors";
import { hiddenSecret } from "../../base/secrets";
import type { Workspace, WorkspacePath } from "../../workspace/workspace";
import {
  carryOver,
  NEW_FILE_MODE,
  permissionsOf,
  sameBytes,
  sameContent,
  textOf,
  tooLarge,
  withText,
  type Content,
} from "./content";
import type { FileEdit } from "./contract";
import { missingFolders } from "./journal";
import { MAX_FILE_BYTES } from "./store/file-ids";
import type { Change } from "./store/undo-store";
import { keepNotebookValid } from "./structure/notebook-check";
import { refuseElision } from "./text/elision";
import { adoptIndentation } from "./text/indentation";
import { keepFinalNewline, keepLineEndings } from "./text/lines";
import { merge } from "./text/merge";

export interface Draft extends Change<Content> {
  name: string;
  notes: string[];
}

export interface PlanSources {
  workspace: Workspace;
  current(file: string): Promise<Content | undefined>;
  /** The file's text as the caller last saw it. */
  seen(file: string): string | undefined;
  /** Whether a file may be overwritten only once it has been seen. */
  mustHaveRead?: boolean;
}

export const MERGED_NOTE = "merged with changes made to the file meanwhile";

export function staleError(name: string, when: string, lines: number[] = []): ToolError {
  const where = lines.length ? ` at line ${lines.slice(0, 5).join(", ")}, which this edit changes too` : "";
  return new ToolError(`${name} changed ${when}${where}. Nothing was written.`, {
    advice: { model: "Read it again, then redo the edit." },
  });
}

/** Works out what each file would hold after the edits, and throws if any of them cannot be made. Writes nothing. */
export async function planEdits(edits: FileEdit[], sources: PlanSources): Promise<Draft[]> {
  const plan = new Plan(sources);
  for (const edit of edits) await plan.add(edit);
  return plan.finish();
}

type EditOf<Kind> = Extract<FileEdit, { kind: Kind }>;

class Plan {
  private readonly drafts = new Map<string, Draft>();

  constructor(private readonly sources: PlanSources) {}

  async add(edit: FileEdit): Promise<void> {
    const draft = await this.draft(this.sources.workspace.resolve(edit.path, "write"));
    switch (edit.kind) {
      case "write":
        return this.write(draft, edit);
      case "create":
        if (draft.after?.bytes.length)
          throw new ToolError(`${draft.name} already exists.`, {
            advice: { model: "Read it, then change it instead." },
          });
        return this.write(draft, { ...edit, kind: "write" });
      case "bytes":
        return this.writeBytes(draft, edit);
      case "update":
        return this.update(draft, edit);
      case "delete":
        return this.delete(draft, edit);
      case "move":
        return this.move(draft, edit);
    }
  }

  finish(): Draft[] {
    const changed = [...this.drafts.values()].filter(({ before, after }) => !sameContent(before, after));
    for (const draft of changed) {
      const { file, name, before, after } = draft;
      if (after && after.bytes.length > MAX_FILE_BYTES) throw tooLarge(`The new ${name}`, after.bytes.length);
      if (before && after && permissionsOf(before.mode) && !(before.mode & 0o222)) {
        throw new ToolError(`${name} is read-only.`, { advice: userMust("make it writable.") });
      }
      if (/\.ipynb$/i.test(file) && before && after) keepNotebookValid(textOf(before), textOf(after), name);
      if (hiddenSecretsIn(after) > hiddenSecretsIn(before ?? this.drafts.get(draft.movedFrom ?? "")?.before)) {
        throw new ToolError(
          `This edit would write ${hiddenSecret} into ${name}, in place of a value that the model was not shown. Nothing was written.`,
          { advice: { model: "Replace only the text around it." } },
        );
      }
      if (!before) this.checkFolders(file, name);
      // A move is shown as one only while its source stays empty and its target was.
      const source = draft.movedFrom ? this.drafts.get(draft.movedFrom) : undefined;
      if (!source?.before || source.after || before || !after) draft.movedFrom = undefined;
    }
    return changed;
  }

  private async draft({ absolute, display }: WorkspacePath): Promise<Draft> {
    let draft = this.drafts.get(absolute);
    if (!draft) {
      const before = await this.sources.current(absolute);
      this.drafts.set(absolute, (draft = { file: absolute, name: display, before, after: before, notes: [] }));
    }
    return draft;
  }

  /** What the caller saw counts only until an earlier edit of the same set has changed the file. */
  private seen(draft: Draft): string | undefined {
    return draft.after === draft.before ? this.sources.seen(draft.file) : undefined;
  }

  private write(draft: Draft, edit: EditOf<"write">): void {
    if (edit.text.length > MAX_FILE_BYTES) throw tooLarge(`The new ${draft.name}`, edit.text.length);
    if (!draft.after && edit.base) throw staleError(draft.name, "since it was read: it was deleted");
    const current = editableText(draft);
    const known = edit.base ?? (draft.after && this.seen(draft));
    if (known === undefined && this.sources.mustHaveRead && draft.after === draft.before && current.trim()) {
      throw new ToolError(`${draft.name} exists, and has not been read. Nothing was written.`, {
        advice: { model: "Read it first, or replace only a part of it." },
      });
    }
    const base = known ?? current;
    let text = draft.after?.bytes.length ? edit.text.replace(/^\ufeff/, "") : edit.text;
    if (edit.style) refuseElision(base, text, draft.name);
    if (edit.style === "match") {
      const adopted = adoptIndentation(base, text);
      draft.notes.push(...(adopted.notes ?? []));
      text = keepFinalNewline(base, adopted.text);
    }
    if (edit.style !== "verbatim") text = keepLineEndings(base, text);
    const merged = merge(base, text, current);
    if (merged.conflicts.length) throw staleError(draft.name, "since it was read", merged.conflicts);
    if (merged.text !== text) draft.notes.push(MERGED_NOTE);
    draft.after = withText(draft.after, merged.text, draft.name);
  }

  private writeBytes(draft: Draft, edit: EditOf<"bytes">): void {
    const mode = draft.after?.mode ?? NEW_FILE_MODE;
    const encoding = draft.after?.encoding;
    const wanted = { bytes: Buffer.from(edit.bytes), mode, encoding };
    const isNew = !draft.after && !edit.base?.length;
    const base = edit.base && !isNew ? { bytes: Buffer.from(edit.base), mode, encoding } : draft.after;
    const { content, conflicts } = carryOver(base, wanted, draft.after);
    if (conflicts || !content) throw staleError(draft.name, "since it was read", conflicts);
    if (!sameBytes(content, wanted)) draft.notes.push(MERGED_NOTE);
    draft.after = { bytes: content.bytes, mode: withExecutable(mode, edit.executable), encoding };
  }

  private async update(draft: Draft, edit: EditOf<"update">): Promise<void> {
    if (!draft.after) throw missing(draft.name);
    const current = editableText(draft);
    try {
      const { text, notes = [] } = await edit.update(current);
      draft.notes.push(...notes);
      draft.after = withText(draft.after, text, draft.name);
    } catch (cause) {
      if (!(cause instanceof ToolError) || (this.seen(draft) ?? current) === current) throw cause;
      throw new ToolError(`${draft.name} changed since it was read. ${cause.message}`, { cause });
    }
  }

  private delete(draft: Draft, edit: EditOf<"delete">): void {
    if (!draft.after && edit.base !== undefined) return;
    const content = this.removable(draft, edit.path);
    const base = edit.base ?? this.seen(draft);
    const same = typeof base === "string" ? base === textOf(content) : !base || content.bytes.equals(base);
    if (!same) throw staleError(draft.name, "since it was read");
    draft.after = undefined;
  }

  private async move(source: Draft, edit: EditOf<"move">): Promise<void> {
    const content = this.removable(source, edit.path);
    const target = await this.draft(this.sources.workspace.resolve(edit.to, "write"));
    if (target === source) {
      throw new ToolError(
        `${edit.path} and ${edit.to} are the same file. To change only the letter case, move it by way of another name, in two calls.`,
      );
    }
    if (target.after) throw new ToolError(`${target.name} already exists. Delete it first, or choose another name.`);
    target.after = content;
    target.movedFrom = source.movedFrom ?? source.file;
    source.after = undefined;
  }

  private removable(draft: Draft, given: string): Content {
    if (!draft.after) throw missing(draft.name);
    if (draft.before?.unsaved) {
      throw new ToolError(`${draft.name} has unsaved changes in the editor.`, {
        advice: userMust("save or close it first."),
      });
    }
    // Paths are resolved through links, so this would remove the link's target.
    if (lstatSync(this.sources.workspace.absolute(given), { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new ToolError(`${given} is a link to ${draft.name}.`, {
        advice: { model: "Use a command to remove or move the link itself." },
      });
    }
    return draft.after;
  }

  private checkFolders(file: string, name: string): void {
    let folder = file;
    for (let level = missingFolders(file); level >= 0; level--) {
      folder = path.dirname(folder);
      if (this.drafts.get(folder)?.after || (level === 0 && !lstatSync(folder).isDirectory())) {
        throw new ToolError(`${name} cannot be made, because ${this.sources.workspace.display(folder)} is a file.`);
      }
    }
  }
}

function editableText({ after, name }: Draft): string {
  const text = textOf(after);
  if (text === undefined) throw new ToolError(`${name} is a binary file, so it cannot be edited as text.`);
  return text;
}

function hiddenSecretsIn(content: Content | undefined): number {
  return content?.bytes.includes(hiddenSecret) ? content.bytes.toString("latin1").split(hiddenSecret).length - 1 : 0;
}

function missing(name: string): ToolError {
  return new ToolError(`${name} does not exist. Check the path, or create the file with mode overwrite.`);
}

function withExecutable(mode: number, executable: boolean | undefined): number {
  if (executable === undefined || executable === Boolean(mode & 0o100)) return mode;
  const readable = permissionsOf(mode) ? mode : mode | 0o644;
  return executable ? readable | ((readable & 0o444) >> 2) : mode & ~0o111;
}
