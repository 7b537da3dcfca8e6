import { NotificationType, RequestType } from "vscode-jsonrpc";
import type { Author } from "../store/undo-store";

export interface GuardOptions {
  roots: string[];
  /** The first folder, from which paths are stored. */
  root: string;
  storeFolder: string;
  dataHome: string;
}

export interface Watch {
  id: string;
  author: Author;
  /** The process that holds the write filter's descriptor, and its number there. */
  filter: { pid: number; descriptor: number };
  /** What the sandbox hides or protects by its path, so that a folder that holds it must keep its name. */
  pinned: string[];
  maxStoreBytes: number;
}

export interface Settle {
  /** One command, or else all. */
  id?: string;
  /** These files and folders, or else all. */
  only?: string[];
  /** What has changed in them since the last settle is someone else's work. */
  foreign?: boolean;
}

export const watch = new RequestType<Watch, void, void>("watch");
/** Records what commands have changed so far, also in files that they still have open. */
export const settle = new RequestType<Settle, void, void>("settle");
export const reassign = new RequestType<{ id: string; author: Author }, void, void>("reassign");
export const unwatch = new RequestType<{ id: string }, void, void>("unwatch");

/** From the worker: whether a command may go on to change files of which no copy can be made. */
export const confirmLoss = new RequestType<{ id: string; files: string[]; reason: string }, boolean, void>(
  "confirmLoss",
);
export const refused = new NotificationType<{ id: string; file: string; reason: string }>("refused");
