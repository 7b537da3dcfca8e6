import { existsSync, readFileSync } from "node:fs";
import { settingKeys } from "../base/assets";
import { Emitter } from "../base/events";
import { setJsonValue } from "../base/json-edit";
import { describeIssues, parseJsonc } from "../base/jsonc";
import { didYouMean, similarNames } from "../base/similar";
import { configuredEncoding, decodeText } from "../base/text";
import type { Setting, Settings } from "../host/settings";

type Values = Record<string, unknown>;

/** Settings for the command line: the user's own file, under the workspace's `.vscode/settings.json` for the settings that a workspace may set. */
export class FileSettings implements Settings {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly user: Values;
  private readonly workspace: Values;

  constructor(
    private readonly userFile: string,
    workspaceFile: string,
    private readonly warn: (message: string) => void,
  ) {
    this.user = this.load(userFile);
    this.workspace = this.load(workspaceFile);
  }

  get<T>(setting: Setting<T>): T {
    const key = `codebuddy.${setting.key}`;
    for (const values of setting.scope === "machine" ? [this.user] : [this.workspace, this.user]) {
      if (values[key] === undefined) continue;
      const parsed = setting.schema.safeParse(values[key]);
      if (parsed.success) return parsed.data;
      this.warn(`The setting ${key} is passed over: ${describeIssues(parsed.error)}.`);
      delete values[key];
    }
    return setting.default;
  }

  async set<T>(setting: Setting<T>, value: T): Promise<void> {
    const key = `codebuddy.${setting.key}`;
    await setJsonValue(this.userFile, [key], value);
    this.user[key] = value;
    this.changed.fire();
  }

  /** For this process only. */
  override<T>(setting: Setting<T>, value: T): void {
    this.user[`codebuddy.${setting.key}`] = value;
  }

  fileEncoding(): string | undefined {
    return configuredEncoding(this.workspace["files.encoding"] ?? this.user["files.encoding"]);
  }

  private reportUnknown(file: string, keys: string[]): void {
    if (!keys.length) return;
    const known = settingKeys();
    for (const key of keys.filter((given) => !known.includes(given) && given !== "$schema")) {
      const below = known.filter((name) => name.startsWith(`${key}.`)).slice(0, 3);
      const near = below.length
        ? below
        : similarNames(
            key.startsWith("codebuddy.") ? key : `codebuddy.${key.replace(/^code.?buddy\./i, "")}`,
            known,
            1,
          );
      this.warn(`${file}: "${key}" is no setting, and is passed over.${didYouMean(near)}`);
    }
  }

  private load(file: string): Values {
    if (!existsSync(file)) return {};
    const json = parseJsonc(decodeText(readFileSync(file)).text);
    if (json.kind === "parsed") {
      const values = { ...(json.value as Values | undefined) };
      // The user's file is ours alone. The workspace's also holds the settings of VS Code and other extensions.
      this.reportUnknown(
        file,
        Object.keys(values).filter((key) => file === this.userFile || /^code.?buddy/i.test(key)),
      );
      return values;
    }
    this.warn(`${file}:${json.line} is not JSON (${json.problem}), so its settings are passed over.`);
    return {};
  }
}
