import type { Answer } from "../graph/answer";
import type { SettingValues } from "../graph/project-settings";
import type { OpenOptions } from "../graph/project-slot";
import type { Progress } from "../graph/update-scheduler";

interface About {
  root: string;
  settings: SettingValues;
  /** Index with these settings from now on, in place of those that the project was indexed with. */
  adoptSettings: boolean;
  /** The other folders of the workspace that this project is in. */
  siblings?: { name: string; root: string }[];
}

export type Request = About &
  (
    | {
        kind: "ask";
        operation: string;
        args: unknown;
        refresh: boolean;
        withoutIndex?: boolean;
        open?: OpenOptions;
      }
    | { kind: "follow" }
    | { kind: "clear" }
  );

/** Something that the index process says unasked. */
export type IndexEvent = { kind: "touched" } | { kind: "progress"; root: string; progress?: Progress };

/** What the index process offers. A client calls it directly if it is that process, and otherwise over JSON-RPC. */
export interface IndexService {
  answer(request: Request, signal: AbortSignal, onMessage?: (message: string) => void): Promise<Answer>;
  filesChanged(root: string, paths: string[]): void;
  close(): Promise<void>;
}
