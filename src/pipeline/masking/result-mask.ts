import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { stampOfFile } from "../../base/file-stamp";
import { hiddenSecret } from "../../base/secrets";
import { decodeText } from "../../base/text";
import { survey } from "../../services/files/survey";
import { Walker } from "../../services/files/walker";
import { findRepository } from "../../services/git/layout";
import type { ToolOutput } from "../../tools/tool";
import type { Root, Workspace } from "../../workspace/workspace";
import { isObject } from "../arguments";
import { CommittedSecrets } from "./committed-secrets";
import { SecretValues } from "./secret-values";

const MAX_FILE_BYTES = 256 * 1024;
/** What git prints of one file, from the line that names it to the next file or commit. */
const diffSection =
  /^(diff --(?:git|cc|combined) (.*)\n)((?:(?:[-+ @\\]|index |new |deleted |old |similarity |rename |copy ).*(?:\n|$))+)/gm;
/** A match of `grep` or `git grep`, perhaps after a revision. */
const grepLine = /^([^\s:][^:\n]{0,300}):(?:([^\s:][^:\n]{0,300}):)?.*/gm;
const looksLikeSecretFile = /^\W?(export )?[A-Z][A-Z\d_]+=\S|PRIVATE KEY/m;

/** Hides known secrets in all that a tool answers: the environment's credentials, and what the workspace's secret files hold. */
export class ResultMask {
  private readonly secrets = new SecretValues();
  private readonly secretFiles = new Set<string>();
  private readonly stamps = new Map<string, string>();
  private readonly histories: Map<Root, CommittedSecrets>;
  /** Secret files that git has, also those that are no longer on disk. */
  private readonly committed = new Set<string>();

  constructor(
    env: NodeJS.ProcessEnv,
    private readonly workspace: Workspace,
  ) {
    for (const [name, value] of Object.entries(env)) if (value) this.secrets.addVariable(name, value);
    this.histories = new Map(workspace.roots.map((root) => [root, new CommittedSecrets(root.path)]));
  }

  /** Before a call. Only one that runs a program can reach a secret file, so only then is the whole workspace looked through. */
  async prepare(runsProgram: boolean): Promise<void> {
    for (const root of this.workspace.roots) {
      if (!runsProgram && !this.hasChanged(root.path)) continue;
      const files = runsProgram
        ? await survey(this.workspace.locate(root.path)!).then(
            ({ excluded }) => excluded,
            () => [],
          )
        : new Walker(root.path)
            .top()
            .listOrNone()
            .map(({ name }) => path.join(root.path, name));
      for (const file of files) if (this.exclusionOf(file) === "secret") this.secretFiles.add(file);
    }
    for (const file of this.secretFiles)
      if (this.hasChanged(file)) this.secrets.addFile(smallText(file), exampleBeside(file));
  }

  text(text: string): string {
    return this.secrets.hideValues(text);
  }

  /** `command` is given for what a program has printed, which may quote secret and ignored files whole. */
  async output<Output extends ToolOutput>(output: Output, command?: string): Promise<Output> {
    if (command === undefined && this.secrets.isEmpty) return output;
    if (command !== undefined && (/\bgit\b/.test(command) || looksLikeSecretFile.test(output.text)))
      await this.learnHistory();
    const hide = (text: string): string =>
      this.text(command === undefined ? text : this.secrets.hideLines(this.withoutExcluded(text)));
    return {
      ...output,
      text: hide(output.text),
      ...(output.problem && { problem: hide(output.problem) }),
      ...(output.data && { data: mapStrings(output.data, hide) as object }),
    };
  }

  /** A copy of any value, such as a call's arguments, without known secrets. */
  value(value: unknown): unknown {
    return this.secrets.isEmpty ? value : mapStrings(value, (text) => this.text(text));
  }

  private hasChanged(file: string): boolean {
    const [stamp, before] = [stampOfFile(file), this.stamps.get(file)];
    this.stamps.set(file, stamp);
    return stamp !== before;
  }

  private async learnHistory(): Promise<void> {
    for (const [root, history] of this.histories) {
      if (!findRepository(root.path)) continue;
      for (const { relative, text } of await history.findNew((name) => root.exclusions.reason(name) === "secret")) {
        this.committed.add(path.join(root.path, relative));
        this.secrets.addFile(text, exampleBeside(path.join(root.path, relative)));
      }
    }
  }

  private exclusionOf(file: string): "secret" | "ignored" | undefined {
    const location = this.workspace.locate(file);
    return location?.relative ? location.root.exclusions.reason(location.relative) : undefined;
  }

  private withoutExcluded(text: string): string {
    const folders = this.workspace.roots.flatMap((root) => [root.path, findRepository(root.path)?.top ?? root.path]);
    const verdicts = new Map<string, boolean>();
    const isExcluded = (name: string | undefined, mustExist: boolean): boolean => {
      if (!name || name.includes("\0")) return false;
      const test = (file: string): boolean =>
        (!mustExist || this.committed.has(file) || existsSync(file)) && !!this.exclusionOf(file);
      const key = `${mustExist}${name}`;
      if (!verdicts.has(key))
        verdicts.set(
          key,
          [...new Set(folders)].some((folder) => test(path.resolve(folder, name))),
        );
      return verdicts.get(key)!;
    };
    return text
      .replace(diffSection, (section, heading: string, names: string) => {
        const sides = names.split(/ (?="?\w\/)/).map((name) => name.replace(/^"|"$/g, ""));
        const hidden = sides.some((name) => isExcluded(name, false) || isExcluded(name.replace(/^\w\//, ""), false));
        return hidden ? `${heading}${hiddenSecret}\n` : section;
      })
      .replace(grepLine, (line, first: string, second?: string) => {
        if (isExcluded(first, true)) return `${first}:${hiddenSecret}`;
        return !/^\d+$/.test(second ?? "") && isExcluded(second, true) ? `${first}:${second}:${hiddenSecret}` : line;
      });
  }
}

function smallText(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? decodeText(readFileSync(file), "utf8").text : "";
  } catch {
    return "";
  }
}

function exampleBeside(file: string): string {
  return ["example", "sample", "template"]
    .map((ending) => smallText(path.join(path.dirname(file), `.env.${ending}`)))
    .join("\n");
}

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((each) => mapStrings(each, change));
  if (!isObject(value) || "toJSON" in value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapStrings(inner, change)]));
}
