import { stat } from "node:fs/promises";
import { ToolError } from "../../base/errors";
import { escapeRegExp } from "../../base/regexp";
import type { Host } from "../../host/host";
import type { CodeSymbol, Diagnostic } from "../../host/language";
import { relativeInside } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import { isHidden } from "./describe";
import type { Language } from "./language";
import { configuredServers, knownServers, serverFor } from "./servers/catalogue";
import { sourceFiles } from "./source-files";

interface Services {
  language: Language;
  host: Host;
  workspace: Workspace;
  signal: AbortSignal;
}

const maxSurveyedFiles = 200;
const filesAtOnce = 20;
const surveyBudgetMs = 20_000;
const maxProjectsPerLanguage = 8;

export interface Survey {
  diagnostics: Diagnostic[];
  checked: number;
  /** What was left out, and why. */
  gaps: string[];
}

async function servedFiles({ host, workspace }: Services, pattern?: string): Promise<string[]> {
  const endings = [...configuredServers(host.settings), ...knownServers].flatMap(({ languageIds }) =>
    Object.keys(languageIds),
  );
  return (await sourceFiles(workspace, endings, pattern)).filter((file) => !isHidden(workspace, file));
}

function byLanguage(files: string[], { host }: Services): string[][] {
  return [...Map.groupBy(files, (file) => serverFor(file, host.settings)?.language).values()];
}

async function newestFirst(files: string[]): Promise<string[]> {
  const times = await Promise.all(
    files.map((file) =>
      stat(file).then(
        ({ mtimeMs }) => mtimeMs,
        () => 0,
      ),
    ),
  );
  return files
    .map((file, index) => ({ file, time: times[index]! }))
    .sort((a, b) => b.time - a.time)
    .map(({ file }) => file);
}

function gapOf(error: unknown): string {
  if (error instanceof ToolError) return error.message;
  throw error;
}

/** The diagnostics under a folder, or in the whole workspace: fresh for the latest files, and whatever else the editor holds. */
export async function surveyDiagnostics(folder: string | undefined, services: Services): Promise<Survey> {
  const { language, host, workspace, signal } = services;
  const inScope = (file: string): boolean =>
    (folder ? relativeInside(folder, file) : workspace.locate(file)) !== undefined;
  const files = await newestFirst((await servedFiles(services)).filter(inScope));
  const found = new Map<string, Diagnostic[]>();
  const gaps: string[] = [];
  const surveyLanguage = async (group: string[]): Promise<void> => {
    let deadline = Infinity;
    for (let start = 0; start < group.length && Date.now() < deadline; start += filesAtOnce) {
      const results = await Promise.allSettled(
        group.slice(start, start + filesAtOnce).map(async (file) => {
          const { diagnostics, confirmed } = await language.use(file, signal, (document) =>
            document.diagnostics({ quietly: true }),
          );
          if (confirmed || diagnostics.length) found.set(file, diagnostics);
        }),
      );
      const failures = results.filter((result) => result.status === "rejected");
      if (failures[0]) gaps.push(gapOf(failures[0].reason));
      if (failures.length === results.length) return;
      // The time that a server takes to start does not count.
      deadline = Math.min(deadline, Date.now() + surveyBudgetMs);
    }
  };
  await Promise.all(byLanguage(files.slice(0, maxSurveyedFiles), services).map(surveyLanguage));
  if (found.size && found.size < files.length) {
    gaps.push(
      `${files.length - found.size} of ${files.length} source files were not checked; the latest changed come first. Pass a file or a smaller folder.`,
    );
  }
  const others = (host.editor?.language?.knownDiagnostics() ?? []).filter(
    ({ file }) => !found.has(file) && inScope(file) && !isHidden(workspace, file),
  );
  return { diagnostics: [...found.values(), others].flat(), checked: found.size, gaps };
}

/** Asks each language's server. A server searches only the projects of files that are open in it. */
export async function surveySymbols(
  query: string,
  services: Services,
): Promise<{ symbols: CodeSymbol[]; asked: number; gaps: string[] }> {
  const { language, workspace, signal } = services;
  const mentions = await servedFiles(services, `(?i)${escapeRegExp(query)}`);
  const groups = byLanguage(mentions.length ? mentions : await servedFiles(services), services);
  const symbols = new Map<string, CodeSymbol>();
  const gaps: string[] = [];
  const askLanguage = async (group: string[]): Promise<void> => {
    const projectOf = (file: string): string => workspace.display(file).split("/").slice(0, -1).slice(0, 2).join("/");
    for (const [file] of [...Map.groupBy(group, projectOf).values()].slice(0, maxProjectsPerLanguage)) {
      for (const symbol of await language.use(file!, signal, (document) => document.workspaceSymbols(query))) {
        symbols.set(`${symbol.file}:${symbol.range.start.line}:${symbol.name}`, symbol);
      }
    }
  };
  await Promise.all(groups.map((group) => askLanguage(group).catch((error: unknown) => gaps.push(gapOf(error)))));
  return {
    symbols: [...symbols.values()].filter(({ file }) => workspace.judge(file, "read").kind === "allowed"),
    asked: groups.length - gaps.length,
    gaps,
  };
}
