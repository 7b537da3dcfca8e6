import { readdir, readFile, stat } from "node:fs/promises";
import path from "node:path";
import type { z } from "zod";
import { isMissing, messageOf } from "../../base/errors";
import { splitLines } from "../../base/lines";
import { decodeText, isBinary } from "../../base/text";
import type { Workspace } from "../../workspace/workspace";
import { parseFrontMatter } from "./front-matter";

export type Owner = "workspace" | "user";

export interface Place {
  folder: string;
  owner: Owner;
}

export interface Source {
  file: string;
  /** The path as it is shown. */
  name: string;
  text: string;
  importedBy?: string;
}

const maxBytes = 1024 * 1024;
const maxDepth = 4;

/** Reads the files that instruct the agent. One that cannot be used is reported once, and the rest go on. */
export class GuidanceFiles {
  private readonly reported = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly warn: (message: string) => void,
  ) {}

  report(problem: string): void {
    if (!this.reported.has(problem)) this.warn(problem);
    this.reported.add(problem);
  }

  /** All that has been reported. */
  get problems(): string[] {
    return [...this.reported];
  }

  /** Forgets them, so that what is read next is reported anew. */
  forgetProblems(): void {
    this.reported.clear();
  }

  name(file: string): string {
    return this.workspace.display(file);
  }

  /** The text with `\n` line endings. A workspace's file is read by the workspace's rules, so no link leads to a secret. */
  async read(file: string, owner: Owner = "workspace"): Promise<string | undefined> {
    try {
      const stats = await stat(file);
      if (!stats.isFile()) return undefined;
      const verdict = owner === "workspace" ? this.workspace.judge(file, "read") : undefined;
      if (verdict?.kind === "ignored") return undefined;
      if (verdict && verdict.kind !== "allowed") throw new Error("it leads outside the workspace or to a secret");
      if (stats.size > maxBytes) throw new Error("it is larger than 1 MB");
      const bytes = await readFile(file);
      if (isBinary(bytes)) throw new Error("it is not text");
      return splitLines(decodeText(bytes).text).join("\n");
    } catch (error) {
      if (!isMissing(error)) this.report(`${this.name(file)}:1 is passed over: ${messageOf(error)}.`);
      return undefined;
    }
  }

  /** Those of the files that exist and hold any text. */
  async sources(files: string[]): Promise<Source[]> {
    const texts = await Promise.all(files.map((file) => this.read(file)));
    return files.flatMap((file, at) => (texts[at]?.trim() ? [{ file, name: this.name(file), text: texts[at] }] : []));
  }

  async readWithHeader<Fields>(
    file: string,
    header: z.ZodType<Fields>,
    owner?: Owner,
  ): Promise<{ fields: Fields; body: string } | undefined> {
    const text = await this.read(file, owner);
    const parsed = text === undefined ? undefined : parseFrontMatter(text, header);
    if (parsed?.kind !== "invalid") return parsed;
    this.report(`${this.name(file)}:${parsed.line} is passed over: ${parsed.problem}.`);
    return undefined;
  }

  /** The files with such a name in a folder and a few levels below it, in name order. */
  async find(folder: string, name: RegExp, depth = maxDepth): Promise<string[]> {
    const found: string[] = [];
    for (const entry of depth ? await this.list(folder) : []) {
      const file = path.join(folder, entry);
      found.push(...(name.test(entry) ? [file] : await this.find(file, name, depth - 1)));
    }
    return found;
  }

  /** A folder's entries in name order; none if it cannot be listed. */
  async list(folder: string): Promise<string[]> {
    return (await readdir(folder).catch(() => [])).sort();
  }
}
