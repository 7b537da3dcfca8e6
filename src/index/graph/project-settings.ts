import { readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Setting } from "../../host/settings";
import type { Limit } from "./limits";

/** Values by key, as a Host gave them. */
export type SettingValues = Record<string, unknown>;

/** The settings that a project was indexed with. They are kept with its index, so that every face queries it alike. */
export class ProjectSettings {
  /** Grows when the values change. */
  version = 0;
  private values: SettingValues;
  private readonly file: string;

  constructor(indexFolder: string, fallback: SettingValues, readOnly: boolean) {
    this.file = path.join(indexFolder, "settings.json");
    const stored = this.read();
    this.values = stored ?? fallback;
    if (!stored && !readOnly) this.write();
  }

  get<T>(setting: Setting<T>): T {
    const parsed = setting.schema.safeParse(this.values[setting.key] ?? setting.default);
    return parsed.success ? parsed.data : setting.default;
  }

  /** The user's `files.encoding`, if they have chosen one. */
  get encoding(): string | undefined {
    const value = this.values["files.encoding"];
    return typeof value === "string" ? value : undefined;
  }

  limit({ key, default: fallback }: Limit): number {
    const value = this.values[key];
    return typeof value === "number" ? value : fallback;
  }

  /** Whether they were different. */
  adopt(values: SettingValues): boolean {
    if (JSON.stringify(values) === JSON.stringify(this.values)) return false;
    this.values = values;
    this.version++;
    this.write();
    return true;
  }

  private read(): SettingValues | undefined {
    try {
      return { ...(JSON.parse(readFileSync(this.file, "utf8")) as SettingValues) };
    } catch {
      return undefined;
    }
  }

  private write(): void {
    try {
      const draft = `${this.file}.${process.pid}`;
      writeFileSync(draft, JSON.stringify(this.values));
      renameSync(draft, this.file);
    } catch {
      // On a full disk they still hold for this process, and the next update reports the fault.
    }
  }
}
