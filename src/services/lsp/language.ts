import { readFile, stat } from "node:fs/promises";
import { abortable } from "../../base/async";
import { isMissing, ToolError } from "../../base/errors";
import type { HealthCheck } from "../../base/health";
import { splitLines } from "../../base/lines";
import { escapeRegExp } from "../../base/regexp";
import { decodeText, isBinary } from "../../base/text";
import type { LanguageDocument } from "../../host/language";
import type { WorkspacePath } from "../../workspace/workspace";
import { configuredServers, endingOf, serverFor, serves, typescriptServer } from "./servers/catalogue";
import type { PoolServices, ServerPool } from "./servers/server-pool";
import { editCheckTimeout, languageServers, languageTimeout } from "./settings";
import { applyTextEdits, indentationOf } from "./text-edits";

const maxFileBytes = 5 * 1024 * 1024;
const maxLoadedMentions = 50;
/** How many times the usual wait an edit gives a server to start, where there is no editor. */
const startPatience = 5;

/** No language server serves the file. */
export class NoServerError extends ToolError {}

/** The server did not answer in time. */
export class NotReadyError extends ToolError {}

/** Language features for any file: the editor's where it has them, else those of a server that is installed. */
export class Language {
  private pool: Promise<ServerPool> | undefined;
  /** When an edit first waited for each language's server. */
  private readonly firstWaits = new Map<string | undefined, number>();

  constructor(private readonly services: PoolServices) {}

  /** One sentence on which of the workspace's languages have a server. */
  async describeServers(): Promise<string> {
    const { working, missing } = await (await import("./servers/health")).serverSummary(this.services);
    const others = this.services.host.editor?.language ? "Up to the editor's extensions" : "No language server";
    const sentence = (lead: string, names: string[]): string[] =>
      names.length ? [`${lead}: ${names.join(", ")}.`] : [];
    return [...sentence("Language servers", working), ...sentence(others, missing)].join(" ") || "No language server.";
  }

  /** A file's text, from its unsaved buffer first; undefined if there is no such file. */
  async read(file: string): Promise<string | undefined> {
    const { host, workspace } = this.services;
    const buffer = host.editor?.documents.get(file);
    if (buffer?.dirty) return buffer.text;
    try {
      const stats = await stat(file);
      if (!stats.isFile()) throw new ToolError(`${workspace.display(file)} is not a file. Name one file.`);
      if (stats.size > maxFileBytes)
        throw new ToolError(`${workspace.display(file)} is larger than 5 MB, too large for a language server.`);
      const bytes = await readFile(file);
      const encoding = host.settings.fileEncoding(file);
      if (isBinary(bytes, encoding)) throw new ToolError(`${workspace.display(file)} is not text.`);
      return decodeText(bytes, encoding).text;
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  /** Runs `work` once the file's server is ready. A server that is missing or late is an error, never an empty answer. */
  async use<T>(
    file: string,
    signal: AbortSignal,
    work: (document: LanguageDocument) => Promise<T>,
    timeoutMs?: number,
  ): Promise<T> {
    const { host, workspace } = this.services;
    const shown = workspace.display(file);
    if ((await this.read(file)) === undefined)
      throw new ToolError(`${shown} does not exist.`, { advice: { model: "Find it with find_files." } });
    const limit = timeoutMs ?? host.settings.get(languageTimeout);
    const deadline = AbortSignal.timeout(limit);
    const either = AbortSignal.any([signal, deadline]);
    try {
      return await abortable(this.open(file, either).then(work), either);
    } catch (error) {
      signal.throwIfAborted();
      if (!deadline.aborted) throw error;
      throw new NotReadyError(
        `The language server for ${shown} is still starting or busy after ${limit / 1000} s. Try again shortly.`,
      );
    }
  }

  /**
   * How long an edit waits for a file's server; 0 if it is not to ask at all. On the command line the first edit is what
   * starts the server, and may be the process's only call.
   */
  editPatience(file: string): number {
    const { settings, editor } = this.services.host;
    const usual = settings.get(editCheckTimeout);
    if (editor) return usual;
    const language = serverFor(file, settings)?.language;
    const since = this.firstWaits.get(language) ?? Date.now();
    this.firstWaits.set(language, since);
    return Math.max(usual, since + usual * startPatience - Date.now());
  }

  /**
   * The files in `file`'s language that mention a name. The TypeScript server looks for uses only in the projects of
   * open files, and without a tsconfig.json only in those files and their imports, so for it they are opened too.
   */
  async loadMentions(file: string, name: string, signal: AbortSignal): Promise<string[]> {
    const { host, workspace } = this.services;
    const { sourceFiles } = await import("./source-files");
    const endings = Object.keys(serverFor(file, host.settings)?.languageIds ?? { [endingOf(file)]: "" });
    const found = await sourceFiles(workspace, endings, `(^|\\W)${escapeRegExp(name)}($|\\W)`);
    const files = found.filter((mention) => workspace.judge(mention, "read").kind === "allowed");
    if (serves(typescriptServer, file)) {
      await Promise.allSettled(
        files.slice(0, maxLoadedMentions).map((mention) => this.use(mention, signal, async () => undefined)),
      );
    }
    return files;
  }

  /** A proposed text for a file, with these lines (from 1) formatted. Undefined when no formatter is at hand. */
  async formatText(
    file: WorkspacePath,
    text: string,
    lines: { start: number; end: number } | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const timeoutMs = this.editPatience(file.absolute);
    if (!timeoutMs) return undefined;
    const range = lines && {
      start: { line: lines.start - 1, character: 0 },
      end: { line: lines.end - 1, character: splitLines(text)[lines.end - 1]?.length ?? 0 },
    };
    try {
      const edits = await this.use(
        file.absolute,
        signal,
        (document) => document.format(text, indentationOf(document.text), range),
        timeoutMs,
      );
      return edits && applyTextEdits(text, edits);
    } catch {
      signal.throwIfAborted();
      return undefined;
    }
  }

  async checkHealth(): Promise<HealthCheck[]> {
    return (await import("./servers/health")).checkServers(this.services);
  }

  async dispose(): Promise<void> {
    await Promise.all([this.pool?.then((pool) => pool.dispose()), this.services.host.editor?.language?.dispose()]);
  }

  private async open(file: string, signal: AbortSignal): Promise<LanguageDocument> {
    const { host, workspace } = this.services;
    const missing = (): never => {
      throw new NoServerError(`No language server serves ${workspace.display(file)}. ${this.howToGetServer(file)}`);
    };
    const servers = await this.servers();
    const configured = configuredServers(host.settings).find((definition) => serves(definition, file));
    const launch = configured && (async () => (await servers.launchOf(configured)) ?? missing());
    return (await host.editor?.language?.open(file, signal, launch)) ?? (await servers.open(file, signal)) ?? missing();
  }

  private servers(): Promise<ServerPool> {
    return (this.pool ??= import("./servers/server-pool").then(
      ({ ServerPool }) => new ServerPool(this.services, (file) => this.read(file)),
    ));
  }

  private howToGetServer(file: string): string {
    const { settings, editor } = this.services.host;
    const known = serverFor(file, settings);
    const ways = [
      editor && "install the editor's extension for the language",
      known && `install one (${known.install})`,
      `name one for ${endingOf(file) || "such"} files in the setting codebuddy.${languageServers.key}`,
    ];
    return `The user can ${ways.filter(Boolean).join(", or ")}.`;
  }
}
