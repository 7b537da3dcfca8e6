import type { Documents } from "./documents";
import type { DebugHost } from "./debug";
import type { LanguageHost } from "./language";
import type { EditorModels } from "./models";
import type { Settings } from "./settings";
import type { TerminalHost } from "./terminal";

export interface WorkspaceFolder {
  name: string;
  /** Absolute. */
  path: string;
}

/** What the core needs from the place it runs in. The editor, the command line and tests each pass their own. */
export interface Host {
  /** At least one. The first holds `.codebuddy/`. */
  folders: readonly WorkspaceFolder[];
  /** The user's CodeBuddy data folder, shared by the editor and the command line. */
  dataHome: string;
  /** The user's home folder. */
  userHome: string;
  env: NodeJS.ProcessEnv;
  /** False in a VS Code workspace that is not trusted. */
  isTrusted(): boolean;
  settings: Settings;
  secrets: Secrets;
  log(level: "debug" | "info" | "warn" | "error", message: string): void;
  /** Tells the user something without waiting for them. */
  notify(level: "info" | "warn" | "error", message: string): void;
  /** Shows progress until `work` settles. */
  progress<T>(title: string, work: (report: (message: string, fraction?: number) => void) => Promise<T>): Promise<T>;
  /** Asks whether to trust content that the workspace supplies. Headless, this is `--trust-workspace`. */
  confirm(question: string, detail: string): Promise<boolean>;
  /** Asks for a value; undefined when the user declines or cannot be asked. */
  prompt(request: PromptRequest): Promise<string | undefined>;
  /** This process may be kept busy and is started again if it crashes, so the index needs no other. */
  isIndexProcess?: boolean;
  /** Absent on the command line. */
  editor?: EditorHost;
}

export interface PromptRequest {
  description: string;
  default?: string;
  password?: boolean;
  options?: string[];
}

export interface Secrets {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
  delete(key: string): Promise<void>;
}

export interface EditorHost {
  documents: Documents;
  /** These two are absent for a folder that the editor does not have open. */
  language?: LanguageHost;
  debug?: DebugHost;
  terminal: TerminalHost;
  models: EditorModels;
  /** Opens a page in the editor's own browser, or with `external` in the user's. */
  openUrl(url: string, where: "preview" | "external"): Promise<void>;
  /** Runs an editor command that the user's own configuration names. */
  runCommand(command: string, args?: unknown): Promise<unknown>;
}
