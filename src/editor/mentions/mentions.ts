import { statSync } from "node:fs";
import type { Core } from "../../app/core";
import { DeniedError, ToolError } from "../../base/errors";
import type { Suggestion } from "../../protocol/chat";
import { findMentions, mentionOf, type Mention } from "../../protocol/mentions";
import type { Attachment } from "../../protocol/transcript";
import { workspaceFiles } from "../../tools/files/ripgrep";
import { capped, folderListing, fileExcerpt } from "./excerpts";
import { problems, selection, uncommittedChanges } from "./live-sources";
import { suggestPaths } from "./path-suggestions";
import { suggestSymbols, symbolSource } from "./symbols";
import { TerminalOutput } from "./terminal-output";

const fileListLifeMs = 5000;
const maxMentions = 30;
const maxResourcesSuggested = 10;

interface Keyword {
  detail: string;
  icon: string;
  read(): string | Promise<string>;
  /** What it stood for has passed by the time that a message is edited, so the first reading is kept. */
  fleeting?: boolean;
}

/** Completes `@` mentions, and turns them into the text that goes to the model. */
export class Mentions {
  private readonly terminal = new TerminalOutput();
  private readonly keywords: Map<string, Keyword>;
  private listed?: { at: number; files: Promise<string[]> };

  constructor(private readonly core: Core) {
    this.keywords = new Map<string, Keyword>([
      [
        "selection",
        { detail: "The text selected in the editor", icon: "selection", fleeting: true, read: () => selection(core) },
      ],
      ["problems", { detail: "Errors and warnings", icon: "warning", read: () => problems(core) }],
      [
        "terminal",
        {
          detail: "The last commands and their output",
          icon: "terminal",
          fleeting: true,
          read: () => this.terminal.read(),
        },
      ],
      ["diff", { detail: "Changes that are not committed", icon: "git-compare", read: () => uncommittedChanges(core) }],
    ]);
  }

  /** The workspace's files that are not ignored. Each keystroke asks, so the list is kept for a moment. */
  files(): Promise<string[]> {
    if (!this.listed || Date.now() - this.listed.at > fileListLifeMs) {
      this.listed = { at: Date.now(), files: workspaceFiles(this.core.workspace, AbortSignal.timeout(30_000)) };
    }
    return this.listed.files;
  }

  async suggest(query: string): Promise<Suggestion[]> {
    const words = [...this.keywords]
      .filter(([word]) => word.startsWith(query.toLowerCase()))
      .map(([word, { detail, icon }]) => ({ insert: `@${word}`, label: word, detail, icon }));
    const [files, symbols, resources] = await Promise.all([
      this.files(),
      suggestSymbols(this.core, query),
      this.suggestResources(query),
    ]);
    return [...words, ...suggestPaths(this.core.workspace, files, query), ...symbols, ...resources];
  }

  /** What the mentions in `text` stand for. `earlier` are the attachments of the message that it replaces. */
  async resolve(text: string, earlier: Attachment[] = []): Promise<Attachment[]> {
    const attachments = earlier.filter(({ label }) => !label.startsWith("@"));
    for (const mention of new Map(findMentions(text).map((found) => [found.written, found])).values()) {
      const label = mention.written;
      const keyword = this.keywords.get(label.slice(1));
      const kept = keyword?.fleeting ? earlier.find((attachment) => attachment.label === label)?.text : undefined;
      const content =
        kept ??
        (keyword
          ? capped(await keyword.read())
          : ((await this.readPath(mention)) ?? (await this.readResource(mention))));
      if (content !== undefined && attachments.push({ label, text: content }) > maxMentions) {
        throw new ToolError(`A message can hold ${maxMentions} mentions. Mention their folder instead.`);
      }
    }
    return attachments;
  }

  dispose(): void {
    this.terminal.dispose();
  }

  private async suggestResources(query: string): Promise<Suggestion[]> {
    const resources = query ? await this.core.mcp.library.resources() : [];
    return resources
      .filter(({ reference }) => reference.toLowerCase().includes(query.toLowerCase()))
      .slice(0, maxResourcesSuggested)
      .map(({ reference, description }) => ({
        insert: mentionOf(reference),
        label: reference,
        detail: description,
        icon: "plug",
      }));
  }

  /** `@server:uri` is a resource of an MCP server. */
  private async readResource({ written }: Mention): Promise<string | undefined> {
    return (await this.core.mcp.library.readResource(written.replace(/^@"?|"$/g, "")))?.text;
  }

  /** Undefined for a word that names nothing here, such as a decorator or an npm scope. */
  private async readPath(mention: Mention): Promise<string | undefined> {
    const { workspace, changes } = this.core;
    const absolute = workspace.absolute(mention.path);
    const stats = workspace.locate(absolute) && statIfAny(absolute);
    if (!stats) return undefined;
    const verdict = workspace.judge(mention.path, "read");
    if (verdict.kind !== "allowed") {
      const why = {
        secret: "may hold secrets",
        ignored: "is named in .codebuddyignore",
        outside: "leads out of the workspace",
        protected: "is protected",
      };
      throw new DeniedError(
        `${mention.path} ${why[verdict.kind]}, so it is not sent. Take out ${mention.written} and send again.`,
      );
    }
    const { display } = verdict.path;
    if (stats.isDirectory()) return folderListing(display, await this.files());
    if (mention.symbol) return capped(await symbolSource(this.core, display, mention.symbol));
    if (/\.(png|jpe?g|gif|webp|ipynb)$/i.test(display))
      return `${display} is not plain text. Open it with analyze_files_for_question.`;
    return fileExcerpt(display, await changes.read(verdict.path), mention);
  }
}

function statIfAny(file: string): ReturnType<typeof statSync> {
  try {
    return statSync(file);
  } catch {
    // Any word may follow an @, so a name that is too long or not valid is no more an error than one that is absent.
    return undefined;
  }
}
