import { randomUUID } from "node:crypto";
import type { Author, UndoStore } from "../store/undo-store";

/** Adds what one command changes to its turn, in as few sets as the order of other changes allows. */
export class CommandRecord {
  private setId?: string;

  constructor(
    private readonly store: UndoStore,
    readonly author: Author,
  ) {}

  /** Runs `write` in a transaction, with the id of the set to add to. */
  add(write: (setId: string) => void): void {
    const { store } = this;
    store.database.transaction(() => {
      if (!this.setId || !store.isOpen(this.setId)) this.setId = randomUUID();
      store.saveSet({
        id: this.setId,
        kind: "command",
        status: "applied",
        hunks: {},
        time: Date.now(),
        ...this.author,
      });
      write(this.setId);
      if (store.isEmpty(this.setId)) store.deleteSet(this.setId);
    });
  }
}
