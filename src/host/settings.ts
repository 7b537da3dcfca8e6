import type { z } from "zod";
import type { Event } from "../base/events";

/** A setting is declared once, in a `settings.ts` beside its code; `npm run generate` lists it in package.json. */
export interface Setting<T> {
  /** Without the `codebuddy.` prefix. */
  key: string;
  schema: z.ZodType<T>;
  default: T;
  description: string;
  /** `machine` for what loosens a rule, names a program or says where data goes: a workspace cannot set those. */
  scope: "machine" | "window";
}

export function defineSetting<T>(setting: Omit<Setting<T>, "default"> & { default: NoInfer<T> }): Setting<T> {
  return setting;
}

export interface Settings {
  /** The user's value, or the default if there is none or it is not valid. */
  get<T>(setting: Setting<T>): T;
  /** Stores a value among the user's own settings. */
  set<T>(setting: Setting<T>, value: T): Promise<void>;
  /** VS Code's `files.encoding` for a file, as iconv-lite names it, if the user has chosen one other than UTF-8. */
  fileEncoding(file: string): string | undefined;
  onDidChange: Event<void>;
}
