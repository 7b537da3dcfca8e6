import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import type { Changes, FileEdit } from "../../services/changes/contract";
import { replaceText, type Replacement } from "../../services/changes/text/replace";
import type { Index } from "../../index/process/contract";
import type { ToolContext, ToolOutput } from "../tool";
import { watchImporters } from "./stranded-imports";

export type EditContext<Services = unknown> = ToolContext<Services & { changes: Changes; index: Index }>;

export const dryRun = z.boolean().default(false).describe("Show the diff and write nothing");

export async function propose(
  label: string,
  edits: FileEdit[],
  context: EditContext,
  dryRun: boolean,
): Promise<ToolOutput> {
  const { changes, caller, signal } = context;
  const strandedImports = await watchImporters(dryRun ? [] : edits, context);
  const { text, ...data } = await changes.propose(label, edits, { ...caller, signal }, { dryRun });
  return {
    text: [text, ...strandedImports(data.changed)].join("\n"),
    data,
    isError: data.changed.length === 0 && data.rejected.length > 0,
  };
}

type Mode = "overwrite" | "replace" | "delete" | "move";

export interface EditArguments {
  filePath: string;
  mode?: Mode;
  content?: string;
  search?: string;
  replace?: string;
  replaceAll?: boolean;
  edits?: Replacement[];
  to?: string;
  verbatim?: boolean;
}

const argumentsByMode = {
  overwrite: ["content", "verbatim"],
  replace: ["search", "replace", "replaceAll", "edits", "verbatim"],
  delete: [],
  move: ["to"],
} satisfies Record<Mode, (keyof EditArguments)[]>;

export function modeOf({ mode, content, search, edits, to }: EditArguments): Mode {
  return mode ?? (to ? "move" : content === undefined || search || edits?.length ? "replace" : "overwrite");
}

export function toFileEdit(edit: EditArguments): FileEdit {
  const { filePath: path, mode: _mode, ...args } = edit;
  const mode = modeOf(edit);
  // Other harnesses create a file by replacing nothing.
  if (!edit.mode && args.search === "" && args.replace && !args.edits?.length)
    return { kind: "create", path, text: args.replace };
  const allowed: string[] = argumentsByMode[mode];
  // Some models fill in every argument, with an empty value for those they do not mean.
  const given = Object.entries(args).filter(([, value]) => (Array.isArray(value) ? value.length : value));
  const stray = given.find(([name]) => !allowed.includes(name))?.[0];
  if (stray)
    throw new ArgumentError(`${stray} does not belong to mode ${mode} (${path}). Leave it out, or change the mode.`);
  const required = (name: "content" | "search" | "replace" | "to"): string => {
    if (args[name] === undefined) throw new ToolError(`Mode ${mode} needs ${name} (${path}).`);
    return args[name];
  };

  switch (mode) {
    case "overwrite":
      return { kind: "write", path, text: required("content"), style: args.verbatim ? "verbatim" : "match" };
    case "delete":
      return { kind: "delete", path };
    case "move":
      return { kind: "move", path, to: required("to") };
    case "replace": {
      if (args.edits?.length && (args.search || args.replace)) {
        throw new ArgumentError("Give either search and replace, or edits, not both.");
      }
      const edits = args.edits?.length ? args.edits : [{ search: required("search"), replace: required("replace") }];
      const shared = { replaceAll: args.replaceAll, verbatim: args.verbatim };
      return replaceEach(
        path,
        edits.map((edit) => ({ ...shared, ...edit })),
      );
    }
  }
}

function replaceEach(path: string, edits: Replacement[]): FileEdit {
  return {
    kind: "update",
    path,
    update(text) {
      const notes: string[] = [];
      for (const [index, edit] of edits.entries()) {
        try {
          const result = replaceText(text, edit, path);
          text = result.text;
          notes.push(...(result.notes ?? []));
        } catch (cause) {
          if (edits.length === 1 || !(cause instanceof ToolError)) throw cause;
          throw new ToolError(`Edit ${index + 1} of ${edits.length} failed, so none was made. ${cause.problem}`, {
            advice: cause.advice,
            cause,
          });
        }
      }
      return { text, notes };
    },
  };
}
