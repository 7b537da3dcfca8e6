import type { Event } from "../base/events";

/** The editor's open documents, which are ahead of the disk while they are unsaved. Paths are absolute. */
export interface Documents {
  /** The document's text, if it is open. */
  get(file: string): { text: string; dirty: boolean } | undefined;
  /** The documents with changes that are not saved. */
  unsaved(): { file: string; text: string }[];
  /** Whether a notebook or another editor that is not one of text holds unsaved changes to the file. */
  isUnsavedElsewhere(file: string): boolean;
  /** Changes a document as one step of its undo history. False, with no change, unless it still holds `expected`. */
  edit(file: string, expected: string, text: string): Promise<boolean>;
  /** Whether saving `text` would write just that: no formatter runs, and no line ending or character is converted. */
  savesExactly(file: string, text: string): boolean;
  save(file: string): Promise<void>;
  /** Waits a short while for a document to show `text`, which has been written to its file. */
  reloaded(file: string, text: string): Promise<void>;
  /** The user is about to save, create, move or delete files or folders. The editor waits for `waitUntil`. */
  onWillWrite: Event<{ files: string[]; waitUntil(work: Promise<unknown>): void }>;
  onDidWrite: Event<string[]>;
}
