import { messageOf } from "../../base/errors";
import { isDamage } from "../../base/sqlite";
import type { IndexedProject } from "../graph/extension";
import { NeedsOwnIndex } from "../graph/project";
import { derivedBy } from "../graph/vocabulary";

/** The links across languages, which a stage derives behind the graph and which every figure of impact includes. */
export class Bridges {
  private settledAt = -1;

  constructor(private readonly project: IndexedProject) {}

  get areCurrent(): boolean {
    return this.settledAt === this.project.revision;
  }

  /** Waits for them, and gives a note if they could not be derived. */
  async settle(signal: AbortSignal): Promise<string[]> {
    const { revision } = this.project;
    try {
      await this.project.settled(derivedBy.HANDLES!, signal);
      this.settledAt = revision;
      return [];
    } catch (error) {
      if (signal.aborted || error instanceof NeedsOwnIndex || isDamage(error)) throw error;
      return [`Links across languages may be missing: ${messageOf(error)}`];
    }
  }
}
