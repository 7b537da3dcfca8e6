import { statSync } from "node:fs";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { count } from "../../base/words";
import { severities } from "../../host/language";
import { byPlace, describeDiagnostic, placeOf } from "../../services/lsp/describe";
import { NoServerError } from "../../services/lsp/language";
import { surveyDiagnostics, type Survey } from "../../services/lsp/survey";
import { listPage } from "../files/page";
import { defineTool } from "../tool";
import { filePath, offset, pageSize, type LanguageContext } from "./arguments";

async function checkFile(file: string, { language, host, signal }: LanguageContext): Promise<Survey> {
  try {
    const { diagnostics, confirmed } = await language.use(file, signal, (document) => document.diagnostics());
    if (confirmed || diagnostics.length) return { diagnostics, checked: 1, gaps: [] };
    return {
      diagnostics,
      checked: 1,
      gaps: ["The language server has not confirmed that it checked this file, so this is no proof."],
    };
  } catch (error) {
    // A linter or a build task may know of problems all the same.
    const diagnostics = (host.editor?.language?.knownDiagnostics() ?? []).filter(
      (diagnostic) => diagnostic.file === file,
    );
    if (error instanceof NoServerError && diagnostics.length) return { diagnostics, checked: 1, gaps: [] };
    throw error;
  }
}

export const getDiagnostics = defineTool({
  name: "get_diagnostics",
  group: "language",
  effect: "read",
  core: true,
  coreArgs: ["filePath"],
  live: true,
  description: "Compiler and linter problems in a file, folder or workspace.",
  input: z.object({
    filePath: filePath.optional(),
    severity: z.enum(severities).default("warning").describe("The mildest to list"),
    offset,
  }),
  display: { icon: "checklist", label: "Check problems", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  aliases: ["diagnostics"],
  async run(args, context: LanguageContext) {
    const { workspace, host } = context;
    const place = args.filePath ? workspace.resolve(args.filePath, "read") : undefined;
    const isFile = place && !statSync(place.absolute, { throwIfNoEntry: false })?.isDirectory();
    const survey = isFile
      ? await checkFile(place.absolute, context)
      : await surveyDiagnostics(place?.absolute, context);
    if (!survey.checked && !survey.diagnostics.length && (survey.gaps.length || !host.editor?.language)) {
      throw new ToolError(
        survey.gaps.join("\n") ||
          "Nothing was checked: no file here is in a language that has a known language server.",
      );
    }
    const wanted = severities.slice(0, severities.indexOf(args.severity) + 1);
    const groups = wanted.map((level) => survey.diagnostics.filter(({ severity }) => severity === level).sort(byPlace));
    const { shown, footer, ...data } = listPage(groups.flat(), { offset: args.offset, limit: pageSize });
    const counts = groups.flatMap((group) =>
      group[0] ? [count(group.length, group[0].severity === "information" ? "note" : group[0].severity)] : [],
    );
    const scope = isFile
      ? place.display
      : survey.checked
        ? count(survey.checked, "checked file")
        : "the Problems panel";
    const headline = counts.length
      ? `${counts.join(", ")} in ${scope}:`
      : `No ${args.severity === "error" ? "errors" : "problems"} in ${scope}.`;
    return {
      text: [
        headline,
        ...shown.map((diagnostic) => describeDiagnostic(workspace, diagnostic)),
        ...footer,
        ...survey.gaps,
      ].join("\n"),
      data: {
        ...data,
        checkedFiles: survey.checked,
        gaps: survey.gaps,
        diagnostics: shown.map(({ file, range, ...rest }) => ({ ...placeOf(workspace, { file, range }), ...rest })),
      },
    };
  },
});
