import { messageOf } from "../../base/errors";
import { splitLines } from "../../base/lines";
import { count, shorten, some } from "../../base/words";
import type { EditObserver } from "../changes/contract";
import type { Host } from "../../host/host";
import type { Diagnostic } from "../../host/language";
import type { Workspace } from "../../workspace/workspace";
import { byPlace, describeDiagnostic, isHidden } from "./describe";
import { NoServerError, NotReadyError, type Language } from "./language";
import { serverFor } from "./servers/catalogue";
import { editCheckTimeout } from "./settings";
import { likelyImporters } from "./source-files";
import { syntaxErrorLines } from "./syntax-check";

const maxEditedFiles = 40;
const maxImporters = 10;
const maxShownErrors = 15;
const markupOrData = /\.(html?|css|scss|less|jsonc?|md|txt)$/i;

/** An error with the text of its line, which identifies it after the line has moved. */
export type SeenError = Diagnostic & { lineText: string };

type Check =
  { kind: "checked"; errors: SeenError[] } | { kind: "absent" | "unserved" } | { kind: "unknown"; why: string };

/** The errors in `after` that are not in `before`, wherever their lines or their files have moved. */
export function newErrors(before: SeenError[], after: SeenError[], goneFiles: ReadonlySet<string>): SeenError[] {
  const old = [...before];
  const matchers: ((was: SeenError, is: SeenError) => boolean)[] = [
    (was, is) => was.file === is.file && was.lineText === is.lineText,
    (was, is) => was.file === is.file,
    (was, is) => goneFiles.has(was.file) && was.lineText === is.lineText,
  ];
  return matchers.reduce(
    (unmatched, matches) =>
      unmatched.filter((error) => {
        const index = old.findIndex((was) => was.message === error.message && matches(was, error));
        if (index >= 0) old.splice(index, 1);
        return index < 0;
      }),
    after,
  );
}

/** Compares the errors in edited files, and in files that import them, before and after each edit. */
export class EditCheck {
  constructor(
    private readonly language: Language,
    private readonly host: Host,
    private readonly workspace: Workspace,
  ) {}

  readonly observer: EditObserver = async (edited, signal) => {
    if (!this.host.settings.get(editCheckTimeout)) return async () => undefined;
    const files = [...edited.slice(0, maxEditedFiles), ...(await this.importersOf(edited))];
    const checkAll = (): Promise<Check[]> => Promise.all(files.map((file) => this.check(file, signal)));
    const readAll = (): Promise<(string | undefined)[]> =>
      Promise.all(edited.slice(0, maxEditedFiles).map((file) => this.language.read(file).catch(() => undefined)));
    const [before, textsBefore] = await Promise.all([checkAll(), readAll()]);
    return async () => {
      const [after, texts] = await Promise.all([checkAll(), readAll()]);
      const unserved = texts.flatMap((text, at) =>
        text === undefined || after[at]?.kind === "checked"
          ? []
          : [{ file: files[at]!, before: textsBefore[at] ?? "", after: text, isLate: after[at]?.kind === "unknown" }],
      );
      return (
        [this.report(files, before, after, edited), ...(await this.reportSyntax(unserved, edited.length === 1))]
          .filter(Boolean)
          .join("\n") || undefined
      );
    };
  };

  /** For files that no language server has checked: what the parser says, and that nothing more is known. */
  private async reportSyntax(
    edits: { file: string; before: string; after: string; isLate: boolean }[],
    isAlone: boolean,
  ): Promise<string[]> {
    const lines: string[] = [];
    const [parsed, unchecked]: [string[], string[]] = [[], []];
    for (const { file, before, after, isLate } of edits) {
      const errors = await syntaxErrorLines(file, after);
      const old = errors?.length && before ? ((await syntaxErrorLines(file, before)) ?? []) : [];
      if (errors && errors.length > old.length) {
        const [was, is] = [splitLines(before), splitLines(after)];
        const line = errors.find((number) => !old.some((known) => was[known - 1] === is[number - 1])) ?? errors[0]!;
        lines.push(
          `This edit broke the syntax at ${this.workspace.display(file)}:${line}: ${shorten(is[line - 1]?.trim() ?? "", 160)}`,
        );
      } else if (!isLate) (errors ? parsed : unchecked).push(file);
    }
    if (parsed.length)
      lines.push(`No new syntax errors. No language server checked ${isAlone ? "it" : this.names(parsed)}.`);
    if (unchecked.length)
      lines.push(`Not checked: there is no parser or language server for ${this.names(unchecked)}.`);
    return lines;
  }

  private async importersOf(edited: string[]): Promise<string[]> {
    const served = edited.slice(0, maxEditedFiles).filter((file) => serverFor(file, this.host.settings));
    if (!served.length) return [];
    const endings = new Set(served.flatMap((file) => Object.keys(serverFor(file, this.host.settings)!.languageIds)));
    const found = await likelyImporters(this.workspace, served, [...endings]);
    return found.filter((file) => !edited.includes(file) && !isHidden(this.workspace, file)).slice(0, maxImporters);
  }

  private async check(file: string, signal: AbortSignal): Promise<Check> {
    // The editor checks such files only while they have a tab, so asking would start a server and learn nothing.
    const isUnwatched = markupOrData.test(file) && !this.host.editor?.language?.openFiles().includes(file);
    if (isUnwatched && !serverFor(file, this.host.settings)) return { kind: "unserved" };
    const text = await this.language.read(file).catch(() => null);
    if (text == null) return { kind: text === null ? "unserved" : "absent" };
    try {
      const { diagnostics, confirmed } = await this.language.use(
        file,
        signal,
        (document) => document.diagnostics({ quietly: true }),
        this.language.editPatience(file),
      );
      if (!confirmed && !diagnostics.length) return { kind: "unserved" };
      const lines = splitLines(text);
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      return {
        kind: "checked",
        errors: errors.map((error) => ({ ...error, lineText: lines[error.range.start.line]?.trim() ?? "" })),
      };
    } catch (error) {
      if (error instanceof NoServerError) return { kind: "unserved" };
      const late = "the language server is still starting or busy. Call get_diagnostics.";
      return { kind: "unknown", why: error instanceof NotReadyError ? late : messageOf(error) };
    }
  }

  private report(files: string[], before: Check[], after: Check[], edited: string[]): string | undefined {
    const errorsOf = (check: Check | undefined): SeenError[] => (check?.kind === "checked" ? check.errors : []);
    const states = files.map((file, index) => ({ file, was: before[index]!, is: after[index]! }));
    // Without a baseline, a file that has no errors now still has no new ones.
    const comparable = states.filter(({ was, is }) => was.kind !== "unknown" || !errorsOf(is).length);
    const gone = new Set(states.filter(({ is }) => is.kind === "absent").map(({ file }) => file));
    const fresh = newErrors(
      before.flatMap(errorsOf),
      comparable.flatMap(({ is }) => errorsOf(is)),
      gone,
    ).sort(byPlace);
    const undated = states.filter((state) => !comparable.includes(state)).flatMap(({ is }) => errorsOf(is));
    const unknown = states.flatMap(({ file, is }) => (is.kind === "unknown" ? [{ file, why: is.why }] : []));

    const lines = [];
    if (fresh.length) {
      lines.push(
        `${count(fresh.length, "new error")}:`,
        ...fresh.slice(0, maxShownErrors).map((error) => describeDiagnostic(this.workspace, error)),
      );
      if (fresh.length > maxShownErrors) lines.push("For the rest, call get_diagnostics.");
    }
    if (undated.length) {
      const where = this.names(undated.map(({ file }) => file));
      lines.push(
        `The language server was still starting before this edit, so the ${count(undated.length, "error")} in ${where} may be old or new. Call get_diagnostics.`,
      );
    }
    if (unknown[0])
      lines.push(`Not checked for errors (${this.names(unknown.map(({ file }) => file))}): ${unknown[0].why}`);
    const anyChecked = states.some(({ file, is }) => is.kind === "checked" && edited.includes(file));
    if (anyChecked && !lines.length) lines.push("No new errors.");
    if (anyChecked && edited.length > maxEditedFiles)
      lines.push(`Only the first ${maxEditedFiles} files were checked.`);
    return lines.join("\n") || undefined;
  }

  private names(files: string[]): string {
    return some(
      [...new Set(files)].map((file) => this.workspace.display(file)),
      3,
    );
  }
}
