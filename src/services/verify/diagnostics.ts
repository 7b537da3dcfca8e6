import path from "node:path";
import { splitLines } from "../../base/lines";
import { shorten, some } from "../../base/words";
import { isCodeFile } from "../../languages";
import type { Receipt } from "../../protocol/receipt";
import { isHidden } from "../lsp/describe";
import { newErrors, type SeenError } from "../lsp/edit-check";
import { Language, NoServerError } from "../lsp/language";
import type { PoolServices } from "../lsp/servers/server-pool";
import { editCheckTimeout } from "../lsp/settings";
import { likelyImporters } from "../lsp/source-files";
import type { Change } from "./change";
import type { ScratchCopy } from "./scratch";

const maxFiles = 40;
const maxImporters = 10;

/** By file; "unserved" where there is no server, and undefined where it gave no answer. */
type Errors = Map<string, SeenError[] | "unserved" | undefined>;

async function errorsIn(language: Language, root: string, files: string[], signal: AbortSignal): Promise<Errors> {
  const errorsOf = async (file: string): Promise<SeenError[] | "unserved" | undefined> => {
    const absolute = path.join(root, file);
    try {
      const text = await language.read(absolute);
      if (text === undefined) return [];
      const { diagnostics } = await language.use(absolute, signal, (document) =>
        document.diagnostics({ quietly: true }),
      );
      const lines = splitLines(text);
      return diagnostics
        .filter(({ severity }) => severity === "error")
        .map((error) => ({
          ...{ ...error, file, message: error.message.replaceAll(root, "") },
          lineText: lines[error.range.start.line]?.trim() ?? "",
        }));
    } catch (error) {
      return error instanceof NoServerError ? "unserved" : undefined;
    }
  };
  return new Map(await Promise.all(files.map(async (file) => [file, await errorsOf(file)] as const)));
}

/** The errors in a change's files and their importers that the base does not have. The base is asked only if there are any. */
export async function newDiagnostics(
  { root, files }: Change,
  services: PoolServices & { language: Language },
  openBase: () => Promise<ScratchCopy>,
  signal: AbortSignal,
): Promise<Pick<Receipt, "diagnostics" | "notes">> {
  const { host, workspace, language } = services;
  const changed = files
    .map((file) => file.path)
    .filter(isCodeFile)
    .slice(0, maxFiles);
  if (!changed.length || !host.settings.get(editCheckTimeout)) return { diagnostics: [], notes: [] };
  const absolute = changed.map((file) => path.join(root.path, file));
  const importers = (await likelyImporters(workspace, absolute, [...new Set(changed.map(path.extname))]))
    .filter((file) => !absolute.includes(file) && !isHidden(workspace, file))
    .flatMap((file) => (workspace.locate(file)?.root === root ? workspace.locate(file)!.relative : []));
  const now = await errorsIn(language, root.path, [...changed, ...importers.slice(0, maxImporters)], signal);
  const listed = (errors: Errors, file: string): SeenError[] | undefined => {
    const found = errors.get(file);
    return Array.isArray(found) ? found : undefined;
  };
  const faulty = [...now.keys()].filter((file) => listed(now, file)?.length);
  const gone = files.filter(({ after }) => !after).map((file) => file.path);
  let before: Errors = new Map();
  if (faulty.length) {
    const copy = await openBase();
    const onBase = new Language({ ...services, host: { ...host, editor: undefined }, workspace: copy.workspace });
    before = await errorsIn(onBase, copy.root, [...faulty, ...gone], signal).finally(() => onBase.dispose());
  }
  const comparable = faulty.filter((file) => listed(before, file));
  const fresh = newErrors(
    [...comparable, ...gone].flatMap((file) => listed(before, file) ?? []),
    comparable.flatMap((file) => listed(now, file)!),
    new Set(gone),
  );
  const note = (lead: string, names: string[]): string[] => (names.length ? [`${lead} ${some(names, 3)}.`] : []);
  return {
    diagnostics: fresh.map(({ file, range, message }) => ({
      path: file,
      line: range.start.line + 1,
      message: shorten(message.replace(/\s+/g, " "), 300),
    })),
    notes: [
      ...note(
        "No language server checked",
        changed.filter((file) => !listed(now, file)),
      ),
      ...note(
        "There are errors, old or new, in",
        faulty.filter((file) => !comparable.includes(file)),
      ),
    ],
  };
}
